// The IR as text, for remarks, tests and --emit.
#pragma once

#include "ir/program.h"

namespace f90cuda::ir {

/// Reads like the Fortran that the user wrote: no integer conversions, no kind suffixes, no blanks.
std::string toString(const ExprPtr &expr);
std::string toString(const Type &type);
std::string toString(const Body &body);
std::string toString(const Program &program);

} // namespace f90cuda::ir
