// gfortran's scalar constants as Fortran literals of exactly the same value.
#pragma once

#include "modfile/sexpr.h"

namespace f90cuda::modfile {

/// Something valid that cannot be written for Flang. The message completes "because ...".
struct Inexpressible : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// `constant` is (CONSTANT type rank value...).
std::string literal(const Sexpr &constant);

} // namespace f90cuda::modfile
