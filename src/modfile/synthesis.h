// Puts a module's source together from the contents of gfortran's module file.
//
// The module declares only what it defined itself, and gets the rest by USE from the defining modules, so an
// entity is the same one by every route. A public name that cannot be declared is made ambiguous: if it were
// just left out, implicit typing would silently give it another meaning.
#pragma once

#include "modfile/contents.h"

#include <functional>

namespace f90cuda::modfile {

struct Synthesis {
  std::string source;
  std::set<std::string> usedModules; ///< Intrinsic ones aside.
  std::vector<std::string> problems;
};

/// The contents that Flang will see for a module of the given name; null if there are none.
using FindContents = std::function<const Contents *(const std::string &module)>;

/// `hiddenNames` are private ones that a submodule could see. Throws BadModuleFile.
Synthesis synthesize(const std::string &module, const Contents &contents,
                     const std::set<std::string> &hiddenNames, const FindContents &findContents);

} // namespace f90cuda::modfile
