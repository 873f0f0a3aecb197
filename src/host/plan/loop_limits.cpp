#include "host/plan/loop_limits.h"

#include "facts/repetition.h"
#include "facts/safe_evaluation.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::host {
using namespace ir;
namespace {

ExprPtr bare(const ExprPtr &expr) {
  return expr->op == Op::Parentheses || expr->op == Op::Convert ? bare(expr->args[0]) : expr;
}

class LimitFinder {
public:
  explicit LimitFinder(const Stmt &loop) : loop_(loop) {}

  /// Empty unless every way out is a limit.
  std::vector<LoopLimit> find() {
    if (loop_.kind == Kind::Do) {
      const Range &range = loop_.ranges[0];
      if (constantOf(range.step) != 1) return {};
      limits_.push_back({reference(range.index), range.last});
    } else if (loop_.condition && !addLimits(loop_.condition, false)) {
      return {};
    }
    for (const Stmt &stmt : loop_.body)
      if (mayLeave(stmt) &&
          (stmt.kind != Kind::If || !stmt.otherwise.empty() || !addLimits(stmt.condition, true)))
        return {};
    return std::move(limits_);
  }

private:
  bool mayLeave(const Stmt &outer) const {
    bool leaves = false;
    walk(outer, [&](const Stmt &stmt) {
      const auto isOutside = [&](int label) {
        return !contains(loop_.body, [&](const Stmt &inner) { return inner.label == label; });
      };
      if (stmt.kind == Kind::Exit || (stmt.kind == Kind::Cycle && stmt.construct != loop_.id))
        leaves |= !contains(loop_.body, [&](const Stmt &inner) { return inner.id == stmt.construct; });
      leaves |=
          stmt.kind == Kind::Return || stmt.kind == Kind::Stop || std::ranges::any_of(stmt.jumps, isOutside);
    });
    return leaves;
  }

  /// What each trip adds to `clock`. Null if there is no such statement.
  ExprPtr stepOf(const ExprPtr &clock) const {
    if (loop_.kind == Kind::Do && clock->variable == loop_.ranges[0].index) return loop_.ranges[0].step;
    for (const Stmt &stmt : loop_.body) {
      if (stmt.kind != Kind::Assign || !equal(stmt.target, clock) || bare(stmt.value)->op != Op::Add)
        continue;
      const std::vector<ExprPtr> &terms = bare(stmt.value)->args;
      for (const int own : {0, 1})
        if (equal(bare(terms[own]), clock)) return terms[1 - own];
    }
    return nullptr;
  }

  /// `t` for `t + dt` and for `t - 1e-9`, which differ little from it.
  ExprPtr withoutMargin(const ExprPtr &side) const {
    ExprPtr whole = bare(side);
    if (whole->op != Op::Add && whole->op != Op::Subtract) return whole;
    ExprPtr first = bare(whole->args[0]);
    const ExprPtr &margin = whole->args[1];
    return margin->op == Op::Constant || equal(margin, stepOf(first)) ? first : whole;
  }

  /// The loop ends when `test` is `outcome`. False if more than a clock's reaching its limit can do that.
  bool addLimits(const ExprPtr &test, bool outcome) {
    const Op op = test->op;
    if (op == Op::Parentheses || op == Op::Not) return addLimits(test->args[0], outcome != (op == Op::Not));
    if (op == (outcome ? Op::Or : Op::And))
      return addLimits(test->args[0], outcome) && addLimits(test->args[1], outcome);
    const bool isLess = op == Op::Less || op == Op::LessEqual;
    if (!isLess && op != Op::Greater && op != Op::GreaterEqual && op != (outcome ? Op::Equal : Op::NotEqual))
      return false;
    LoopLimit limit{withoutMargin(test->args[0]), withoutMargin(test->args[1])};
    if (op != Op::Equal && op != Op::NotEqual && isLess == outcome) std::swap(limit.clock, limit.end);
    if (!stepOf(limit.clock)) return false;
    limits_.push_back(std::move(limit));
    return true;
  }

  const Stmt &loop_;
  std::vector<LoopLimit> limits_;
};

} // namespace

void planLimits(ProcedurePlan &plan, const Procedure &procedure, const std::set<int> &hidden) {
  const auto mayOffload = [&](const Stmt &stmt) {
    const auto found = plan.statements.find(&stmt);
    return found != plan.statements.end() &&
           (found->second.calling.needed || !found->second.launches.empty());
  };
  const auto isUnnamed = [&](const Expr &node) {
    return node.op == Op::Variable && !procedure.spellings.contains(node.variable);
  };
  const auto canTell = [&](const ExprPtr &value) {
    return value->type.isArithmeticOrLogical() && facts::isRepeatable(value) && facts::isAlwaysSafe(value) &&
           !contains(value, isUnnamed);
  };
  for (auto &[stmt, planned] : plan.statements) {
    if (hidden.contains(stmt->id) || planned.directed || !planned.launches.empty() ||
        !facts::onlyRepeats(*stmt) || !contains(stmt->body, mayOffload))
      continue;
    planned.limits = LimitFinder(*stmt).find();
    if (!std::ranges::all_of(planned.limits, [&](const LoopLimit &limit) {
          return canTell(limit.clock) && canTell(limit.end);
        }))
      planned.limits.clear();
  }
}

} // namespace f90cuda::host
