// Variables, components and sections, as Values.
#include "analysis/polynomial.h"
#include "transform/lowering.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;

namespace {

bool isInherited(const DerivedType &type, const Variable *member) {
  return std::ranges::count(type.components, member) == 0 && type.extends;
}

} // namespace

Value Lowering::fromPath(const ExprPtr &path) {
  Value result{.type = path->type, .isVariable = true, .strided = true, .whole = path};
  if (path->variable && (path->variable->optional || path->variable->isIndirect())) result.origin = path;
  for (int dimension = 0; dimension < path->rank; ++dimension) {
    const auto [lower, extent] = flattener_.boundsOf(path, dimension);
    result.lowers.push_back(lower);
    result.extents.push_back(extent);
  }
  result.at = [path](const Subscripts &subscripts, Body &) {
    return subscripts.empty() ? path : element(path, subscripts);
  };
  return result;
}

const std::optional<Value> *Lowering::binding(const Variable *variable) const {
  for (auto scope = frames_.rbegin(); scope != frames_.rend(); ++scope)
    if (const auto found = scope->bindings.find(variable); found != scope->bindings.end())
      return &found->second;
  return nullptr;
}

bool Lowering::isAbsent(const ExprPtr &expr) const {
  const std::optional<Value> *bound = expr && expr->op == Op::Variable ? binding(expr->variable) : nullptr;
  return bound && !*bound;
}

ExprPtr Lowering::exists(const Value &value) {
  return value.origin ? flattener_.exists(value.origin) : logical(true);
}

Value Lowering::variableValue(const Variable *variable, Body &out) {
  if (const auto held = held_.find(variable); held != held_.end()) {
    if (const std::optional<Value> &known = held->second.value) return *known;
    throw Refusal("it is not known what '" + variable->name + "' refers to (line " +
                  std::to_string(location_.line) + ")");
  }
  if (const std::optional<Value> *bound = binding(variable)) {
    if (!*bound) throw Refusal("it uses '" + variable->name + "', which is absent");
    return **bound;
  }
  const bool isCallees =
      variable->owner && std::ranges::count(frames_, variable->owner, &Frame::procedure) != 0;
  if (variable->storage == Storage::Constant || (isCallees && keepsInitialValue(*variable)))
    return constant(*variable, out);
  if ((isCallees && variable->storage != Storage::Common && variable->storage != Storage::Saved) ||
      variable->shape == Shape::AssumedRank)
    throw Refusal("kernels cannot hold '" + variable->name + "'");
  return fromPath(reference(variable));
}

Value Lowering::componentOf(const Value &parent, const Variable *member) {
  // A CLASS dummy may stand for an object of an extended type.
  if (const DerivedType *type = parent.type.derived; type && isInherited(*type, member))
    return componentOf(componentOf(parent, type->components[0]), member);
  if (!parent.type.derived || !parent.isVariable)
    throw Refusal("'" + member->name + "' is not a variable's component");
  // A SEQUENCE type may be declared more than once.
  const auto &members = parent.type.derived->components;
  const auto same = std::ranges::find(members, member->name, &Variable::name);
  if (same == members.end() || (*same)->rank() != member->rank() ||
      (*same)->type.category != member->type.category || (*same)->type.kind != member->type.kind)
    throw Refusal("an argument has no component '" + member->name + "'");
  member = *same;
  Body ignored;
  Value first = fromPath(component(parent.at(parent.lowers, ignored), member));
  if (parent.rank() == 0) return first;
  // The member's own subscripts, if it has any, come first. section() removes them.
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

Value Lowering::section(const Expr &expr, Body &out) {
  const Value array = value(expr.args[0], out);
  Value result{.type = array.type, .isVariable = array.isVariable, .strided = array.strided};
  std::vector<Value> selectors;
  const auto fixedBound = [&](const ExprPtr &bound) {
    const ExprPtr lowered = subscript(bound, out);
    return isUnstable(lowered) && expr.rank > 0 ? saved(lowered, "bound", out) : lowered;
  };
  for (int dimension = 0; dimension < array.rank(); ++dimension) {
    const std::size_t arg = dimension + 1;
    const ExprPtr selector = arg < expr.args.size() ? expr.args[arg] : triplet(nullptr, nullptr);
    if (selector->op == Op::Triplet) {
      const ExprPtr first = selector->args[0] ? fixedBound(selector->args[0]) : array.lowers[dimension];
      const ExprPtr step = selector->args[2] ? fixedBound(selector->args[2]) : integer(1);
      ExprPtr extent = array.extents[dimension];
      if (selector->args[0] || selector->args[1] || constantOf(step) != 1) {
        const ExprPtr last =
            selector->args[1] ? fixedBound(selector->args[1]) : array.lowers[dimension] + extent - integer(1);
        extent = tripCount({nullptr, integer(0), analysis::toExpr(analysis::expand(last - first)), step});
      }
      selectors.push_back(fromOffsets(indexType, {extent}, [first, step](const Subscripts &offsets, Body &) {
        return first + offsets[0] * step;
      }));
    } else if (selector->rank > 0) {
      selectors.push_back(rebased(value(selector, out), {integer(1)}));
      if (binding_) selectors.back() = materialized(selectors.back(), out);
      result.strided = false;
    } else {
      selectors.push_back(fromScalar(fixedBound(selector)));
    }
    if (selectors.back().rank() == 0) continue;
    result.lowers.push_back(integer(1));
    result.extents.push_back(selectors.back().extents[0]);
  }
  const auto select = [this, selectors](const Subscripts &subscripts, Body &body) {
    Subscripts all;
    auto next = subscripts.begin();
    for (const Value &selector : selectors)
      all.push_back(read(selector, selector.rank() > 0 ? Subscripts{*next++} : Subscripts{}, body));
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

Value Lowering::complexPart(const ExprPtr &expr, Body &out) {
  const Value number = value(expr->args[0], out);
  Value result =
      fromOffsets(expr->type, number.extents, [this, number, expr](const Subscripts &offsets, Body &body) {
        if (number.isVariable)
          return makeExpr(
              {.op = expr->op, .type = expr->type, .args = {number.at(subscriptsAt(number, offsets), body)}});
        return intrinsic(expr->op == Op::RealPart ? "real" : "aimag", expr->type,
                         {readAt(number, offsets, body)});
      });
  result.isVariable = number.isVariable;
  return result;
}

} // namespace f90cuda::transform
