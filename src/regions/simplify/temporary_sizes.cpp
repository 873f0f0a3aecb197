#include "regions/simplify/temporary_sizes.h"

#include "analysis/polynomial.h"
#include "loops/changes.h"

#include <map>

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

constexpr int mostSteps = 12;

class SizeBounder {
public:
  /// The values of the scalars that have only one assignment, in terms of the enclosing loops' indices.
  using Known = std::map<const Variable *, ExprPtr>;

  explicit SizeBounder(const Body &body) : changes_(body) {
    walk(body, [&](const Stmt &stmt) { ++assignments_[assignedBy(stmt)]; });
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
      if (stmt.is<Label>()) known.clear();
      if (const Assign *assign = asScalarAssign(stmt);
          assign && assign->target->type.isInteger() && assignments_[assign->target->variable] == 1)
        if (const ExprPtr value = resolved(assign->value)) known[assign->target->variable] = value;
      if (auto *declaration = stmt.as<DeclareTemporary>())
        for (ExprPtr &extent : declaration->extents)
          if (const ExprPtr size = resolved(extent); size && !changes_.isInvariant(size))
            if (const ExprPtr bound = largest(size, mostSteps)) extent = maximum(bound, integer(0));
      if (const auto *loop = stmt.as<Do>()) {
        const Range &range = loop->range;
        loops_.push_back({range.index, resolved(range.first), resolved(range.last), range.step});
      }
      for (Body &inner : bodiesOf(stmt)) visit(inner, known);
      if (stmt.is<Do>()) loops_.pop_back();
    }
  }

private:
  /// From 1 for the outermost loop's index; 0 for anything else.
  std::size_t levelOf(const Expr &node) const {
    const auto loop = std::ranges::find(loops_, node.variable, &Range::index);
    return loop == loops_.end() ? 0 : loop - loops_.begin() + 1;
  }

  bool isUnknown(const Expr &node) const {
    return isRandomDraw(node) || (changes_.has(node.variable) && levelOf(node) == 0);
  }

  /// Takes away one varying term at a time: functions first, then indices from the innermost.
  ExprPtr largest(const ExprPtr &expr, int stepsLeft) const {
    Polynomial sum = expand(expr);
    const auto urgency = [&](const Term &term) -> std::size_t {
      if (changes_.isInvariant(toExpr(term))) return 0;
      return term.factors.size() == 1 && term.factors[0]->op == Op::Variable ? levelOf(*term.factors[0])
                                                                             : SIZE_MAX;
    };
    const auto next = std::ranges::max_element(sum, {}, urgency);
    if (next == sum.end() || urgency(*next) == 0) return convert(toExpr(sum), indexType);
    if (stepsLeft == 0 || next->factors.size() > 1) return nullptr;
    const ExprPtr factor = next->factors[0];
    const std::int64_t coefficient = next->coefficient;
    sum.erase(next);
    const auto with = [&](const ExprPtr &value) {
      return value ? largest(toExpr(sum) + integer(coefficient) * value, stepsLeft - 1) : nullptr;
    };
    const bool grows = coefficient > 0;
    if (factor->op == Op::Variable) {
      const Range &range = loops_[levelOf(*factor) - 1];
      const auto step = constantOf(range.step);
      return step ? with((*step > 0) == grows ? range.last : range.first) : nullptr;
    }
    if (calls(*factor, Intrinsic::Max, Intrinsic::Min)) {
      const ExprPtr one = with(factor->args[0]);
      const ExprPtr other = with(factor->args[1]);
      if (calls(*factor, Intrinsic::Max) == grows) return one && other ? maximum(one, other) : nullptr;
      if (constantOf(one) && constantOf(other)) return minimum(one, other);
      return !one || constantOf(other) ? other : one;
    }
    const std::int64_t divisor = factor->args.size() == 2 ? constantOf(factor->args[1]).value_or(0) : 0;
    if (divisor > 0 && infoOf(*factor).isRemainder) return with(integer(grows ? divisor - 1 : 1 - divisor));
    const ExprPtr dividend =
        divisor > 0 && grows && factor->op == Op::Divide ? largest(factor->args[0], stepsLeft - 1) : nullptr;
    return dividend ? with(binary(Op::Divide, dividend, integer(divisor))) : nullptr;
  }

  const Changes changes_;
  std::map<const Variable *, int> assignments_;
  std::vector<Range> loops_; ///< A bound is null if it is not known.
};

} // namespace

void boundTemporaries(Body &body) {
  if (holds<DeclareTemporary>(body)) SizeBounder(body).visit(body, {});
}

} // namespace f90cuda::regions
