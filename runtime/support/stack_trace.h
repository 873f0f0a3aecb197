// Finding the line of the user's program that called the runtime.
#pragma once

#include "support/span.h"

#include <string>
#include <vector>

namespace f90cuda::runtime {

/// Addresses within the calls that are in progress, innermost first.
using Stack = std::vector<Address>;

Stack currentStack();
/// In a signal's handler: the stack of the instruction that raised it, without the system's libraries.
Stack stackOfFault(Address instruction);

/// For each stack, its innermost call that is the user's: the line if the program has debug information, or
/// else the procedure. It asks addr2line, and without that says only that it was host code.
std::vector<std::string> describeCallers(const std::vector<Stack> &stacks);

} // namespace f90cuda::runtime
