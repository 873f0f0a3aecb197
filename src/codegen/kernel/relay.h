// The parts of a kernel's struct by which it takes scalars from the kernel before it, and hands them on.
#pragma once

#include "codegen/kernel/kernel_struct.h"

namespace f90cuda::codegen {

/// Before the relay's first kernel.
void writeRelayedType(const NamedKernel &named, CodeWriter &out);
void writeRelayMethods(const NamedKernel &named, CodeWriter &out);
/// In the launcher, after the relay's last launch.
void collectRelayed(const loops::Relay &relay, CodeWriter &out);

} // namespace f90cuda::codegen
