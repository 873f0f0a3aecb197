// A kernel as a struct of its arrays and scalars, in the form that the runtime's templates run.
#pragma once

#include "codegen/cpp/code_writer.h"
#include "loops/host_view.h"
#include "loops/kernel.h"

namespace f90cuda::codegen {

struct NamedKernel {
  const loops::Kernel &kernel;
  const loops::HostView &host;
  std::string name;
  std::string relayedType;                 ///< The struct of the scalars that its region relays, if any.
  std::optional<std::size_t> mergedNumber; ///< Its place in the file's merged kernel, if it has one.
};

void writeStruct(const NamedKernel &named, CodeWriter &out);
/// The struct, made from the launcher's variables.
std::string construction(const NamedKernel &named);
/// The CUDA kernels that run it.
void writeEntryPoints(const NamedKernel &named, CodeWriter &out);
/// When the launcher may take its second CUDA kernel, which has 32-bit offsets. Empty if there is none.
std::string narrowCondition(const loops::Kernel &kernel);

} // namespace f90cuda::codegen
