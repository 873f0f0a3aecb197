#include "regions/parallelize/reordering.h"

#include "analysis/checkpoint.h"
#include "loops/magnitudes.h"

#include <cmath>
#include <limits>

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

ExprPtr isNaN(const ExprPtr &x) { return binary(Op::NotEqual, x, x); }

/// A magnitude that is lost in the rounding of values near HUGE.
double negligibleIn(Type type) { return type.kind == 4 ? 0x1p100 : 0x1p960; }

/// Whether it is a constant that no loop could add often enough to reach that.
bool isCount(const ExprPtr &term) {
  if (term->op == Op::Negate) return isCount(term->args[0]);
  return term->op == Op::Constant && term->type.category == Category::Real &&
         std::abs(std::get<double>(term->value)) <= 0x1p40;
}

bool isNeverNegative(const ExprPtr &term) {
  if (term->type.category != Category::Real) return false;
  switch (term->op) {
  case Op::Constant: return std::get<double>(term->value) >= 0;
  case Op::Parentheses:
  case Op::Convert: return isNeverNegative(term->args[0]);
  case Op::Power: return constantOf(term->args[1]).value_or(1) % 2 == 0;
  case Op::Multiply:
  case Op::Add:
    return (term->op == Op::Multiply && equal(term->args[0], term->args[1])) ||
           std::ranges::all_of(term->args, isNeverNegative);
  default: return calls(*term, Intrinsic::Abs, Intrinsic::Sqrt);
  }
}

bool isUpdate(const Stmt &stmt, const Variable *total) { return assignedBy(stmt) == total && updateOf(stmt); }

bool onlyGrows(const Variable *total, const Body &body) {
  return !contains(
      body, [&](const Stmt &stmt) { return isUpdate(stmt, total) && !isNeverNegative(incrementOf(stmt)); });
}

bool isNeverNegativeAfter(const Variable *total, Statements before) {
  const auto last = std::find_if(before.rbegin(), before.rend(),
                                 [&](const Stmt &stmt) { return Changes(stmt).has(total); });
  return last != before.rend() && last->is<Assign>() && isNeverNegative(last->get<Assign>().value);
}

bool isFloatingSum(const Reduction &total) {
  return total.combine == Combine::Sum && isScalar(total.variable) && total.variable->type.isFloating();
}

/// Lets `visit` change each statement, and add others that go before it.
void insertBefore(Body &body, const std::function<void(Stmt &, Body &)> &visit) {
  Body out;
  for (Stmt &stmt : body) {
    for (Body &inner : bodiesOf(stmt)) insertBefore(inner, visit);
    visit(stmt, out);
    out.push_back(std::move(stmt));
  }
  body = std::move(out);
}

class Watcher {
public:
  Watcher(Body &body, Symbols &symbols) : body_(body), symbols_(symbols) {}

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

  void sum(const ExprPtr &total) {
    if (onlyGrows(total->variable, body_)) return failIf(logicalNot(isFinite(total)));
    boundEveryOrder(total);
  }

  /// The elements' first values may be anything, so the terms must be too small to make one overflow.
  void scatter(const Variable *array) {
    const Type type = array->type;
    ExprPtr bound;
    insertBefore(body_, [&](Stmt &stmt, Body &out) {
      if (!isUpdate(stmt, array) || isCount(incrementOf(stmt))) return;
      if (!bound) bound = newTotal(reference(array), "AtMost", number(0, type), Combine::Sum);
      const ExprPtr term = symbols_.newScalar("operand", type);
      out.push_back(makeAssign(stmt.location, term, incrementOf(stmt)));
      out.push_back(set(bound, bound + magnitude(term)));
      stmt.get<Assign>().value = stmt.get<Assign>().target + term;
    });
    if (bound) failIf(logicalNot(binary(Op::Less, bound, real(negligibleIn(type), type))));
  }

private:
  using OperandVisitor = std::function<void(const ExprPtr &, Body &)>;

  static Stmt set(const ExprPtr &target, const ExprPtr &value) { return makeAssign({}, target, value); }

  /// The original order may overflow where another cancels. No order does if the terms' sizes have a sum.
  void boundEveryOrder(const ExprPtr &total) {
    const Type type = partType(total->type);
    const ExprPtr bound = newTotal(total, "AtMost", sizeIn(type, total), Combine::Sum);
    forEachOperand(total, [&](const ExprPtr &operand, Body &out) {
      out.push_back(set(bound, bound + sizeIn(type, operand)));
    });
    failIf(logicalNot(isFinite(bound)));
  }

  void failIf(const ExprPtr &condition) {
    result.failed = result.failed ? binary(Op::Or, result.failed, condition) : condition;
  }

  ExprPtr newTotal(const ExprPtr &watched, const std::string &suffix, const ExprPtr &start, Combine combine) {
    ExprPtr total = symbols_.newScalar(watched->variable->name + suffix, start->type);
    result.before.push_back(set(total, start));
    result.added.push_back({total->variable, combine});
    return total;
  }

