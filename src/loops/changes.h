// What lowered statements read and assign, and where their jumps go. The analyses are built on these.
#pragma once

#include "loops/walk.h"

namespace f90cuda::loops {

/// The variable that the statement itself assigns, or an element of which it does; or null.
const Variable *assignedBy(const Stmt &stmt);
/// Visits the expressions whose values the statement itself uses.
void forEachRead(const Stmt &stmt, const ExprVisitor &visit);

/// The variables, scalars and arrays, that some statements assign.
class Changes {
public:
  explicit Changes(Statements statements);
  explicit Changes(VariableSet variables) : variables_(std::move(variables)) {}

  bool has(const Variable *variable) const { return variables_.contains(variable); }
  const VariableSet &variables() const { return variables_; }
  Changes without(const Variable *variable) const;

  /// Whether it has one value throughout those statements.
  bool isInvariant(const ExprPtr &expr) const;
  bool isInvariant(std::span<const ExprPtr> all) const;
  bool isInvariant(const Range &range) const;
  /// Whether it is invariant and reads no array, so that it can be evaluated before them, anywhere.
  bool isPrecomputable(const ExprPtr &expr) const;
  bool isPrecomputable(std::span<const ExprPtr> all) const;
  bool isPrecomputable(const Range &range) const;

private:
  VariableSet variables_;
};

/// Lists variables in the order of their first appearance.
class VariableCollector {
public:
  void add(const Variable *variable);
  void add(const ExprPtr &expr);
  void add(const Range &range);
  void add(Statements statements);
  const VariableList &list() const { return list_; }

private:
  VariableList list_;
  VariableSet seen_;
};

VariableList variablesIn(Statements statements);

inline bool hasLoop(Statements statements) { return holds<Do, While>(statements); }
bool hasAbandon(Statements statements);
/// Whether it holds an Abandon at which the original code may stop.
bool hasErrorBranch(Statements statements);
inline bool hasJump(Statements statements) { return holds<Goto, Abandon>(statements); }
/// Whether a Goto has its label elsewhere.
bool jumpsOut(Statements statements);
bool jumpsBack(Statements statements);
bool jumpsTo(int label, Statements statements);

} // namespace f90cuda::loops
