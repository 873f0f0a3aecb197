// What a statement does on the host: the data that it touches and the procedures that it calls. These are
// facts of the language and of gfortran; whether the data can be on a device is for host/plan to say.
#pragma once

#include "facts/argument_copies.h"

namespace f90cuda::facts {

enum class AccessMode : std::uint8_t { Read, Write, Overwrite };

/// A use of a designator's own storage. What its allocatable components hold is listed separately.
struct SourceAccess {
  ir::ExprPtr designator;
  AccessMode mode = AccessMode::Read;
  std::vector<ir::Range> loops; ///< The implied DOs and FORALLs around it, outermost first.
  bool conditional = false;     ///< The statement may not evaluate it, and its subscripts may then be unsafe.
  bool ifScattered = false;     ///< It happens only if the designator is not contiguous.
  bool unlisted = false;        ///< It reaches data that has no designator here.
  bool copied = false; ///< The data is copied for a call, and if the mode is Write copied back after it.
  bool startsBuffer = false;      ///< It is of the first element of a buffer that is given to MPI.
  const ir::Expr *call = nullptr; ///< The reference that makes the access, if it is an actual argument.
};

struct CallSite {
  ir::ExprPtr call;
  bool isSubroutine = false;
  bool conditional = false;
  bool scalarArguments = true; ///< Nothing that it gets can lead it to an array, unless it holds an address.
};

struct StatementEffects {
  std::vector<SourceAccess> accesses; ///< Those of a subscript come before that of its array.
  std::vector<CallSite> calls;
  /// What it gives to a callee uncopied and without a notice.
  std::vector<ir::ExprPtr> passed;
  /// Arrays with descriptors in their elements, of which it makes a view that goes from element to element.
  std::vector<ir::ExprPtr> viewed;
  std::vector<ir::ExprPtr>
      transferred;                    ///< The arrays of an I/O list, which may go straight to a system call.
  std::vector<ir::ExprPtr> rebound;   ///< Pointers and allocatables that may come to name other storage.
  std::vector<ir::ExprPtr> modified;  ///< What it, or a callee through an argument, may store into.
  std::vector<ir::ExprPtr> finalized; ///< Objects whose FINAL procedures may run, if they exist.
  bool opaque = false;                ///< It may run any code and touch any data.
  bool temporaries = false;           ///< A callee may get an array that is no variable.
  bool readsClock = false;
};

/// Where a statement stands.
struct EffectContext {
  const Aliases &aliases;
  const ir::Procedure &procedure;
};

/// Of a statement's head, without the statements in it; but of the whole of a WHERE or FORALL.
StatementEffects effectsOf(const ir::Stmt &stmt, const EffectContext &context);
/// Of evaluating expressions. A designator's value is read at every depth.
StatementEffects effectsOf(const std::vector<ir::ExprPtr> &values, const EffectContext &context);

/// WHERE and FORALL, in which nothing can be inserted.
bool isIndivisible(const ir::Stmt &stmt);
/// Visits the statements at any depth, parents first, but none inside an indivisible one.
void walkDivisible(const ir::Body &body, const std::function<void(const ir::Stmt &)> &visit);

} // namespace f90cuda::facts
