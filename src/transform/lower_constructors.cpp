// Array and structure constructors, and named constants.
#include "transform/lowering.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;

namespace {

constexpr std::size_t largestTable = 32768;
constexpr std::size_t mostItems = 512;

bool isConstantList(const ExprPtr &expr) {
  return expr->op == Op::ArrayLiteral && !expr->args.empty() && expr->args.size() <= largestTable &&
         isKernelType(expr->type) &&
         std::ranges::all_of(expr->args, [](const ExprPtr &item) { return item->op == Op::Constant; });
}

} // namespace

Value Lowering::constant(const Variable &variable, Body &out) {
  if (!variable.initial) throw Refusal("the value of '" + variable.name + "' is not known");
  if (isConstantList(variable.initial))
    return fromPath(reference(flattener_.table(variable.name, variable.initial, variable.bounds)));
  std::vector<ExprPtr> lowers;
  lowers.reserve(variable.bounds.size());
  for (const Bounds &bounds : variable.bounds) lowers.push_back(scalar(bounds.lower, out));
  const Value initial = value(variable.initial, out);
  if (initial.rank() != variable.rank()) throw Refusal("the value of '" + variable.name + "' is not known");
  return rebased(initial, lowers);
}

Value Lowering::impliedDo(const Type &type, const ExprPtr &implied, Body &out) {
  const auto bound = [&](int arg) { return read(operand(implied->args[arg], true, out), {}, out); };
  const Range range{implied->variable, bound(0), bound(1), implied->args[2] ? bound(2) : integer(1)};
  const auto itemsAt = [this, implied, range, type, bindings = frame().bindings](const ExprPtr &trip,
                                                                                 Body &body) {
    const Scoped names(frame().bindings, bindings);
    frame().bindings[range.index] = fromScalar(convert(range.first + trip * range.step, range.index->type));
    return literalItems(type, std::span(implied->args).subspan(3), body);
  };
  Body probeCode;
  const Variable &probe = newTemporary("trip", indexType);
  const Value sample = itemsAt(reference(&probe), probeCode);
  const ExprPtr each = sample.extents[0];
  if (mentions(each, &probe) || !analysis::Changes(probeCode).spare(each))
    throw Refusal("the parts of an array constructor differ in size");
  Value result = fromOffsets(type, {each * tripCount(range)}, [=](const Subscripts &offsets, Body &body) {
    const Subscripts at =
        constantOf(each) == 1 ? Subscripts{integer(0), offsets[0]} : unravel(offsets[0], {each, nullptr});
    return itemsAt(at[1], body).at({at[0] + integer(1)}, body);
  });
  result.isVariable = sample.isVariable;
  // A component is taken from an element's path alone, without the statements that fill it.
  return type.category == Category::Derived ? materialized(result, out) : result;
}

Value Lowering::literalItems(const Type &type, std::span<const ExprPtr> items, Body &out) {
  if (items.size() > mostItems) throw Refusal("an array constructor is too long");
  std::vector<Value> parts;
  ExprPtr size = integer(0);
  for (const ExprPtr &item : items) {
    const Value part = item->op == Op::ImpliedDo ? impliedDo(type, item, out) : value(item, out);
    parts.push_back(fromOffsets(type, {sizeOf(part)}, [part](const Subscripts &offsets, Body &body) {
      return part.at(subscriptsAt(part, part.rank() > 0 ? unravel(offsets[0], part.extents) : Subscripts{}),
                     body);
    }));
    parts.back().isVariable = part.isVariable;
    size = size + sizeOf(part);
  }
  if (parts.size() == 1) return parts[0];
  Value joined = temporary("list", type, {size}, out);
  ExprPtr filled = integer(0);
  for (const Value &part : parts) {
    const Value place = rebased(joined, {integer(1) - filled});
    const auto copy = [&](const Subscripts &offsets, Body &body) {
      Value slot = place;
      slot.lowers = {integer(1)};
      copyElement(slot, part, offsets, body);
    };
    if (constantOf(part.extents[0]) == 1)
      copy({integer(0)}, out);
    else
      forEachElement(part.extents, true, out, copy);
    filled = filled + part.extents[0];
  }
  return joined;
}

Value Lowering::literal(const ExprPtr &expr, Body &out) {
  std::vector<ExprPtr> extents;
  for (const std::int64_t extent : expr->extents) extents.push_back(integer(extent));
  if (isConstantList(expr)) {
    if (extents.empty()) extents = {integer(static_cast<std::int64_t>(expr->args.size()))};
    std::vector<Bounds> bounds;
    bounds.reserve(extents.size());
    for (const ExprPtr &extent : extents) bounds.push_back({integer(1), extent});
    return rebased(fromPath(reference(flattener_.table("table", expr, bounds))),
                   std::vector(extents.size(), integer(1)));
  }
  Value list = literalItems(expr->type, expr->args, out);
  if (extents.size() < 2) return list;
  Value shaped = fromOffsets(expr->type, extents, [list, extents](const Subscripts &offsets, Body &body) {
    return list.at({ravel(offsets, extents) + integer(1)}, body);
  });
  shaped.isVariable = list.isVariable;
  return shaped;
}

Value Lowering::structure(const Expr &expr, Body &out) {
  Value result = temporary(expr.type.derived->name, expr.type, {}, out);
  for (std::size_t number = 0; number < expr.args.size(); ++number) {
    const Variable *member = expr.type.derived->components[number];
    if (const ExprPtr &given = expr.args[number] ? expr.args[number] : member->initial)
      store(componentOf(result, member), value(given, out), nullptr, out);
  }
  return result;
}

} // namespace f90cuda::transform
