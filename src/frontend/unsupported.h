// The two ways in which lowering gives up. Neither leaves the front end.
#pragma once

#include "ir/source.h"

namespace f90cuda::frontend {

/// The whole file goes to gfortran as it is.
struct UnsupportedFile {
  ir::Location location;
  std::string message;
};

/// The procedure being lowered stays as it is.
struct UnsupportedProcedure {
  std::string reason;
};

} // namespace f90cuda::frontend
