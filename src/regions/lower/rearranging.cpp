#include "regions/lower/rearranging.h"

#include "regions/lower/assignments.h"
#include "regions/lower/elements.h"
#include "regions/lower/expressions.h"
#include "regions/lower/intrinsics.h"

namespace f90cuda::regions {

using namespace loops;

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
    if (!dimension) throw Refusal(RefusalCode::UnknownShape, "the ORDER of a RESHAPE is not a constant");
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

/// For a DIM that is known only at run time.
Value shiftedAlongAny(Lowering &state, const Expr &call, int dimPosition, Body &out) {
  const ExprPtr dim = readElement(
      state, lowerOperand(state, optionalArgument(state, call, dimPosition, out), true, out), {}, out);
  std::vector<Value> choices;
  for (int dimension = 1; dimension <= call.rank; ++dimension) {
    Expr along = call;
    along.args[dimPosition] = integer(dimension);
    choices.push_back(lowerShift(state, along, out));
  }
  return fromOffsets(
      call.type, choices[0].extents, [&state, dim, choices](const Subscripts &offsets, Body &body) {
        ExprPtr element = reference(&state.emit.newTemporary("shifted", choices[0].type));
        Body *code = &body;
        for (std::int64_t dimension = 1; dimension < std::ssize(choices); ++dimension) {
          If &choice =
              code->emplace_back(state.emit.when(binary(Op::Equal, dim, integer(dimension)))).get<If>();
          choice.taken().push_back(
              state.emit.set(element, readAt(state, choices[dimension - 1], offsets, choice.taken())));
          code = &choice.otherwise();
        }
        code->push_back(state.emit.set(element, readAt(state, choices.back(), offsets, *code)));
        return element;
      });
}

} // namespace

Value lowerRearranging(Lowering &state, const Expr &call, Body &out) {
  Value source = lowerOperand(state, call.args[0], true, out);
  std::vector<ExprPtr> extents = source.extents;
  std::function<Subscripts(const Subscripts &)> origin;
  if (calls(call, Intrinsic::Transpose)) {
    std::swap(extents[0], extents[1]);
    origin = [](const Subscripts &offsets) { return Subscripts{offsets[1], offsets[0]}; };
  } else if (calls(call, Intrinsic::Spread)) {
    if (source.costly) source = materialized(state, source, out);
    const int dimension = dimensionOf(call.args[1], 0);
    const ExprPtr copies = readElement(state, lowerOperand(state, call.args[2], true, out), {}, out);
    extents.insert(extents.begin() + dimension, maximum(convert(copies, indexType), integer(0)));
    origin = [dimension](const Subscripts &offsets) { return erased(offsets, dimension); };
  } else {
    if (argument(call, 2)) throw Refusal(RefusalCode::UnsupportedIntrinsic, "a RESHAPE has a PAD");
    const std::vector<int> order = orderOf(argument(call, 3), call.rank);
    ExprPtr shape = call.args[1];
    while (shape->op == Op::Convert) shape = shape->args[0];
    const bool isListed = shape->op == Op::ArrayLiteral && std::ssize(shape->args) == call.rank;
    const Value given = isListed ? Value{} : lowerValue(state, shape, out);
    extents.clear();
    for (int dimension = 0; dimension < call.rank; ++dimension)
      extents.push_back(convert(isListed ? lowerScalar(state, shape->args[dimension], out)
                                         : readAt(state, given, {integer(dimension)}, out),
                                indexType));
    origin = [extents, order, old = source.extents](const Subscripts &offsets) {
      return unravel(ravel(permuted(offsets, order), permuted(extents, order)), old);
    };
  }
  Value result = fromOffsets(source.type, extents, [source, origin](const Subscripts &offsets, Body &body) {
    return source.at(subscriptsAt(source, origin(offsets)), body);
  });
  result.isVariable = source.isVariable;
  result.strided = source.strided && calls(call, Intrinsic::Transpose);
  result.costly = source.costly;
  return result;
}

