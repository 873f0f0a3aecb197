// How a launcher takes the host program's data, and hands back its results.
#pragma once

#include "codegen/cpp/code_writer.h"
#include "loops/planned_region.h"

namespace f90cuda::codegen {

/// What the launcher calls a symbol of the linker's.
std::string symbolName(const std::string &symbol);
/// Those through which it reaches data.
std::set<std::string> storageSymbolsOf(const loops::Interface &interface);
/// `lower, upper` for each dimension.
std::string boundsOf(const ir::Variable &array);
void declineUnless(const std::string &condition, const std::string &reason, CodeWriter &out);

/// Declares the operands and the launcher's scalars, and tests the region's preconditions.
void writeOperands(const loops::PlannedRegion &planned, CodeWriter &out);
/// For F90CUDA_VERIFY: hands the results to the runtime instead of committing them.
void writeSetAside(const loops::PlannedRegion &planned, CodeWriter &out);

/// A number that changes when any of these arrays on a device, or whole numbers, may have.
std::string keyOf(const loops::VariableList &inputs);

} // namespace f90cuda::codegen
