// The intrinsics that rearrange an array. Most only change how it is subscripted.
#include "transform/lowering.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;

namespace {

template <class T> std::vector<T> erased(std::vector<T> items, int position) {
  items.erase(items.begin() + position);
  return items;
}

/// RESHAPE's dimensions from the fastest, counted from 0.
std::vector<int> orderOf(ExprPtr given, int rank) {
  while (given && given->op == Op::Convert) given = given->args[0];
  const bool isListed = given && given->op == Op::ArrayLiteral && std::ssize(given->args) == rank;
  std::vector<int> order;
  for (int position = 0; position < rank; ++position) {
    const auto dimension = !given     ? position + 1
                           : isListed ? constantOf(given->args[position])
                                      : std::nullopt;
    if (!dimension) throw Refusal("the ORDER of a RESHAPE is not a constant");
    order.push_back(static_cast<int>(*dimension) - 1);
  }
  return order;
}

std::vector<ExprPtr> permuted(const std::vector<ExprPtr> &items, const std::vector<int> &order) {
  std::vector<ExprPtr> result;
  result.reserve(order.size());
  for (const int position : order) result.push_back(items.at(position));
  return result;
}

} // namespace

Value Lowering::rearranged(const Expr &call, Body &out) {
  Value source = operand(call.args[0], true, out);
  std::vector<ExprPtr> extents = source.extents;
  std::function<Subscripts(const Subscripts &)> origin;
  if (call.name == "transpose") {
    std::swap(extents[0], extents[1]);
    origin = [](const Subscripts &offsets) { return Subscripts{offsets[1], offsets[0]}; };
  } else if (call.name == "spread") {
    if (source.costly) source = materialized(source, out);
    const int dimension = dimensionOf(call.args[1], 0);
    const ExprPtr copies = read(operand(call.args[2], true, out), {}, out);
    extents.insert(extents.begin() + dimension, maximum(convert(copies, indexType), integer(0)));
    origin = [dimension](const Subscripts &offsets) { return erased(offsets, dimension); };
  } else {
    if (argument(call, 2)) throw Refusal("a RESHAPE has a PAD");
    const std::vector<int> order = orderOf(argument(call, 3), call.rank);
    ExprPtr shape = call.args[1];
    while (shape->op == Op::Convert) shape = shape->args[0];
    const bool isListed = shape->op == Op::ArrayLiteral && std::ssize(shape->args) == call.rank;
    const Value given = isListed ? Value{} : value(shape, out);
    extents.clear();
    for (int dimension = 0; dimension < call.rank; ++dimension)
      extents.push_back(
          convert(isListed ? scalar(shape->args[dimension], out) : readAt(given, {integer(dimension)}, out),
                  indexType));
    origin = [extents, order, old = source.extents](const Subscripts &offsets) {
      return unravel(ravel(permuted(offsets, order), permuted(extents, order)), old);
    };
  }
  Value result = fromOffsets(source.type, extents, [source, origin](const Subscripts &offsets, Body &body) {
    return source.at(subscriptsAt(source, origin(offsets)), body);
  });
  result.isVariable = source.isVariable;
  result.strided = source.strided && call.name == "transpose";
  result.costly = source.costly;
  return result;
}

/// For a DIM that is known only at run time.
Value Lowering::shiftedAlongAny(const Expr &call, std::size_t dimPosition, Body &out) {
  const ExprPtr dim =
      read(operand(optionalArgument(call, static_cast<int>(dimPosition), out), true, out), {}, out);
  std::vector<Value> choices;
  for (int dimension = 1; dimension <= call.rank; ++dimension) {
    Expr along = call;
    along.args[dimPosition] = integer(dimension);
    choices.push_back(shifted(along, out));
  }
  return fromOffsets(
      call.type, choices[0].extents, [this, dim, choices](const Subscripts &offsets, Body &body) {
        ExprPtr element = reference(&newTemporary("shifted", choices[0].type));
        Body *code = &body;
        for (std::int64_t dimension = 1; dimension < std::ssize(choices); ++dimension) {
          Stmt &choice =
              code->emplace_back(conditional(location_, binary(Op::Equal, dim, integer(dimension)), {}));
          choice.body.push_back(set(element, readAt(choices[dimension - 1], offsets, choice.body)));
          code = &choice.otherwise;
        }
        code->push_back(set(element, readAt(choices.back(), offsets, *code)));
        return element;
      });
}