Value lowerTransfer(Lowering &state, const Expr &call, Body &out) {
  const Value source = lowerValue(state, call.args[0], out);
  const Type from = source.type, to = call.type;
  const bool areParts = from.isFloating() && to.isFloating() && from.kind == to.kind && from != to;
  if (!isKernelType(from) || !isKernelType(to) || (!areParts && from.bytes() != to.bytes()) ||
      from.category == Category::Logical || to.category == Category::Logical)
    throw Refusal(RefusalCode::UnsupportedIntrinsic, "a TRANSFER changes the size, or is of logical values");
  const ExprPtr two = integer(2);
  const bool splits = areParts && from.category == Category::Complex, joins = areParts && !splits;
  const ExprPtr filled = splits  ? two * sizeOf(source)
                         : joins ? binary(Op::Divide, sizeOf(source), two)
                                 : sizeOf(source);
  ExprPtr size = joins ? sizeOf(source) - filled : filled;
  if (const ExprPtr given = optionalArgument(state, call, 2, out))
    size = maximum(convert(readElement(state, lowerOperand(state, given, true, out), {}, out), indexType),
                   integer(0));
  // What lies beyond the source is for gfortran to choose.
  if (!equal(size, filled)) out.push_back(state.emit.abandonIf(binary(Op::Greater, size, filled)));
  Value result = fromOffsets(to, {size}, [=, &state](const Subscripts &offsets, Body &body) {
    const ExprPtr place = convert(offsets[0], indexType);
    const auto at = [&](const ExprPtr &position) {
      return readAt(state, source, unravel(position, source.extents), body);
    };
    if (joins) return intrinsic(Intrinsic::Cmplx, to, {at(two * place), at(two * place + integer(1))});
    if (!splits) return from == to ? at(place) : intrinsic(Intrinsic::Transfer, to, {at(place)});
    const ExprPtr both = state.emit.saved(at(binary(Op::Divide, place, two)), "both", body);
    return select(binary(Op::Equal, intrinsic(Intrinsic::Mod, indexType, {place, two}), integer(0)),
                  intrinsic(Intrinsic::Real, to, {both}), intrinsic(Intrinsic::Aimag, to, {both}));
  });
  result.costly = source.costly;
  return result;
}

Value lowerShift(Lowering &state, const Expr &call, Body &out) {
  const bool circular = calls(call, Intrinsic::Cshift);
  const int dimPosition = infoOf(call).dim;
  const ExprPtr dim =
      state.scopes.isAbsent(argument(call, dimPosition)) ? nullptr : argument(call, dimPosition);
  if (dim && !constantOf(dim) && std::ranges::none_of(call.args, ir::hasCall))
    return shiftedAlongAny(state, call, dimPosition, out);
  const Value source = lowerValue(state, call.args[0], out);
  Value shift = lowerOperand(state, call.args[1], true, out);
  const int dimension = dimensionOf(dim, 0);
  const ExprPtr extent = source.extents[dimension];
  const ExprPtr edge = circular ? nullptr : optionalArgument(state, call, 2, out);
  const Value boundary = edge ? lowerOperand(state, edge, true, out) : fromScalar(number(0, call.type));
  Value result = fromOffsets(call.type, source.extents, [=, &state](Subscripts offsets, Body &body) {
    const Subscripts others = erased(offsets, dimension);
    ExprPtr by = convert(readAt(state, shift, others, body), indexType);
    const bool isNeighbour = std::abs(constantOf(by).value_or(2)) <= 1;
    if (circular && !isNeighbour) by = intrinsic(Intrinsic::Modulo, indexType, {by, extent});
    const ExprPtr from = offsets[dimension] + by;
    const ExprPtr isBelow = binary(Op::Less, from, integer(0));
    const ExprPtr isAbove = binary(Op::GreaterEqual, from, extent);
    if (circular) {
      offsets[dimension] =
          constantOf(by) == -1 ? select(isBelow, from + extent, from) : select(isAbove, from - extent, from);
      return readAt(state, source, offsets, body);
    }
    offsets[dimension] = from;
    ExprPtr element = reference(&state.emit.newTemporary("shifted", source.type));
    If &choice = body.emplace_back(state.emit.when(binary(Op::Or, isBelow, isAbove))).get<If>();
    choice.taken().push_back(state.emit.set(element, readAt(state, boundary, others, choice.taken())));
    choice.otherwise().push_back(state.emit.set(element, readAt(state, source, offsets, choice.otherwise())));

    return element;
  });
  result.costly = source.costly;
  return result;
}

Value lowerPacking(Lowering &state, const Expr &call, Body &out) {
  const bool packing = calls(call, Intrinsic::Pack);
  const ExprPtr vector = packing ? optionalArgument(state, call, 2, out) : nullptr;
  const Value source = lowerValue(state, call.args[0], out);
  const Value mask = lowerOperand(state, call.args[1], true, out);
  const Value field = packing ? Value{} : lowerOperand(state, call.args[2], true, out);
  const Value &full = packing ? source : mask;
  Value result = vector ? materialized(state, lowerValue(state, vector, out), out)
                        : temporary(state, packing ? "packed" : "unpacked", call.type,
                                    packing ? std::vector{sizeOf(full)} : full.extents, out);
  const ExprPtr count = state.emit.saved(integer(0), "count", out);
  forEachElement(state, {sizeOf(full)}, false, out, [&](const Subscripts &position, Body &body) {
    const Subscripts offsets = unravel(position[0], full.extents);
    If &choice = body.emplace_back(state.emit.when(readAt(state, mask, offsets, body))).get<If>();
    const ExprPtr element = readAt(state, source, packing ? offsets : Subscripts{count}, choice.taken());
    copyElement(state, result, fromScalar(element), packing ? Subscripts{count} : offsets, choice.taken());
    choice.taken().push_back(state.emit.set(count, count + integer(1)));
    if (!packing) copyElement(state, result, field, offsets, choice.otherwise());
  });
  if (packing && !vector) result.extents = {count};
  if (!packing) out.back().get<Do>().distinctStores.push_back(rootOf(result.at(result.lowers, out)));
  return result;
}

} // namespace f90cuda::regions
