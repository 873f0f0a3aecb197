// The array elements that lowered code reads and writes, and under which loops and conditions.
#pragma once

#include "loops/changes.h"

namespace f90cuda::analysis {

/// A Do, a While or an If around an access.
struct Enclosing {
  const loops::Stmt *stmt;
  bool taken = true; ///< False in the ELSE branch.

  bool operator==(const Enclosing &) const = default;
  // Each is null for a construct of another kind.
  const loops::Do *loop() const { return stmt->as<loops::Do>(); }
  const loops::If *branch() const { return stmt->as<loops::If>(); }
  const ir::Variable *index() const { return loop() ? loop()->range.index : nullptr; }
};

struct Access {
  ir::ExprPtr element;
  const loops::Stmt *stmt = nullptr;
  std::vector<Enclosing> enclosing; ///< Outermost first.
  bool write = false;
  bool skippable = false; ///< A jump, or a MERGE, may pass it by although control enters those constructs.
  bool implied = false;   ///< Not a statement's own: both branches of the If before it store this element.
  std::set<int> bypasses; ///< The labels after it that jumps before it go to.
  std::size_t leavableDepth = 0; ///< The depth of the innermost loop around it that a jump may leave.

  /// Whether only DO loops stand between it and being made.
  bool isUnconditional() const;
  /// Whether it is made exactly once each time that the statements run.
  bool isMadeOnce() const { return enclosing.empty() && !skippable; }
  /// Whether every construct around this one is around `other` too.
  bool encloses(const Access &other) const;
  const ir::Variable *array() const { return element->args[0]->variable; }
  std::span<const ir::ExprPtr> subscripts() const { return loops::subscriptsOf(element); }
};

/// In the order of the text. They point into the statements.
std::vector<Access> accessesIn(loops::Statements statements);
std::vector<Access> accessesTo(const ir::Variable *array, const std::vector<Access> &accesses);

/// Whether its index is in the subscripts of an access inside it.
bool movesThroughArrays(loops::Loop loop);

/// The one element of `array` that `body` uses, if its subscripts stay the same throughout. Or null.
ir::ExprPtr soleElement(const ir::Variable *array, const loops::Body &body);

} // namespace f90cuda::analysis
