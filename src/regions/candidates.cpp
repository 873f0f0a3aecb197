#include "regions/candidates.h"

#include "analysis/cost.h"
#include "facts/repetition.h"
#include "ir/program.h"
#include "loops/changes.h"

namespace f90cuda::regions {

using namespace ir;

bool isCandidate(const Stmt &stmt) {
  switch (stmt.kind) {
  case Kind::Do:
  case Kind::Concurrent:
  case Kind::Forall:
  case Kind::Where: return true;
  case Kind::Assign: return stmt.target->rank > 0;
  case Kind::Call: {
    const Expr &call = *stmt.value;
    const bool isElemental = call.op == Op::Call ? call.procedure && call.procedure->elemental
                                                 : calls(call, Intrinsic::RandomNumber);
    return isElemental &&
           std::ranges::any_of(call.args, [](const ExprPtr &arg) { return arg && arg->rank > 0; });
  }
  default: return false;
  }
}

std::size_t loopDepthOf(const Stmt &stmt) {
  std::size_t depth = 0;
  for (const Body *body : {&stmt.body, &stmt.otherwise})
    for (const Stmt &inner : *body) depth = std::max(depth, loopDepthOf(inner));
  return depth + (stmt.kind == Kind::Do ? 1 : 0);
}

bool isMeantToBeSerial(const Stmt &stmt) {
  return facts::onlyRepeats(stmt) || (stmt.kind == Kind::Do && analysis::hasFewTrips(stmt.ranges[0]));
}

std::string nounFor(const Stmt &stmt) {
  if (stmt.kind == Kind::Where) return "WHERE";
  if (stmt.kind == Kind::Forall) return "FORALL";
  if (stmt.kind == Kind::Call) return "call";
  return stmt.kind != Kind::Assign ? "loop" : stmt.target->rank > 0 ? "array assignment" : "assignment";
}

bool storesElement(const Stmt &stmt) {
  return stmt.kind == Kind::Assign && loops::readsArray(stmt.target) && loops::readsArray(stmt.value) &&
         stmt.reductions.empty();
}

bool storesAcrossColumns(const Stmt &loop) {
  if (loop.kind != Kind::Do) return false;
  loops::VariableSet assigned;
  walk(loop, [&](const Stmt &stmt) {
    assigned.insert(stmt.kind == Kind::Do ? stmt.ranges[0].index : rootOf(stmt.target));
  });
  const loops::Changes changes(std::move(assigned));
  return contains(loop.body, [&](const Stmt &stmt) {
    const ExprPtr &target = stmt.target;
    return target && target->op == Op::Index && target->rank == 0 && target->args.size() > 2 &&
           rootOf(target)->storage != Storage::Local && changes.isInvariant(target->args[1]) &&
           mentions(target->args.back(), loop.ranges[0].index);
  });
}

bool mayDisturb(const Stmt &stmt, const ExprPtr &reduction) {
  const auto disturbs = [&](const Expr &node) {
    if (node.op != Op::Call) return node.op == Op::Unknown;
    const bool isOwnCall = stmt.kind == Kind::Call && &node == stmt.value.get();
    return !isOwnCall && !(node.procedure && node.procedure->pure) &&
           !contains(reduction, [&](const Expr &own) { return own.procedure == node.procedure; });
  };
  bool found = false;
  forEachExpr(stmt, [&](const ExprPtr &expr) { found = found || contains(expr, disturbs); });
  return found;
}

std::vector<Subexpression> callsInTheWay(const Stmt &stmt, const Subexpression *part,
                                         const loops::Refusal &refusal) {
  // A function that was inlined, and is not parallel, leaves its result on the host.
  if (refusal.code < loops::RefusalCode::MissingBody || refusal.code == loops::RefusalCode::SideEffects)
    return {};
  std::vector<Subexpression> calls;
  std::ranges::copy_if(stmt.arrayCalls, std::back_inserter(calls), [&](const Subexpression &call) {
    const auto holdsIt = [&](const Subexpression &outer) {
      return outer.text.begin <= call.text.begin && call.text.end <= outer.text.end;
    };
    return part ? holdsIt(*part) : std::ranges::none_of(stmt.reductions, holdsIt);
  });
  return calls;
}

} // namespace f90cuda::regions
