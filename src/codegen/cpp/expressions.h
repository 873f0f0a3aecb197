// Lowered expressions as C++.
#pragma once

#include "codegen/cpp/types.h"

namespace f90cuda::codegen {

class ExprPrinter {
public:
  bool inLauncher = false;      ///< It reads elements through the runtime.
  bool readsOnHost = false;     ///< For a launcher that has not yet chosen a place.
  bool isAheadOfGuards = false; ///< The original code may never evaluate it, so it must not trap.
  bool forDevice = false;       ///< nvcc compiles it too.
  /// Loop indices and array bounds, whose sums do not overflow.
  loops::VariableSet counters;
  /// Arrays whose accesses go through the iteration's Speculation.
  loops::VariableList checked;
  /// Arrays that have an interleaved copy for each value of `lane`.
  loops::VariableList perLane;
  /// Arrays whose elements are not worth a place in the cache.
  loops::VariableList usedOnce;
  /// What to print for any element of these arrays.
  std::map<const ir::Variable *, std::string> elements;

  static ExprPrinter forLauncher() { return {.inLauncher = true, .isAheadOfGuards = true}; }

  std::string expr(const ir::ExprPtr &expr) const { return print(expr, 0); }
  /// In parentheses, unless it is a name, a call or the like.
  std::string operand(const ir::ExprPtr &expr) const;
  /// For an integer that would be no valid subscript or bound if its own sums and products overflowed.
  std::string linear(const ir::ExprPtr &expr) const { return linear(expr, 0); }
  /// The same, as one side of a comparison.
  std::string linearTerm(const ir::ExprPtr &expr) const;
  std::string subscripts(const ir::ExprPtr &element) const;
  std::string address(const ir::ExprPtr &element) const;

private:
  // `context` is the precedence of the operator around the expression.
  std::string print(const ir::ExprPtr &expr, int context) const;
  std::string linear(const ir::ExprPtr &expr, int context) const;
  std::string inUnsigned(const ir::ExprPtr &expr, int context) const;
  std::string operation(const ir::Expr &expr, int context) const;
  std::string intrinsic(const ir::Expr &call, int context) const;
  bool mayOverflow(const ir::Expr &expr) const;
};

} // namespace f90cuda::codegen
