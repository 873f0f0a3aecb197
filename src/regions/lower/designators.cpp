#include "regions/lower/designators.h"

#include "analysis/polynomial.h"
#include "facts/definitions.h"
#include "facts/visibility.h"
#include "regions/lower/constructors.h"
#include "regions/lower/elements.h"
#include "regions/lower/expressions.h"

#include <ranges>

namespace f90cuda::regions {

using namespace loops;

namespace {

bool isInherited(const ir::DerivedType &type, const Variable *member) {
  return std::ranges::count(type.components, member) == 0 && type.extends;
}

/// A callee's variable that is initialised and never assigned is a constant, if the host cannot name it
/// anyway.
bool standsForItsInitialValue(const Lowering &state, const Variable *variable) {
  return variable->initial && !facts::canName(state.source.procedure, reference(variable)) &&
         facts::keepsInitialValue(*variable);
}

/// Sections with the same bounds then have the same subscripts, as in `a(lo(b):hi(b)) = a(lo(b):hi(b)) + 1`.
ExprPtr savedBound(Lowering &state, const ExprPtr &bound, Body &out) {
  for (const Stmt &earlier : out | std::views::reverse) {
    if (!state.savedBounds.contains(assignedBy(earlier)) || contains(bound, isRandomDraw)) break;
    if (const auto &[saved, value] = earlier.get<Assign>(); equal(value, bound)) return saved;
  }
  const ExprPtr saved = state.emit.saved(bound, "bound", out);
  state.savedBounds.insert(saved->variable);
  return saved;
}

} // namespace

Value fromPath(Lowering &state, const ExprPtr &path) {
  Value result{.type = path->type, .isVariable = true, .strided = true, .whole = path};
  if (path->variable && (path->variable->optional || path->variable->isIndirect())) result.origin = path;
  for (int dimension = 0; dimension < path->rank; ++dimension) {
    const auto [lower, extent] = state.flattener.boundsOf(path, dimension);
    result.lowers.push_back(lower);
    result.extents.push_back(extent);
  }
  result.at = [path](const Subscripts &subscripts, Body &) {
    return subscripts.empty() ? path : element(path, subscripts);
  };
  return result;
}

Value lowerVariable(Lowering &state, const Variable *variable, Body &out) {
  if (const LocalTarget *target = state.scopes.targetOf(variable)) {
    if (target->value) return *target->value;
    throw Refusal(RefusalCode::Allocation,
                  "it is not known what '" + variable->name + "' refers to" + state.emit.line());
  }
  if (const std::optional<Value> *bound = state.scopes.binding(variable)) {
    if (!*bound)
      throw Refusal(RefusalCode::ArgumentMismatch, "it uses '" + variable->name + "', which is absent");
    return **bound;
  }
  const bool isCallees = state.scopes.isInlining(variable->owner);
  if (variable->storage == Storage::Constant || (isCallees && standsForItsInitialValue(state, variable)))
    return lowerConstant(state, *variable, out);
  if ((isCallees && variable->storage != Storage::Common && variable->storage != Storage::Saved) ||
      variable->shape == Shape::AssumedRank)
    throw Refusal(RefusalCode::UnsupportedType, "kernels cannot hold '" + variable->name + "'");
  return fromPath(state, reference(variable));
}

Value componentOf(Lowering &state, const Value &parent, const Variable *member) {
  // A CLASS dummy may stand for an object of an extended type.
  if (const ir::DerivedType *type = parent.type.derived; type && isInherited(*type, member))
    return componentOf(state, componentOf(state, parent, type->components[0]), member);
  if (!parent.type.derived || !parent.isVariable)
    throw Refusal(RefusalCode::UnsupportedConstruct, "'" + member->name + "' is not a variable's component");
  // A SEQUENCE type may be declared more than once.
  const auto &members = parent.type.derived->components;
  const auto same = std::ranges::find(members, member->name, &Variable::name);
  if (same == members.end() || (*same)->rank() != member->rank() ||
      (*same)->type.category != member->type.category || (*same)->type.kind != member->type.kind)
    throw Refusal(RefusalCode::ArgumentMismatch, "an argument has no component '" + member->name + "'");
  member = *same;
  Body ignored;
  Value first = fromPath(state, component(parent.at(parent.lowers, ignored), member));
  if (parent.rank() == 0) return first;
  // The member's own subscripts, if it has any, come first. lowerSection removes them.
  Value result = rebased(parent, std::vector(parent.lowers.size(), integer(1)));
  result.at = [at = result.at, member](const Subscripts &subscripts, Body &out) {
    const auto own = subscripts.begin() + member->rank();
    const ExprPtr path = component(at({own, subscripts.end()}, out), member);
    return member->rank() == 0 ? path : element(path, {subscripts.begin(), own});
  };
  result.lowers.insert(result.lowers.begin(), first.lowers.begin(), first.lowers.end());
  result.extents.insert(result.extents.begin(), first.extents.begin(), first.extents.end());
  return {.type = member->type,
          .lowers = result.lowers,
          .extents = result.extents,
          .at = result.at,
          .isVariable = true,
          .strided = parent.strided};
}

Value lowerSection(Lowering &state, const Expr &expr, Body &out) {
  const Value array = lowerValue(state, expr.args[0], out);
  Value result{.type = array.type, .isVariable = array.isVariable, .strided = array.strided};
  std::vector<Value> selectors;
  const auto fixedBound = [&](const ExprPtr &bound) {
    const ExprPtr lowered = lowerSubscript(state, bound, out);
    return isUnstable(lowered) && expr.rank > 0 ? savedBound(state, lowered, out) : lowered;
  };
  for (int dimension = 0; dimension < array.rank(); ++dimension) {
    const std::size_t arg = dimension + 1;
    const ExprPtr selector = arg < expr.args.size() ? expr.args[arg] : ir::triplet(nullptr, nullptr);
    if (selector->op == Op::Triplet) {
      const ExprPtr first = selector->args[0] ? fixedBound(selector->args[0]) : array.lowers[dimension];
      const ExprPtr step = selector->args[2] ? fixedBound(selector->args[2]) : integer(1);
      ExprPtr extent = array.extents[dimension];
      if (selector->args[0] || selector->args[1] || constantOf(step) != 1) {
        const ExprPtr last =
            selector->args[1] ? fixedBound(selector->args[1]) : array.lowers[dimension] + extent - integer(1);
        extent = tripCount({nullptr, integer(0), analysis::simplified(last - first), step});
      }
      selectors.push_back(fromOffsets(indexType, {extent}, [first, step](const Subscripts &offsets, Body &) {
        return first + offsets[0] * step;
      }));
    } else if (selector->rank > 0) {
      selectors.push_back(rebased(lowerValue(state, selector, out), {integer(1)}));
      if (state.isBinding) selectors.back() = materialized(state, selectors.back(), out);
      result.strided = false;
    } else {
      selectors.push_back(fromScalar(fixedBound(selector)));
    }
    if (selectors.back().rank() == 0) continue;
    result.lowers.push_back(integer(1));
    result.extents.push_back(selectors.back().extents[0]);
  }
  const auto select = [&state, selectors](const Subscripts &subscripts, Body &body) {
    Subscripts all;
    auto next = subscripts.begin();
    for (const Value &selector : selectors)
      all.push_back(
          readElement(state, selector, selector.rank() > 0 ? Subscripts{*next++} : Subscripts{}, body));
    return all;
  };
  result.at = [select, at = array.at](const Subscripts &subscripts, Body &body) {
    return at(select(subscripts, body), body);
  };
  if (result.rank() > 0) return result;
  result.parent = std::make_shared<Value>(array);
  result.start = select({}, out);
  if (array.isVariable && array.whole) result.whole = result.at({}, out);
  return result;
}

Value lowerComplexPart(Lowering &state, const ExprPtr &expr, Body &out) {
  const Value number = lowerValue(state, expr->args[0], out);
  Value result =
      fromOffsets(expr->type, number.extents, [&state, number, expr](const Subscripts &offsets, Body &body) {
        if (number.isVariable)
          return makeExpr(
              {.op = expr->op, .type = expr->type, .args = {number.at(subscriptsAt(number, offsets), body)}});
        return intrinsic(expr->op == Op::RealPart ? "real" : "aimag", expr->type,
                         {readAt(state, number, offsets, body)});
      });
  result.isVariable = number.isVariable;
  return result;
}

} // namespace f90cuda::regions
