#include "transform/reordering.h"

#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>
#include <limits>

namespace f90cuda::transform {

using namespace ir;
using namespace analysis;

namespace {

ExprPtr real(double value, Type type) { return makeExpr({.op = Op::Constant, .type = type, .value = value}); }
ExprPtr isNaN(const ExprPtr &x) { return binary(Op::NotEqual, x, x); }
Type partType(Type type) { return {Category::Real, type.kind}; }

/// The square of it, for a complex value.
ExprPtr magnitude(const ExprPtr &value) {
  if (value->type.category == Category::Real) return intrinsic("abs", value->type, {value});
  const ExprPtr x = intrinsic("real", partType(value->type), {value});
  const ExprPtr y = intrinsic("aimag", partType(value->type), {value});
  return x * x + y * y;
}

bool isNeverNegative(const ExprPtr &term) {
  if (term->type.category != Category::Real) return false;
  switch (term->op) {
  case Op::Parentheses:
  case Op::Convert: return isNeverNegative(term->args[0]);
  case Op::Power: return constantOf(term->args[1]).value_or(1) % 2 == 0;
  case Op::Multiply:
  case Op::Add:
    return (term->op == Op::Multiply && equal(term->args[0], term->args[1])) ||
           std::ranges::all_of(term->args, isNeverNegative);
  default: return term->name == "abs" || term->name == "sqrt";
  }
}

class Watcher {
public:
  Watcher(Draft &draft, Body &body) : draft_(draft), body_(body) {}

  Watch result;

  /// gfortran's MAX keeps or drops a NaN as its optimiser pleases.
  void extremum(const ExprPtr &best) {
    ExprPtr sawNaN;
    forEachOperand(best, [&](const ExprPtr &operand, Body &out) {
      const ExprPtr one = number(1, best->type), zero = number(0, best->type);
      if (!sawNaN) sawNaN = newTotal(best, "SawNaN", select(isNaN(best), one, zero), Combine::Max);
      out.push_back(set(sawNaN, maximum(sawNaN, select(isNaN(operand), one, zero))));
    });
    if (sawNaN) failIf(binary(Op::Greater, sawNaN, number(0, best->type)));
  }

  /// Every partial product, in any order, lies between that of the factors below one and that of the rest.
  void product(const ExprPtr &total) {
    const Type type = partType(total->type);
    const ExprPtr one = number(1, type);
    const ExprPtr most = newTotal(total, "AtMost", maximum(magnitude(total), one), Combine::Product);
    const ExprPtr least = newTotal(total, "AtLeast", minimum(magnitude(total), one), Combine::Product);
    forEachOperand(total, [&](const ExprPtr &operand, Body &out) {
      const ExprPtr size = convert(magnitude(operand), type);
      out.push_back(set(most, most * maximum(size, one)));
      out.push_back(set(least, least * minimum(size, one)));
    });
    const double tiny =
        type.kind == 4 ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min();
    failIf(binary(Op::Or, logicalNot(isFinite(most)), binary(Op::Less, least, real(tiny, type))));
  }

  void sum(const ExprPtr &total, bool canRedo) {
    const bool mayCancel = contains(body_, [&](const Stmt &stmt) {
      return isUpdate(stmt, total) && !isNeverNegative(incrementOf(stmt));
    });
    if (!canRedo && !mayCancel) return;
    if (canRedo || total->type.category == Category::Complex) return failIf(logicalNot(isFinite(total)));
    constexpr Type wide{Category::Real, 8};
    const auto scaled = [&](const ExprPtr &value, double factor) {
      return total->type == wide ? value * real(factor, wide) : value;
    };
    const ExprPtr spare = newTotal(total, "Scaled", scaled(convert(total, wide), 0x1p-64), Combine::Sum);
    modify(body_, [&](Stmt &stmt) {
      if (isUpdate(stmt, total)) stmt.value = total + incrementOf(stmt);
    });
    forEachOperand(total, [&](const ExprPtr &operand, Body &out) {
      out.push_back(set(spare, spare + scaled(convert(operand, wide), 0x1p-64)));
    });
    result.after.push_back(conditional({}, logicalNot(isFinite(total)),
                                       {set(total, convert(scaled(spare, 0x1p64), total->type))}));
  }

private:
  using OperandVisitor = std::function<void(const ExprPtr &, Body &)>;