Value Lowering::shifted(const Expr &call, Body &out) {
  const bool circular = call.name == "cshift";
  const std::size_t dimPosition = circular ? 2 : 3;
  const ExprPtr dim = isAbsent(argument(call, dimPosition)) ? nullptr : argument(call, dimPosition);
  if (dim && !constantOf(dim) && std::ranges::none_of(call.args, hasCall))
    return shiftedAlongAny(call, dimPosition, out);
  const Value source = value(call.args[0], out);
  Value shift = operand(call.args[1], true, out);
  const int dimension = dimensionOf(dim, 0);
  const ExprPtr extent = source.extents[dimension];
  const ExprPtr edge = circular ? nullptr : optionalArgument(call, 2, out);
  const Value boundary = edge ? operand(edge, true, out) : fromScalar(number(0, call.type));
  Value result = fromOffsets(call.type, source.extents, [=, this](Subscripts offsets, Body &body) {
    const Subscripts others = erased(offsets, dimension);
    ExprPtr by = convert(readAt(shift, others, body), indexType);
    const bool isNeighbour = std::abs(constantOf(by).value_or(2)) <= 1;
    if (circular && !isNeighbour) by = intrinsic("modulo", indexType, {by, extent});
    const ExprPtr from = offsets[dimension] + by;
    const ExprPtr isBelow = binary(Op::Less, from, integer(0));
    const ExprPtr isAbove = binary(Op::GreaterEqual, from, extent);
    if (circular) {
      offsets[dimension] =
          constantOf(by) == -1 ? select(isBelow, from + extent, from) : select(isAbove, from - extent, from);
      return readAt(source, offsets, body);
    }
    offsets[dimension] = from;
    ExprPtr element = reference(&newTemporary("shifted", source.type));
    Stmt choice = conditional(location_, binary(Op::Or, isBelow, isAbove), {});
    choice.body.push_back(set(element, readAt(boundary, others, choice.body)));
    choice.otherwise.push_back(set(element, readAt(source, offsets, choice.otherwise)));
    body.push_back(std::move(choice));
    return element;
  });
  result.costly = source.costly;
  return result;
}

Value Lowering::packed(const Expr &call, Body &out) {
  const bool packing = call.name == "pack";
  const ExprPtr vector = packing ? optionalArgument(call, 2, out) : nullptr;
  const Value source = value(call.args[0], out);
  const Value mask = operand(call.args[1], true, out);
  const Value field = packing ? Value{} : operand(call.args[2], true, out);
  const Value &full = packing ? source : mask;
  Value result = vector ? materialized(value(vector, out), out)
                        : temporary(packing ? "packed" : "unpacked", call.type,
                                    packing ? std::vector{sizeOf(full)} : full.extents, out);
  const ExprPtr count = saved(integer(0), "count", out);
  forEachElement({sizeOf(full)}, false, out, [&](const Subscripts &position, Body &body) {
    const Subscripts offsets = unravel(position[0], full.extents);
    Stmt choice = conditional(location_, readAt(mask, offsets, body), {});
    const ExprPtr element = readAt(source, packing ? offsets : Subscripts{count}, choice.body);
    copyElement(result, fromScalar(element), packing ? Subscripts{count} : offsets, choice.body);
    choice.body.push_back(set(count, count + integer(1)));
    if (!packing) copyElement(result, field, offsets, choice.otherwise);
    body.push_back(std::move(choice));
  });
  if (packing && !vector) result.extents = {count};
  if (!packing) draft_.distinctStores.emplace(out.back().id, rootOf(result.at(result.lowers, out)));
  return result;
}

} // namespace f90cuda::transform
