#include "facts/repetition.h"

#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::facts {
using namespace ir;
namespace {

struct Census {
  std::set<const Variable *> moving; ///< The index, and the scalars that are worked out from it.
  int alike = 0;
  int different = 0;

  bool moves(const Stmt &stmt) const {
    bool found = false;
    walk(stmt, [&](const Stmt &inner) {
      if (inner.kind == Kind::Io) return;
      forEachExpr(inner, [&](const ExprPtr &expr) {
        found = found || contains(expr, [&](const Expr &node) { return moving.contains(node.variable); });
      });
    });
    return found;
  }

  void add(const Body &body) {
    for (const Stmt &stmt : body) {
      const bool isWork = stmt.kind == Kind::Call || !stmt.ranges.empty() || stmt.kind == Kind::While ||
                          stmt.kind == Kind::Where || (stmt.kind == Kind::Assign && stmt.target->rank > 0);
      if (isWork) {
        ++(moves(stmt) ? different : alike);
        continue;
      }
      if (stmt.kind == Kind::Assign && stmt.target->op == Op::Variable && stmt.target->type.isInteger() &&
          moves(stmt))
        moving.insert(stmt.target->variable);
      add(stmt.body);
      add(stmt.otherwise);
    }
  }
};

} // namespace

bool onlyRepeats(const Stmt &loop) {
  if (loop.kind != Kind::Do && loop.kind != Kind::While) return false;
  Census census;
  if (loop.kind == Kind::Do) census.moving = {loop.ranges[0].index};
  census.add(loop.body);
  return census.alike > census.different;
}

} // namespace f90cuda::facts
