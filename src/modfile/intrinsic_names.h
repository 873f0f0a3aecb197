// gfortran stores an entity of ISO_C_BINDING or ISO_FORTRAN_ENV under whatever name USE gave it, with a
// number that tells which it is.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace f90cuda::modfile {

/// Nothing for any other module. Empty for an entity that the front end's module lacks.
std::optional<std::string> intrinsicName(const std::string &module, std::int64_t number);

} // namespace f90cuda::modfile
