#include "regions/simplify/dead_code.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

using Test = std::function<bool(const Variable *)>;

bool isDead(const Stmt &stmt, const Test &isNeeded) {
  if (!std::ranges::all_of(bodiesOf(stmt), std::ranges::empty) || containsExpr(stmt, isRandomDraw))
    return false;
  const Variable *assigned = assignedBy(stmt);
  return stmt.is<If>() || (assigned && isScalar(assigned) && !isNeeded(assigned));
}

bool removeUnneeded(Body &body, const Test &isNeeded) {
  bool removed = false;
  for (Stmt &stmt : body)
    for (Body &inner : bodiesOf(stmt)) removed = removeUnneeded(inner, isNeeded) || removed;
  return std::erase_if(body, [&](const Stmt &stmt) { return isDead(stmt, isNeeded); }) > 0 || removed;
}

} // namespace

void removeDeadCode(Body &body, const std::function<bool(const Variable *)> &isNeeded) {
  for (bool removed = true; removed;) {
    VariableSet read;
    walk(body, [&](const Stmt &stmt) {
      forEachRead(stmt, [&](const ExprPtr &expr) {
        walk(expr, [&](const ExprPtr &node) { read.insert(node->variable); });
      });
    });
    removed = removeUnneeded(
        body, [&](const Variable *variable) { return read.contains(variable) || isNeeded(variable); });
  }
}

} // namespace f90cuda::regions