  /// Puts each value that is combined with `total` in a scalar, and lets `visit` add statements after that.
  void forEachOperand(const ExprPtr &total, const OperandVisitor &visit) {
    insertBefore(body_, [&](Stmt &stmt, Body &out) {
      if (!isUpdate(stmt, total->variable)) return;
      ExprPtr &value = stmt.get<Assign>().value;
      const bool isFunction = value->op == Op::Intrinsic;
      value = rewrite(value, [&](const ExprPtr &node) -> ExprPtr {
        // In max(max(a, b), total), the inner MAX could drop a NaN.
        if (mentions(node, total->variable) || calls(*node, intrinsicOf(*value))) return nullptr;
        if (node->op == Op::Constant && isFunction) return node;
        ExprPtr operand = symbols_.newScalar("operand", node->type);
        out.push_back(makeAssign(stmt.location, operand, node));
        visit(operand, out);
        return operand;
      });
    });
  }

  Body &body_;
  Symbols &symbols_;
};

/// Removes the sums that only grow, so that they cost no checkpoint. Only their first values could keep the
/// original order from overflowing with ours. Returns the tests of those.
Body leaveOutGrowingSums(std::vector<Reduction> &reductions, Statements before, Loop loop) {
  Body tests;
  std::erase_if(reductions, [&](const Reduction &own) {
    if (!isFloatingSum(own) || !onlyGrows(own.variable, loop->body)) return false;
    if (!isNeverNegativeAfter(own.variable, before))
      tests.push_back(makeAbandonIf(loop.location(),
                                    binary(Op::Less, reference(own.variable),
                                           real(-negligibleIn(own.variable->type), own.variable->type))));
    return true;
  });
  return tests;
}

/// `stored` gathers what the region has changed so far. Returns what watchOrder does.
bool watchSteps(Body &body, const LoopReductions &all, VariableSet &stored, Region &region) {
  bool areSumsFree = true;
  for (std::size_t position = 0; position < body.size(); ++position) {
    Stmt &stmt = body[position];
    if (auto *choice = stmt.as<If>()) {
      for (Body &branch : choice->branches) areSumsFree &= watchSteps(branch, all, stored, region);
      continue;
    }
    const Changes changes(stmt);
    stored.insert(changes.variables().begin(), changes.variables().end());
    if (auto *call = stmt.as<LibraryCall>())
      if (auto *matmul = call->routine.as<Matmul>())
        matmul->mayAbandon = matmul->product.corner->type.isFloating();
    auto *loop = stmt.as<Do>();
    if (!loop || !all.contains(loop->id)) continue;
    std::vector<Reduction> reductions = all.at(loop->id);
    // Loops that were made from one share its id.
    std::erase_if(reductions, [&](const Reduction &own) { return !changes.has(own.variable); });
    if (reductions.empty()) continue;
    const std::size_t steps = &body == &region.body ? position + 1 : region.body.size();
    Body before, after;
    if (!hasAbandon(loop->body) && losesOldValues(region, stored, steps)) {
      before = leaveOutGrowingSums(reductions, Statements(body).first(position), Loop(stmt));
      areSumsFree &= std::ranges::none_of(reductions, isFloatingSum);
    }
    const Watch watch = watchReductions(loop->body, reductions, region);
    append(before, watch.before);
    if (watch.failed) after.push_back(makeAbandonIf(stmt.location, watch.failed));
    body.insert(body.begin() + position + 1, after.begin(), after.end());
    body.insert(body.begin() + position, before.begin(), before.end());
    position += before.size() + after.size();
  }
  return areSumsFree;
}

} // namespace

Watch watchReductions(Body &body, const std::vector<Reduction> &reductions, Region &region) {
  Watcher watcher(body, region.symbols);
  for (const auto &[variable, combine] : reductions) {
    if (!variable->type.isFloating() || region.watchers.contains(variable)) continue;
    if (isArray(variable))
      watcher.scatter(variable);
    else if (combine == Combine::Sum)
      watcher.sum(reference(variable));
    else if (combine == Combine::Product)
      watcher.product(reference(variable));
    else
      watcher.extremum(reference(variable));
  }
  for (const Reduction &added : watcher.result.added) region.watchers.insert(added.variable);
  return std::move(watcher.result);
}

bool cannotCancel(const Variable *sum, Statements before, const Body &body) {
  return isNeverNegativeAfter(sum, before) && onlyGrows(sum, body);
}

bool watchOrder(Region &region, const LoopReductions &reductions) {
  VariableSet stored;
  return watchSteps(region.body, reductions, stored, region);
}

Body watchForNaN(Body &body, const ScalarRoles &scalars) {
  Body tests;
  for (std::size_t position = 0; position < body.size(); ++position) {
    for (Body &inner : bodiesOf(body[position])) append(tests, watchForNaN(inner, scalars));
    const auto argMax = argMaxOf(body[position]);
    if (!argMax || !argMax->takesNaN || has(scalars.privates, argMax->best)) continue;
    const Location location = body[position].location;
    body[position].get<If>().condition =
        binary(argMax->comparison, argMax->candidate, reference(argMax->best));
    body.insert(body.begin() + position++, makeAbandonIf(location, isNaN(argMax->candidate)));
    tests.push_back(makeAbandonIf(location, isNaN(reference(argMax->best))));
  }
  return tests;
}

} // namespace f90cuda::regions
