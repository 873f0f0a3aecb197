#include "regions/lower/constructors.h"

#include "regions/lower/assignments.h"
#include "regions/lower/designators.h"
#include "regions/lower/elements.h"
#include "regions/lower/expressions.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

// Limits on the size of generated code.
constexpr std::size_t largestTable = 32768;
constexpr std::size_t mostItems = 512;

bool isConstantList(const ExprPtr &expr) {
  return expr->op == Op::ArrayLiteral && !expr->args.empty() && expr->args.size() <= largestTable &&
         isKernelType(expr->type) &&
         std::ranges::all_of(expr->args, [](const ExprPtr &item) { return item->op == Op::Constant; });
}

Value literalItems(Lowering &state, const Type &type, std::span<const ExprPtr> items, Body &out);

Value impliedDo(Lowering &state, const Type &type, const ExprPtr &implied, Body &out) {
  const auto bound = [&](int arg) {
    return readElement(state, lowerOperand(state, implied->args[arg], true, out), {}, out);
  };
  const Range range{implied->variable, bound(0), bound(1), implied->args[2] ? bound(2) : integer(1)};
  const auto itemsAt = [&state, implied, range, type,
                        bindings = state.scopes.frame().bindings](const ExprPtr &trip, Body &body) {
    const Scoped names(state.scopes.frame().bindings, bindings);
    state.scopes.frame().bindings[range.index] =
        fromScalar(convert(range.first + trip * range.step, range.index->type));
    return literalItems(state, type, std::span(implied->args).subspan(3), body);
  };
  Body probeCode;
  const Variable &probe = state.emit.newTemporary("trip", indexType);
  const Value sample = itemsAt(reference(&probe), probeCode);
  const ExprPtr each = sample.extents[0];
  if (mentions(each, &probe) || !Changes(probeCode).isInvariant(each))
    throw Refusal(RefusalCode::UnknownShape, "the parts of an array constructor differ in size");
  Value result = fromOffsets(type, {each * tripCount(range)}, [=](const Subscripts &offsets, Body &body) {
    const Subscripts at =
        constantOf(each) == 1 ? Subscripts{integer(0), offsets[0]} : unravel(offsets[0], {each, nullptr});
    return itemsAt(at[1], body).at({at[0] + integer(1)}, body);
  });
  result.isVariable = sample.isVariable;
  // A component is taken from an element's path alone, without the statements that fill it.
  return type.category == Category::Derived ? materialized(state, result, out) : result;
}

Value literalItems(Lowering &state, const Type &type, std::span<const ExprPtr> items, Body &out) {
  if (items.size() > mostItems) throw Refusal(RefusalCode::TooLarge, "an array constructor is too long");
  std::vector<Value> parts;
  ExprPtr size = integer(0);
  for (const ExprPtr &item : items) {
    const Value part =
        item->op == Op::ImpliedDo ? impliedDo(state, type, item, out) : lowerValue(state, item, out);
    parts.push_back(fromOffsets(type, {sizeOf(part)}, [part](const Subscripts &offsets, Body &body) {
      return part.at(subscriptsAt(part, part.rank() > 0 ? unravel(offsets[0], part.extents) : Subscripts{}),
                     body);
    }));
    parts.back().isVariable = part.isVariable;
    size = size + sizeOf(part);
  }
  if (parts.size() == 1) return parts[0];
  Value joined = temporary(state, "list", type, {size}, out);
  ExprPtr filled = integer(0);
  for (const Value &part : parts) {
    const Value place = rebased(joined, {integer(1) - filled});
    const auto copy = [&](const Subscripts &offsets, Body &body) {
      Value slot = place;
      slot.lowers = {integer(1)};
      copyElement(state, slot, part, offsets, body);
    };
    if (constantOf(part.extents[0]) == 1)
      copy({integer(0)}, out);
    else
      forEachElement(state, part.extents, true, out, copy);
    filled = filled + part.extents[0];
  }
  return joined;
}

} // namespace

Value lowerConstant(Lowering &state, const Variable &variable, Body &out) {
  if (!variable.initial)
    throw Refusal(RefusalCode::HiddenVariable, "the value of '" + variable.name + "' is not known");
  if (isConstantList(variable.initial))
    return fromPath(state,
                    reference(state.flattener.table(variable.name, variable.initial, variable.bounds)));
  std::vector<ExprPtr> lowers;
  lowers.reserve(variable.bounds.size());
  for (const Bounds &bounds : variable.bounds) lowers.push_back(lowerScalar(state, bounds.lower, out));
  const Value initial = lowerValue(state, variable.initial, out);
  if (initial.rank() != variable.rank())
    throw Refusal(RefusalCode::HiddenVariable, "the value of '" + variable.name + "' is not known");
  return rebased(initial, lowers);
}

Value lowerLiteral(Lowering &state, const ExprPtr &expr, Body &out) {
  std::vector<ExprPtr> extents;
  for (const std::int64_t extent : expr->extents) extents.push_back(integer(extent));
  if (isConstantList(expr)) {
    if (extents.empty()) extents = {integer(static_cast<std::int64_t>(expr->args.size()))};
    std::vector<Bounds> bounds;
    bounds.reserve(extents.size());
    for (const ExprPtr &extent : extents) bounds.push_back({integer(1), extent});
    return rebased(fromPath(state, reference(state.flattener.table("table", expr, bounds))),
                   std::vector(extents.size(), integer(1)));
  }
  Value list = literalItems(state, expr->type, expr->args, out);
  if (extents.size() < 2) return list;
  Value shaped = fromOffsets(expr->type, extents, [list, extents](const Subscripts &offsets, Body &body) {
    return list.at({ravel(offsets, extents) + integer(1)}, body);
  });
  shaped.isVariable = list.isVariable;
  return shaped;
}

Value lowerStructure(Lowering &state, const Expr &expr, Body &out) {
  Value result = temporary(state, expr.type.derived->name, expr.type, {}, out);
  for (std::size_t number = 0; number < expr.args.size(); ++number) {
    const Variable *member = expr.type.derived->components[number];
    if (const ExprPtr &given = expr.args[number] ? expr.args[number] : member->initial)
      storeAll(state, componentOf(state, result, member), lowerValue(state, given, out), nullptr, out);
  }
  return result;
}

} // namespace f90cuda::regions
