// Fortran leaves open in what order, and whether, a statement calls its functions. So one function may change
// a variable, or draw random numbers, only if gfortran is sure to call it once, and if nothing else in the
// statement does the same or uses that variable.
#pragma once

#include "loops/region.h"

namespace f90cuda::regions {

/// Those of one statement.
class SideEffects {
public:
  /// For a statement in which no function may have any.
  SideEffects() = default;
  /// For one that evaluates `head`.
  explicit SideEffects(const ir::ExprPtr &head);

  /// `code` is what `call` became, and `scope` holds its locals. Throws a Refusal.
  void noteCall(const ir::Expr &call, int scope, const loops::Body &code, const loops::Region &region);
  /// `code` and `condition`, which may be null, are what the statement became. Throws a Refusal.
  void checkOrder(const loops::Body &code, const ir::ExprPtr &condition, const loops::HostView &host,
                  const std::string &line) const;

private:
  std::set<const ir::Expr *> sureCalls_;
  /// How often the function that changes a variable uses it. Null stands for the random numbers.
  std::map<const ir::Variable *, int> uses_;
};

} // namespace f90cuda::regions
