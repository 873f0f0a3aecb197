// The launcher's tests of work arrays: see loops::Inspection.
#pragma once

#include "codegen/cpp/code_writer.h"
#include "loops/region.h"

namespace f90cuda::codegen {

/// Defines a function for each inspection, before the launcher of that name.
void defineInspections(const loops::Region &region, const std::string &launcher, CodeWriter &out);
/// Before a place is chosen: declines if one has failed with the same inputs, or is not yet worth running.
void recallInspections(const loops::Region &region, CodeWriter &out);
/// Afterwards: runs those whose inputs are new.
void runInspections(const loops::Region &region, const std::string &launcher, CodeWriter &out);

} // namespace f90cuda::codegen
