// The array elements that lowered code reads and writes, and under which loops and conditions.
#pragma once

#include "analysis/effects.h"

#include <span>

namespace f90cuda::analysis {

/// An enclosing Do, While or If.
struct Guard {
  const ir::Stmt *stmt;
  bool taken = true; ///< False in the ELSE branch.
  bool operator==(const Guard &) const = default;
};

struct Access {
  ir::ExprPtr element;
  const ir::Stmt *stmt = nullptr;
  std::vector<Guard> guards; ///< Outermost first.
  bool write = false;
  bool skippable = false; ///< A jump, or a MERGE, may pass it by although its guards hold.
  bool implied = false;   ///< Not a statement's own: both branches of the If before it store this element.
  std::set<int> bypasses; ///< The labels after it that jumps before it go to.
  std::size_t leavableDepth = 0; ///< How many guards reach down to the innermost loop that a jump may leave.

  /// Whether only DO loops stand between it and being made.
  bool isUnconditional() const;
  const ir::Variable *array() const { return element->args[0]->variable; }
  std::span<const ir::ExprPtr> subscripts() const { return std::span(element->args).subspan(1); }
};

/// In the order of the text. They point into the statements.
std::vector<Access> accessesIn(const ir::Body &body);
std::vector<Access> accessesIn(const ir::Stmt &stmt);
std::vector<Access> accessesTo(const ir::Variable *array, const std::vector<Access> &accesses);

} // namespace f90cuda::analysis
