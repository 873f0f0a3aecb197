#include "regions/lower/reductions.h"

#include "regions/lower/elements.h"
#include "regions/lower/expressions.h"
#include "regions/lower/intrinsics.h"

#include <limits>

namespace f90cuda::regions {

using namespace loops;

namespace {

/// What one result is made from.
struct Reduced {
  std::vector<ExprPtr> extents;
  Element element;
  Element mask;
  ExprPtr sought; ///< Of FINDLOC.
  bool back = false;
  bool isWhole = false; ///< All of an array, and not one line along DIM.
};

/// The value that no other beats; or, if `finite`, what an empty array gives.
ExprPtr worst(Type type, bool largestWins, bool finite) {
  if (type.isInteger()) {
    const std::int64_t highest = INT64_MAX >> (64 - 8 * type.kind);
    return integer(largestWins ? -highest - 1 : highest, type);
  }
  const double huge = type.kind == 4 ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  return real((largestWins ? -1 : 1) * (finite ? huge : std::numeric_limits<double>::infinity()), type);
}

/// The type in which two values are compared.
Type commonType(Type one, Type other) {
  if (one.isInteger() != other.isInteger()) return one.isInteger() ? other : one;
  return {std::max(one.category, other.category), std::max(one.kind, other.kind)};
}

ExprPtr isNumber(const ExprPtr &x) { return x->type.isInteger() ? logical(true) : binary(Op::Equal, x, x); }

/// How a reduction that is a plain fold takes in one more term.
ExprPtr folded(Intrinsic reduction, const ExprPtr &total, const ExprPtr &term) {
  const Type type = total->type;
  const auto by = [&](Op op) { return makeExpr({.op = op, .type = type, .args = {total, term}}); };
  switch (reduction) {
  case Intrinsic::Iall: return intrinsic(Intrinsic::Iand, type, {total, term});
  case Intrinsic::Iany: return intrinsic(Intrinsic::Ior, type, {total, term});
  case Intrinsic::Iparity: return intrinsic(Intrinsic::Ieor, type, {total, term});
  case Intrinsic::Product: return by(Op::Multiply);
  case Intrinsic::All: return by(Op::And);
  case Intrinsic::Parity: return by(Op::NotEquivalent);
  default: return by(type.category == Category::Logical ? Op::Or : Op::Add);
  }
}

void visitReduced(Lowering &state, const Reduced &over, Body &out,
                  const std::function<void(const ExprPtr &, const Subscripts &, Body &)> &visit) {
  forEachElement(state, over.extents, false, out, [&](const Subscripts &offsets, Body &outer) {
    if (over.mask) outer.push_back(state.emit.when(over.mask(offsets, outer)));
    Body &body = over.mask ? outer.back().get<If>().taken() : outer;
    visit(over.element(offsets, body), offsets, body);
  });
}

ExprPtr extremeValue(Lowering &state, const Expr &call, const Reduced &over, Body &out) {
  constexpr Type rankType{Category::Integer, 4};
  const bool largest = calls(call, Intrinsic::Maxval);
  ExprPtr best = state.emit.saved(worst(call.type, largest, false), call.name, out);
  // 0 while nothing has been seen, 1 while only NaNs have.
  const ExprPtr seen = call.type.isInteger() ? nullptr : state.emit.saved(integer(0, rankType), "seen", out);
  visitReduced(state, over, out, [&](const ExprPtr &element, const Subscripts &, Body &body) {
    const ExprPtr x = state.emit.saved(element, "x", body);
    body.push_back(
        state.emit.when(binary(largest ? Op::Greater : Op::Less, x, best), {state.emit.set(best, x)}));
    if (seen)
      body.push_back(state.emit.set(
          seen, maximum(seen, select(isNumber(x), integer(2, rankType), integer(1, rankType)))));
  });
  if (!seen) return best;
  const ExprPtr none = select(binary(Op::Equal, seen, integer(0)), worst(call.type, largest, true),
                              real(std::numeric_limits<double>::quiet_NaN(), call.type));
  return state.emit.saved(select(binary(Op::Equal, seen, integer(2)), best, none), call.name, out);
}

/// Counted from 0 in array element order, or -1.
ExprPtr positionOf(Lowering &state, const Expr &call, const Reduced &over, Body &out) {
  const ExprPtr size = sizeOf({.extents = over.extents});
  const ExprPtr none = integer(-1);
  if (over.sought) {
    const ExprPtr found = state.emit.saved(over.back ? none : size, "found", out);
    if (over.isWhole && !over.back) state.region.searches.insert(found->variable);
    visitReduced(state, over, out, [&](const ExprPtr &x, const Subscripts &offsets, Body &body) {
      const Type wider = commonType(x->type, over.sought->type);
      const ExprPtr matches = binary(wider.category == Category::Logical ? Op::Equivalent : Op::Equal,
                                     convert(x, wider), convert(over.sought, wider));
      body.push_back(state.emit.when(
          matches,
          {state.emit.set(found, (over.back ? maximum : minimum)(found, ravel(offsets, over.extents)))}));
    });
    return state.emit.saved(select(binary(Op::Equal, found, size), none, found), "position", out);
  }
  const bool largest = calls(call, Intrinsic::Maxloc);
  const ExprPtr best = state.emit.saved(worst(call.args[0]->type, largest, false), "best", out);
  const ExprPtr winner = state.emit.saved(none, "winner", out);
  // If nothing beats the start: the first number, or else the first NaN, which is put after all numbers.
  const ExprPtr first = state.emit.saved(size + size, "first", out);
  visitReduced(state, over, out, [&](const ExprPtr &element, const Subscripts &offsets, Body &body) {
    const ExprPtr x = state.emit.saved(element, "x", body);
    const ExprPtr here = ravel(offsets, over.extents);
    const Op beats =
        largest ? (over.back ? Op::GreaterEqual : Op::Greater) : (over.back ? Op::LessEqual : Op::Less);
    body.push_back(
        state.emit.when(binary(beats, x, best), {state.emit.set(best, x), state.emit.set(winner, here)}));
    body.push_back(state.emit.set(first, minimum(first, select(isNumber(x), here, here + size))));
  });
  const ExprPtr fallback = select(binary(Op::Less, first, size), first,
                                  select(binary(Op::Less, first, size + size), first - size, none));
  return state.emit.saved(select(binary(Op::GreaterEqual, winner, integer(0)), winner, fallback), "position",
                          out);
}

/// A second sum is scaled down, for when the first overflows. Tiny squares underflow, as gfortran's do.
ExprPtr norm(Lowering &state, const Expr &call, const Reduced &over, Body &out) {
  constexpr Type wide{Category::Real, 8};
  if (state.region.strictFp)
    throw Refusal(RefusalCode::StrictFp, "NORM2 may round differently in a kernel, and --strict-fp is on");
  const ExprPtr zero = real(0, wide);
  const ExprPtr squares = state.emit.saved(zero, "squares", out);
  const auto root = [&](const ExprPtr &sum) { return intrinsic(Intrinsic::Sqrt, wide, {sum}); };
  const auto add = [&](const ExprPtr &sum, const ExprPtr &x) { return state.emit.set(sum, sum + x * x); };
  if (call.type.kind == 4) {
    visitReduced(state, over, out, [&](const ExprPtr &element, const Subscripts &, Body &body) {
      const ExprPtr x = state.emit.saved(intrinsic(Intrinsic::Abs, call.type, {element}), "x", body);
      const ExprPtr square = select(binary(Op::Less, x, real(1, call.type)), convert(x * x, wide),
                                    convert(x, wide) * convert(x, wide));
      body.push_back(state.emit.set(squares, squares + intrinsic(Intrinsic::Abs, wide, {square})));
    });
    return state.emit.saved(convert(root(squares), call.type), "norm", out);
  }
  const ExprPtr huge = state.emit.saved(zero, "hugeSquares", out);
  visitReduced(state, over, out, [&](const ExprPtr &element, const Subscripts &, Body &body) {
    const ExprPtr x = state.emit.saved(intrinsic(Intrinsic::Abs, wide, {element}), "x", body);
    body.push_back(add(squares, x));
    // The addend is too small to show where this sum is used, and keeps it from slow subnormal numbers.
    body.push_back(
        add(huge, state.emit.saved((x + real(0x1p300, wide)) * real(0x1p-600, wide), "scaled", body)));
  });
  return state.emit.saved(select(binary(Op::Greater, squares, real(0x1p1000, wide)),
                                 root(huge) * real(0x1p600, wide), root(squares)),
                          "norm", out);
}

ExprPtr reduce(Lowering &state, const Expr &call, const Reduced &over, Body &out) {
  using enum Intrinsic;
  const Intrinsic id = intrinsicOf(call);
  if (id == Maxval || id == Minval) return extremeValue(state, call, over, out);
  if (id == Norm2) return norm(state, call, over, out);
  const Type type = call.type;
  const int start = id == Iall ? -1 : id == Product || id == All ? 1 : 0;
  ExprPtr total = state.emit.saved(number(start, type), call.name, out);
  if (over.isWhole && (id == Any || id == All)) state.region.searches.insert(total->variable);
  visitReduced(state, over, out, [&](const ExprPtr &x, const Subscripts &, Body &body) {
    const ExprPtr term = id == Count ? select(x, number(1, type), number(0, type)) : convert(x, type);
    body.push_back(state.emit.set(total, folded(id, total, term)));
  });
  return total;
}

} // namespace

Value lowerReduction(Lowering &state, const Expr &call, Body &out) {
  const ir::IntrinsicInfo &info = infoOf(call);
  if (!isKernelType(call.type) || !isKernelType(call.args[0]->type))
    throw Refusal(RefusalCode::UnsupportedType, "kernels cannot reduce this type");
  const Value array = lowerValue(state, call.args[0], out);
  Reduced whole{.extents = array.extents, .element = [&state, array](const Subscripts &offsets, Body &body) {
                  return readAt(state, array, offsets, body);
                }};
  whole.isWhole = true;
  if (calls(call, Intrinsic::DotProduct))
    whole.element = [&state, array, other = lowerValue(state, call.args[1], out),
                     type = call.type](const Subscripts &offsets, Body &body) {
      ExprPtr left = convert(readAt(state, array, offsets, body), type);
      if (array.type.category == Category::Complex) left = intrinsic(Intrinsic::Conjg, type, {left});
      return binary(type.category == Category::Logical ? Op::And : Op::Multiply, left,
                    convert(readAt(state, other, offsets, body), type));
    };
  if (const ExprPtr mask = optionalArgument(state, call, info.mask, out))
    whole.mask = [&state, flags = lowerOperand(state, mask, true, out)](
                     const Subscripts &offsets, Body &body) { return readAt(state, flags, offsets, body); };
  if (const ExprPtr back = argument(call, info.back)) {
    if (!constantOf(back))
      throw Refusal(RefusalCode::UnsupportedIntrinsic, "a BACK argument is not a constant");
    whole.back = constantOf(back) != 0;
  }
  if (calls(call, Intrinsic::Findloc))
    whole.sought = readElement(state, lowerOperand(state, call.args[1], true, out), {}, out);

  const bool locates = calls(call, Intrinsic::Maxloc, Intrinsic::Minloc, Intrinsic::Findloc);
  const auto compute = [&state, call, locates](const Reduced &over, Body &body) {
    return locates ? convert(positionOf(state, call, over, body) + integer(1), call.type)
                   : reduce(state, call, over, body);
  };
  const int dimension = dimensionOf(argument(call, info.dim), -1);
  if (dimension < 0 && locates) {
    const ExprPtr found = positionOf(state, call, whole, out);
    Subscripts place = unravel(found, array.extents);
    for (ExprPtr &offset : place)
      offset = select(binary(Op::Less, found, integer(0)), integer(0), offset + integer(1));
    return listOf(call.type, place);
  }
  if (dimension < 0 || array.rank() == 1) return fromScalar(compute(whole, out));

  std::vector<ExprPtr> extents = array.extents;
  extents.erase(extents.begin() + dimension);
  Value result =
      fromOffsets(call.type, extents, [whole, dimension, compute](const Subscripts &others, Body &body) {
        const auto along = [&](const Element &function) -> Element {
          if (!function) return nullptr;
          return [&](const Subscripts &offset, Body &inner) {
            Subscripts all = others;
            all.insert(all.begin() + dimension, offset[0]);
            return function(all, inner);
          };
        };
        return compute(
            {{whole.extents[dimension]}, along(whole.element), along(whole.mask), whole.sought, whole.back},
            body);
      });
  result.costly = true;
  return result;
}

} // namespace f90cuda::regions
