#include "host/plan/trips_left.h"

#include "facts/repetition.h"
#include "facts/safe_evaluation.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::host {
using namespace ir;
namespace {

bool mayEndEarly(const Stmt &loop) {
  const auto isInside = [&](const std::function<bool(const Stmt &)> &matches) {
    return contains(loop.body, matches);
  };
  return isInside([&](const Stmt &stmt) {
    if (stmt.kind == Kind::Return || stmt.kind == Kind::Stop) return true;
    if (stmt.kind == Kind::Exit || (stmt.kind == Kind::Cycle && stmt.construct != loop.id))
      return !isInside([&](const Stmt &inner) { return inner.id == stmt.construct; });
    return std::ranges::any_of(stmt.jumps, [&](int label) {
      return !isInside([&](const Stmt &inner) { return inner.label == label; });
    });
  });
}

} // namespace

void planTripsLeft(ProcedurePlan &plan, const Procedure &procedure, const std::set<int> &hidden) {
  const auto mayOffload = [&](const Stmt &stmt) {
    const auto found = plan.statements.find(&stmt);
    return found != plan.statements.end() &&
           (found->second.calling.needed || !found->second.launches.empty());
  };
  const auto isUnnamed = [&](const Expr &node) {
    return node.op == Op::Variable && !procedure.spellings.contains(node.variable);
  };
  for (auto &[stmt, planned] : plan.statements) {
    if (stmt->kind != Kind::Do || hidden.contains(stmt->id) || planned.directed ||
        !planned.launches.empty() || !facts::onlyRepeats(*stmt))
      continue;
    const Range &range = stmt->ranges[0];
    if (constantOf(range.step) != 1 || !range.index->type.isInteger() || !range.last->type.isInteger())
      continue;
    const ExprPtr left = convert(range.last, indexType) - convert(reference(range.index), indexType);
    if (facts::isAlwaysSafe(left) && !contains(left, isUnnamed) && contains(stmt->body, mayOffload) &&
        !mayEndEarly(*stmt))
      planned.tripsLeft = left;
  }
}

} // namespace f90cuda::host