  static Stmt set(const ExprPtr &target, const ExprPtr &value) { return assignment({}, target, value); }
  static bool isUpdate(const Stmt &stmt, const ExprPtr &total) {
    return assignedBy(stmt) == total->variable && updateOf(stmt);
  }

  void failIf(const ExprPtr &condition) {
    result.failed = result.failed ? binary(Op::Or, result.failed, condition) : condition;
  }

  ExprPtr newTotal(const ExprPtr &watched, const std::string &suffix, const ExprPtr &start, Combine combine) {
    ExprPtr total = reference(&draft_.newVariable(watched->variable->name + suffix, start->type));
    result.before.push_back(set(total, start));
    result.added.push_back({total->variable, combine});
    return total;
  }

  /// Puts each value that is combined with `total` in a scalar, and lets `visit` add statements after that.
  void forEachOperand(const ExprPtr &total, const OperandVisitor &visit) { visitIn(body_, total, visit); }

  void visitIn(Body &body, const ExprPtr &total, const OperandVisitor &visit) {
    Body out;
    for (Stmt &stmt : body) {
      visitIn(stmt.body, total, visit);
      visitIn(stmt.otherwise, total, visit);
      if (isUpdate(stmt, total))
        stmt.value = rewrite(stmt.value, [&](const ExprPtr &node) -> ExprPtr {
          // In max(max(a, b), total), the inner MAX could drop a NaN.
          if (mentions(node, total->variable) || (!node->name.empty() && node->name == stmt.value->name))
            return nullptr;
          if (node->op == Op::Constant && !stmt.value->name.empty()) return node;
          ExprPtr operand = reference(&draft_.newVariable("operand", node->type));
          out.push_back(assignment(stmt.location, operand, node));
          visit(operand, out);
          return operand;
        });
      out.push_back(std::move(stmt));
    }
    body = std::move(out);
  }

  Draft &draft_;
  Body &body_;
};

} // namespace

ExprPtr isFinite(const ExprPtr &value) {
  if (value->type.category == Category::Real) return intrinsic("ieee_is_finite", logicalType, {value});
  return binary(Op::And, isFinite(intrinsic("real", partType(value->type), {value})),
                isFinite(intrinsic("aimag", partType(value->type), {value})));
}

Watch watchReductions(Draft &draft, Body &body, const std::vector<Reduction> &reductions, bool canRedo) {
  Watcher watcher(draft, body);
  for (const auto &[variable, combine] : reductions) {
    if (!variable->type.isFloating() || draft.watchingTotals.contains(variable)) continue;
    if (combine == Combine::Sum)
      watcher.sum(reference(variable), canRedo);
    else if (combine == Combine::Product)
      watcher.product(reference(variable));
    else
      watcher.extremum(reference(variable));
  }
  for (const Reduction &added : watcher.result.added) draft.watchingTotals.insert(added.variable);
  return std::move(watcher.result);
}

Body watchForNaN(Body &body, const ScalarRoles &scalars) {
  Body tests;
  for (std::size_t position = 0; position < body.size(); ++position) {
    append(tests, watchForNaN(body[position].body, scalars));
    append(tests, watchForNaN(body[position].otherwise, scalars));
    const auto contest = contestOf(body[position]);
    if (!contest || !contest->takesNaN || std::ranges::count(scalars.privates, contest->best) != 0) continue;
    const Location location = body[position].location;
    body[position].condition = binary(contest->comparison, contest->candidate, reference(contest->best));
    body.insert(body.begin() + position++, conditional(location, isNaN(contest->candidate), {abandon("")}));
    tests.push_back(conditional(location, isNaN(reference(contest->best)), {abandon("")}));
  }
  return tests;
}

} // namespace f90cuda::transform
