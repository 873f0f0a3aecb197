#include "facts/thread_reductions.h"

#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::facts {
using namespace ir;
namespace {

/// Truncation stays: an integer total of real terms depends on how threads share them out.
ExprPtr bare(const ExprPtr &expr) {
  const bool keepsValue =
      expr->op == Op::Convert && !(expr->type.isInteger() && expr->args[0]->type.isFloating());
  return keepsValue || expr->op == Op::Parentheses ? bare(expr->args[0]) : expr;
}

/// How many of its first operands may stand for the total.
std::size_t placesForTotal(const Expr &expr, std::string_view operation) {
  const bool adds = operation == "+" || operation == "-";
  switch (expr.op) {
  case Op::Add: return adds ? 2 : 0;
  case Op::Subtract: return adds ? 1 : 0;
  case Op::Multiply: return operation == "*" ? 2 : 0;
  case Op::Divide: return operation == "*" && expr.type.isFloating() ? 1 : 0;
  case Op::And: return operation == ".and." ? 2 : 0;
  case Op::Or: return operation == ".or." ? 2 : 0;
  case Op::Equivalent: return operation == ".eqv." ? 2 : 0;
  case Op::NotEquivalent: return operation == ".neqv." ? 2 : 0;
  case Op::Intrinsic: return expr.name == operation ? expr.args.size() : 0;
  default: return 0;
  }
}

bool combines(const ExprPtr &value, const ExprPtr &target, std::string_view operation) {
  const ExprPtr expr = bare(value);
  const auto isTotal = [&](const ExprPtr &operand) { return combines(operand, target, operation); };
  return equal(expr, target) ||
         std::ranges::any_of(std::span(expr->args).first(placesForTotal(*expr, operation)), isTotal);
}

/// `if (x > most) most = x`
bool keepsExtreme(const Stmt &stmt, const Variable &total, std::string_view operation) {
  if (stmt.kind != Kind::If || stmt.body.size() != 1 || !stmt.otherwise.empty()) return false;
  const Stmt &update = stmt.body.front();
  const ExprPtr test = bare(stmt.condition);
  const bool isLess = test->op == Op::Less || test->op == Op::LessEqual;
  if (update.kind != Kind::Assign || rootOf(update.target) != &total || mentions(update.value, &total) ||
      (operation != "max" && operation != "min") ||
      !(isLess || test->op == Op::Greater || test->op == Op::GreaterEqual))
    return false;
  const int ofTotal = isLess == (operation == "max") ? 0 : 1;
  return equal(bare(test->args[ofTotal]), update.target) &&
         equal(bare(test->args[1 - ofTotal]), bare(update.value));
}

bool headOnlyCombines(const Stmt &stmt, const Variable &total, std::string_view operation) {
  int uses = 0;
  forEachExpr(stmt, [&](const ExprPtr &expr) {
    walk(expr,
         [&](const ExprPtr &node) { uses += node->op == Op::Variable && node->variable == &total ? 1 : 0; });
  });
  if (uses == 0) return true;
  if (stmt.kind != Kind::Assign || rootOf(stmt.target) != &total) return false;
  // `found = .true.` is `found = found .or. .true.`.
  if (const auto constant = constantOf(stmt.value); constant && uses == 1)
    return operation == (*constant != 0 ? ".or." : ".and.");
  return uses == 2 && combines(stmt.value, stmt.target, operation);
}

} // namespace

bool onlyCombines(std::span<const Stmt> statements, const Variable &total, std::string_view operation) {
  return std::ranges::all_of(statements, [&](const Stmt &stmt) {
    return keepsExtreme(stmt, total, operation) ||
           (headOnlyCombines(stmt, total, operation) && onlyCombines(stmt.body, total, operation) &&
            onlyCombines(stmt.otherwise, total, operation));
  });
}

} // namespace f90cuda::facts
