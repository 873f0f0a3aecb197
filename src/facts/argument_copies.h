// When gfortran passes a copy of an array in place of the array. These are the rules of gfortran 12 at any
// -O; tests/lit/host/copies.f90 depends on each of them.
#pragma once

#include "facts/designators.h"

#include <functional>

namespace f90cuda::facts {

/// The other names that a file gives to its variables.
struct Aliases {
  explicit Aliases(const ir::Program &program);

  std::map<const ir::Variable *, ir::ExprPtr> selectors; ///< Of ASSOCIATE names.
  /// Variables that somewhere in the file are pointed at a component section such as `a%x`, or hold a pointer
  /// that is. gfortran copies any array of theirs that is passed.
  std::set<const ir::Variable *> componentViews;
};

enum class ArgumentCopy : std::uint8_t { Never, IfScattered, Always };

/// `actual` is an array designator. `dummy` is null if the interface is implicit.
ArgumentCopy copyOf(const ir::ExprPtr &actual, const ir::Variable *dummy, const Aliases &aliases);

} // namespace f90cuda::facts
