#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::ir {
namespace {

template <class Statement, class Visit> void forEachSlot(Statement &stmt, const Visit &visit) {
  const auto slot = [&](auto &expr) {
    if (expr) visit(expr);
  };
  slot(stmt.value);
  slot(stmt.target);
  for (auto &range : stmt.ranges) {
    slot(range.first);
    slot(range.last);
    slot(range.step);
  }
  slot(stmt.condition);
  for (auto *list : {&stmt.reads, &stmt.writes, &stmt.objects})
    for (auto &expr : *list) slot(expr);
  for (auto &association : stmt.associations) slot(association.selector);
}

} // namespace

void walk(const ExprPtr &expr, const ExprVisitor &visit) {
  if (!expr) return;
  visit(expr);
  for (const ExprPtr &arg : expr->args) walk(arg, visit);
  walk(expr->callee, visit);
}

bool contains(const ExprPtr &expr, const ExprPredicate &matches) {
  if (!expr) return false;
  return matches(*expr) || contains(expr->callee, matches) ||
         std::ranges::any_of(expr->args, [&](const ExprPtr &arg) { return contains(arg, matches); });
}

ExprPtr rewrite(const ExprPtr &expr, const ExprRewriter &replace) {
  if (!expr) return nullptr;
  if (ExprPtr replacement = replace(expr)) return replacement;
  std::vector<ExprPtr> args;
  args.reserve(expr->args.size());
  for (const ExprPtr &arg : expr->args) args.push_back(rewrite(arg, replace));
  ExprPtr callee = rewrite(expr->callee, replace);
  if (args == expr->args && callee == expr->callee) return expr;
  auto result = std::make_shared<Expr>(*expr);
  result->args = std::move(args);
  result->callee = std::move(callee);
  return result;
}

bool equal(const ExprPtr &left, const ExprPtr &right) {
  if (left == right) return true;
  if (!left || !right) return false;
  return left->op == right->op && left->op != Op::Unknown && left->type == right->type &&
         left->variable == right->variable && left->value == right->value && left->name == right->name &&
         left->dimension == right->dimension && left->extents == right->extents &&
         left->procedure == right->procedure && equal(left->callee, right->callee) &&
         std::ranges::equal(left->args, right->args,
                            [](const ExprPtr &a, const ExprPtr &b) { return equal(a, b); });
}

bool hasCall(const ExprPtr &expr) {
  return contains(expr, [](const Expr &node) { return node.op == Op::Call || node.op == Op::Unknown; });
}

bool mentions(const ExprPtr &expr, const Variable *variable) {
  return contains(expr,
                  [&](const Expr &node) { return node.op == Op::Variable && node.variable == variable; });
}

bool isDesignator(const Expr &expr) {
  switch (expr.op) {
  case Op::Variable: return true;
  case Op::Component:
  case Op::Index:
  case Op::Substring:
  case Op::RealPart:
  case Op::ImaginaryPart: return isDesignator(*expr.args[0]);
  default: return false;
  }
}

const Variable *rootOf(const ExprPtr &expr) {
  if (!expr || !isDesignator(*expr)) return nullptr;
  const Expr *part = expr.get();
  while (part->op != Op::Variable) part = part->args[0].get();
  return part->variable;
}

void forEachExpr(const Stmt &stmt, const ExprVisitor &visit) { forEachSlot(stmt, visit); }

void replaceEachExpr(Stmt &stmt, const ExprRewriter &replace) {
  forEachSlot(stmt, [&](ExprPtr &expr) { expr = replace(expr); });
}

void walk(const Stmt &stmt, const std::function<void(const Stmt &)> &visit) {
  visit(stmt);
  walk(stmt.body, visit);
  walk(stmt.otherwise, visit);
}

void walk(const Body &body, const std::function<void(const Stmt &)> &visit) {
  for (const Stmt &stmt : body) walk(stmt, visit);
}

bool contains(const Body &body, const std::function<bool(const Stmt &)> &matches) {
  return std::ranges::any_of(body, [&](const Stmt &stmt) {
    return matches(stmt) || contains(stmt.body, matches) || contains(stmt.otherwise, matches);
  });
}

void walkExprs(const Body &body, const ExprVisitor &visit) {
  walk(body, [&](const Stmt &stmt) { forEachExpr(stmt, [&](const ExprPtr &expr) { walk(expr, visit); }); });
}

} // namespace f90cuda::ir
