// What intrinsics, and the library routines that are known by name, do to the program's data.
#pragma once

#include "ir/program.h"

namespace f90cuda::facts {

enum class Behavior : std::uint8_t {
  Unknown,  ///< A procedure of the user's.
  Inquires, ///< Uses only the descriptor or the address of its first argument, and reads the others.
  Rebinds,  ///< Changes which storage its arguments name, and touches none of it.
  Reads,    ///< Reads its arguments.
  Writes,   ///< May read and write its arguments.
  Times,    ///< Likewise, and reads a clock.
};

/// For an Intrinsic or a Call; never Unknown for an Intrinsic.
Behavior behaviorOf(const ir::Expr &reference, bool isSubroutine);

/// Whether this intrinsic function is cheap enough to evaluate a second time in a notice's subscript.
bool isCheapIntrinsic(const std::string &name);

} // namespace f90cuda::facts
