// What scalar statements read and change. These, like the other loop analyses, work on lowered code:
// assignments of scalars and elements, Do, While, If, Goto, labelled Continues and Abandon.
#pragma once

#include "ir/stmt.h"

#include <functional>
#include <set>

namespace f90cuda::analysis {

using VariableSet = std::set<const ir::Variable *>;
using VariableList = std::vector<const ir::Variable *>;

/// The intrinsic that stands for one value of RANDOM_NUMBER.
constexpr const char *randomDraw = "random_draw";
bool isRandomDraw(const ir::Expr &expr);

/// The variables, scalars and arrays, that some statements assign.
class Changes {
public:
  explicit Changes(const ir::Body &body);
  explicit Changes(const ir::Stmt &stmt);
  explicit Changes(VariableSet variables) : variables_(std::move(variables)) {}

  bool has(const ir::Variable *variable) const { return variables_.contains(variable); }
  /// Whether it has one value throughout those statements.
  bool spare(const ir::ExprPtr &expr) const;
  /// Whether it is spared and reads no array, so that it can be evaluated before them, anywhere.
  bool precomputable(const ir::ExprPtr &expr) const;
  const VariableSet &variables() const { return variables_; }

private:
  void add(const ir::Stmt &stmt);
  VariableSet variables_;
};

/// The variable that the statement itself assigns, or an element of which it does; or null.
const ir::Variable *assignedBy(const ir::Stmt &stmt);
/// Visits the expressions whose values the statement itself uses.
void forEachRead(const ir::Stmt &stmt, const std::function<void(const ir::ExprPtr &)> &visit);
/// In order of first appearance.
VariableList variablesIn(const ir::Body &body);
bool readsArray(const ir::ExprPtr &expr);
/// Whether a Goto in `body` has its label elsewhere.
bool jumpsOut(const ir::Body &body);
/// Whether it holds a Goto or an Abandon.
bool hasJump(const ir::Body &body);
bool jumpsBack(const ir::Body &body);
bool hasLoop(const ir::Body &body);
bool hasAbandon(const ir::Body &body);
/// A loop and those that are each the whole body of the one before.
std::vector<const ir::Stmt *> perfectNest(const ir::Stmt &loop);

struct ScalarFlow {
  VariableSet exposed;  ///< May be read before they are assigned.
  VariableSet assigned; ///< Assigned on every path to the end.
};
ScalarFlow scalarFlow(const ir::Body &body);

} // namespace f90cuda::analysis
