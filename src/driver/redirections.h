// The linker's options that give a name another meaning than the object files do.
#pragma once

#include "driver/process.h"

#include <set>

namespace f90cuda::driver {

struct Redirections {
  std::set<std::string> symbols; ///< Named by --wrap or --defsym.
  bool allowsDuplicates = false; ///< The first of several definitions wins.

  bool empty() const { return symbols.empty() && !allowsDuplicates; }
};

/// `words` are gfortran's arguments.
Redirections findRedirections(const Arguments &words);

} // namespace f90cuda::driver
