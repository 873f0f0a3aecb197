#include "transform/lower_sizes.h"

#include "analysis/effects.h"
#include "analysis/polynomial.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>
#include <map>

namespace f90cuda::transform {

using namespace ir;

namespace {

constexpr int mostSteps = 12;

class SizeBounder {
public:
  /// The values of the scalars that have only one assignment, in terms of the enclosing loops' indices.
  using Known = std::map<const Variable *, ExprPtr>;

  explicit SizeBounder(const Body &body) : changes_(body) {
    walk(body, [&](const Stmt &stmt) { ++assignments_[analysis::assignedBy(stmt)]; });
  }

  void visit(Body &body, Known known) {
    const auto resolved = [&](const ExprPtr &expr) -> ExprPtr {
      const ExprPtr result = rewrite(expr, [&](const ExprPtr &node) {
        const auto found = known.find(node->variable);
        return found == known.end() ? nullptr : found->second;
      });
      return contains(result, [&](const Expr &node) { return isUnknown(node); }) ? nullptr : result;
    };
    for (Stmt &stmt : body) {
      if (stmt.label != 0) known.clear();
      if (stmt.kind == Kind::Assign && stmt.target->op == Op::Variable && stmt.target->type.isInteger() &&
          assignments_[stmt.target->variable] == 1)
        if (const ExprPtr value = resolved(stmt.value)) known[stmt.target->variable] = value;
      if (stmt.kind == Kind::Allocate && !stmt.locals.empty())
        for (ExprPtr &extent : stmt.reads)
          if (const ExprPtr size = resolved(extent); size && !changes_.spare(size))
            if (const ExprPtr bound = largest(size, mostSteps)) extent = maximum(bound, integer(0));
      if (stmt.kind == Kind::Do) {
        const Range &range = stmt.ranges[0];
        loops_.push_back({range.index, resolved(range.first), resolved(range.last), range.step});
      }
      visit(stmt.body, known);
      visit(stmt.otherwise, known);
      if (stmt.kind == Kind::Do) loops_.pop_back();
    }
  }

private:
  /// From 1 for the outermost loop's index; 0 for anything else.
  std::size_t levelOf(const Expr &node) const {
    const auto loop = std::ranges::find(loops_, node.variable, &Range::index);
    return loop == loops_.end() ? 0 : loop - loops_.begin() + 1;
  }

  bool isUnknown(const Expr &node) const {
    return analysis::isRandomDraw(node) || (changes_.has(node.variable) && levelOf(node) == 0);
  }

  /// Takes away one varying term at a time: functions first, then indices from the innermost.
  ExprPtr largest(const ExprPtr &expr, int stepsLeft) const {
    analysis::Polynomial sum = analysis::expand(expr);
    const auto urgency = [&](const analysis::Term &term) -> std::size_t {
      if (changes_.spare(analysis::toExpr(term))) return 0;
      return term.factors.size() == 1 && term.factors[0]->op == Op::Variable ? levelOf(*term.factors[0])
                                                                             : SIZE_MAX;
    };
    const auto next = std::ranges::max_element(sum, {}, urgency);
    if (next == sum.end() || urgency(*next) == 0) return convert(analysis::toExpr(sum), indexType);
    if (stepsLeft == 0 || next->factors.size() > 1) return nullptr;
    const ExprPtr factor = next->factors[0];
    const std::int64_t coefficient = next->coefficient;
    sum.erase(next);
    const auto with = [&](const ExprPtr &value) {
      return value ? largest(analysis::toExpr(sum) + integer(coefficient) * value, stepsLeft - 1) : nullptr;
    };
    const bool grows = coefficient > 0;
    if (factor->op == Op::Variable) {
      const Range &range = loops_[levelOf(*factor) - 1];
      const auto step = constantOf(range.step);
      return step ? with((*step > 0) == grows ? range.last : range.first) : nullptr;
    }
    if (factor->name == "max" || factor->name == "min") {
      const ExprPtr one = with(factor->args[0]);
      const ExprPtr other = with(factor->args[1]);
      if ((factor->name == "max") == grows) return one && other ? maximum(one, other) : nullptr;
      if (constantOf(one) && constantOf(other)) return minimum(one, other);
      return !one || constantOf(other) ? other : one;
    }
    const std::int64_t divisor = factor->args.size() == 2 ? constantOf(factor->args[1]).value_or(0) : 0;
    if (divisor > 0 && (factor->name == "mod" || factor->name == "modulo"))
      return with(integer(grows ? divisor - 1 : 1 - divisor));
    const ExprPtr dividend =
        divisor > 0 && grows && factor->op == Op::Divide ? largest(factor->args[0], stepsLeft - 1) : nullptr;
    return dividend ? with(binary(Op::Divide, dividend, integer(divisor))) : nullptr;
  }

  const analysis::Changes changes_;
  std::map<const Variable *, int> assignments_;
  std::vector<Range> loops_; ///< A bound is null if it is not known.
};

} // namespace

void boundTemporaries(Body &body) { SizeBounder(body).visit(body, {}); }

} // namespace f90cuda::transform
