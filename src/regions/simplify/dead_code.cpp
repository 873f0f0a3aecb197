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

void eraseIf(Body &body, const std::function<bool(const Stmt &)> &matches) {
  std::erase_if(body, matches);
  for (Stmt &stmt : body)
    for (Body &inner : bodiesOf(stmt)) eraseIf(inner, matches);
}

void removeDeadCode(Body &body, const std::function<bool(const Variable *)> &isNeeded) {
  for (bool removed = true; removed;) {
    VariableSet read;
    walk(body, [&](const Stmt &stmt) {
      forEachRead(stmt, [&](const ExprPtr &expr) {
        // A counter that only feeds itself is dead too.
        const Variable *own = asScalarAssign(stmt) ? assignedBy(stmt) : nullptr;
        walk(expr, [&](const ExprPtr &node) {
          if (node->variable != own) read.insert(node->variable);
        });
      });
    });
    removed = removeUnneeded(
        body, [&](const Variable *variable) { return read.contains(variable) || isNeeded(variable); });
  }
}

Body sliceFor(const Variable *wanted, Body body) {
  eraseIf(body, [](const Stmt &stmt) { return stmt.is<Abandon, Assign>() && !asScalarAssign(stmt); });
  // Scalars that only feed themselves, as sums do, would otherwise stay.
  VariableSet needed{wanted};
  for (std::size_t known = 0; known != needed.size();) {
    known = needed.size();
    walk(body, [&](const Stmt &stmt) {
      const Changes changes(stmt);
      if (std::ranges::any_of(needed, [&](const Variable *variable) { return changes.has(variable); }))
        forEachRead(stmt, [&](const ExprPtr &read) {
          walk(read, [&](const ExprPtr &node) { needed.insert(node->variable); });
        });
    });
  }
  eraseIf(body, [&](const Stmt &stmt) { return stmt.is<Assign>() && !needed.contains(assignedBy(stmt)); });
  removeDeadCode(body, [&](const Variable *variable) { return variable == wanted; });
  return body;
}

} // namespace f90cuda::regions
