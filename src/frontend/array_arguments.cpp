#include "frontend/array_arguments.h"

#include "frontend/intrinsics.h"
#include "ir/build.h"
#include "ir/intrinsics.h"
#include "ir/program.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::frontend {
using namespace ir;
namespace {

bool isArithmetic(const Expr &expr) { return expr.op >= Op::Convert && expr.op <= Op::Greater; }

bool isComputedArray(const ExprPtr &value) {
  const bool isElemental = isArithmetic(*value) ||
                           (value->op == Op::Intrinsic && infoOf(*value).family <= IntrinsicFamily::Rounded);
  // A reduction inside it may be a region of its own.
  const auto isUnsuitable = [](const Expr &node) {
    return hasSideEffects(node) || (node.op == Op::Intrinsic && isWholeReduction(node));
  };
  return value->rank > 0 && value->type.isArithmeticOrLogical() && isElemental &&
         !contains(value, isUnsuitable);
}

/// These could tell a variable from a value.
bool seesDescriptor(const Variable *dummy) {
  return dummy && (dummy->isIndirect() || dummy->shape == Shape::AssumedRank ||
                   dummy->shape == Shape::Scalar || !dummy->type.isArithmeticOrLogical());
}

void collect(const ExprPtr &expr, std::vector<ExprPtr> &found) {
  if (!expr || (expr->op != Op::Call && !isArithmetic(*expr))) return;
  const Procedure *callee = expr->op == Op::Call && !expr->procedure->elemental ? expr->procedure : nullptr;
  for (std::size_t i = 0; i < expr->args.size(); ++i) {
    const ExprPtr &arg = expr->args[i];
    if (callee && arg && isComputedArray(arg) &&
        !seesDescriptor(i < callee->dummies.size() ? callee->dummies[i] : nullptr))
      found.push_back(arg);
    else
      collect(arg, found);
  }
}

bool mayReturnMuch(const Expr &call) {
  const Variable *result = call.procedure->result;
  const auto isConstant = [](const Bounds &bounds) {
    return constantOf(bounds.lower) && constantOf(bounds.upper);
  };
  return result && result->rank() > 0 && !result->pointer && call.type.isArithmeticOrLogical() &&
         call.type.kind <= 8 && !std::ranges::all_of(result->bounds, isConstant);
}

void collectCalls(const ExprPtr &expr, std::vector<ExprPtr> &found) {
  if (!expr) return;
  if (expr->op == Op::Call && mayReturnMuch(*expr))
    found.push_back(expr);
  else if (isArithmetic(*expr) || expr->op == Op::Intrinsic)
    for (const ExprPtr &arg : expr->args) collectCalls(arg, found);
}

/// gfortran then finishes the call before it touches the array, whatever else the function does.
bool copiesWholeResult(const Stmt &assignment) {
  return assignment.value->op == Op::Call && !assignment.value->procedure->elemental &&
         assignment.target->op == Op::Variable && assignment.target->variable->allocatable;
}

std::vector<ExprPtr> withoutRepeated(std::vector<ExprPtr> found, const Stmt &stmt) {
  std::erase_if(found, [&](const ExprPtr &part) {
    int count = 0;
    forEachExpr(stmt, [&](const ExprPtr &root) {
      walk(root, [&](const ExprPtr &node) { count += equal(node, part) ? 1 : 0; });
    });
    return count != 1;
  });
  return found;
}

} // namespace

bool hasSideEffects(const Expr &node) {
  return node.op == Op::Unknown || (node.op == Op::Call && !node.procedure->pure);
}

std::vector<ExprPtr> arrayArgumentsOf(const Stmt &stmt) {
  if ((stmt.kind != Kind::Call && stmt.kind != Kind::Assign) || !stmt.jumps.empty()) return {};
  std::vector<ExprPtr> found;
  collect(stmt.value, found);
  return withoutRepeated(std::move(found), stmt);
}

std::vector<ExprPtr> arrayCallsOf(const Stmt &stmt) {
  std::vector<ExprPtr> found;
  if (stmt.kind == Kind::Assign && stmt.target->rank > 0 && !contains(stmt.target, hasSideEffects) &&
      (!contains(stmt.value, hasSideEffects) || copiesWholeResult(stmt)))
    collectCalls(stmt.value, found);
  for (const Subexpression &part : stmt.reductions)
    if (!contains(part.value, hasSideEffects)) collectCalls(part.value, found);
  return withoutRepeated(std::move(found), stmt);
}

void forgetArrayArguments(Body &body) {
  for (Stmt &stmt : body) {
    std::erase_if(stmt.reductions, [](const Subexpression &each) { return !isWholeReduction(*each.value); });
    forgetArrayArguments(stmt.body);
    forgetArrayArguments(stmt.otherwise);
  }
}

} // namespace f90cuda::frontend
