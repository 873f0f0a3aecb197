// The reduction intrinsics, as the loops that a person would write. The loop analyses then find the
// reductions again, so that both spellings share one mechanism.
#include "transform/lowering.h"

#include <limits>

namespace f90cuda::transform {

using namespace ir;

/// What one result is made from.
struct Lowering::Reduced {
  std::vector<ExprPtr> extents;
  std::function<ExprPtr(const Subscripts &, Body &)> element;
  Mask mask;
  ExprPtr sought; ///< Of FINDLOC.
  bool back = false;
  bool isWhole = false; ///< All of an array, and not one line along DIM.
};

namespace {

/// Where a reduction has its optional arguments.
struct Signature {
  int dim = -1;
  int mask = -1;
  int back = -1;
};

const std::map<std::string, Signature> signatures = {
    {"sum", {1, 2}},       {"product", {1, 2}},   {"maxval", {1, 2}},     {"minval", {1, 2}},
    {"iall", {1, 2}},      {"iany", {1, 2}},      {"iparity", {1, 2}},    {"count", {1}},
    {"any", {1}},          {"all", {1}},          {"parity", {1}},        {"norm2", {1}},
    {"maxloc", {1, 2, 4}}, {"minloc", {1, 2, 4}}, {"findloc", {2, 3, 5}}, {"dot_product", {}}};

ExprPtr real(double value, Type type) { return makeExpr({.op = Op::Constant, .type = type, .value = value}); }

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

} // namespace

bool isReduction(const Expr &expr) { return expr.op == Op::Intrinsic && signatures.contains(expr.name); }

void Lowering::visitReduced(const Reduced &over, Body &out,
                            const std::function<void(const ExprPtr &, const Subscripts &, Body &)> &visit) {
  forEachElement(over.extents, false, out, [&](const Subscripts &offsets, Body &outer) {
    if (over.mask) outer.push_back(conditional(location_, over.mask(offsets, outer), {}));
    Body &body = over.mask ? outer.back().body : outer;
    visit(over.element(offsets, body), offsets, body);
  });
}

ExprPtr Lowering::extremeValue(const Expr &call, const Reduced &over, Body &out) {
  constexpr Type rankType{Category::Integer, 4};
  const bool largest = call.name == "maxval";
  ExprPtr best = saved(worst(call.type, largest, false), call.name, out);
  // 0 while nothing has been seen, 1 while only NaNs have.
  const ExprPtr seen = call.type.isInteger() ? nullptr : saved(integer(0, rankType), "seen", out);
  visitReduced(over, out, [&](const ExprPtr &element, const Subscripts &, Body &body) {
    const ExprPtr x = saved(element, "x", body);
    body.push_back(conditional(location_, binary(largest ? Op::Greater : Op::Less, x, best), {set(best, x)}));
    if (seen)
      body.push_back(
          set(seen, maximum(seen, select(isNumber(x), integer(2, rankType), integer(1, rankType)))));
  });
  if (!seen) return best;
  const ExprPtr none = select(binary(Op::Equal, seen, integer(0)), worst(call.type, largest, true),
                              real(std::numeric_limits<double>::quiet_NaN(), call.type));
  return saved(select(binary(Op::Equal, seen, integer(2)), best, none), call.name, out);
}

/// Counted from 0 in array element order, or -1.
ExprPtr Lowering::position(const Expr &call, const Reduced &over, Body &out) {
  const ExprPtr size = sizeOf({.extents = over.extents});
  const ExprPtr none = integer(-1);
  if (over.sought) {
    const ExprPtr found = saved(over.back ? none : size, "found", out);
    if (over.isWhole && !over.back) draft_.searches.insert(found->variable);
    visitReduced(over, out, [&](const ExprPtr &x, const Subscripts &offsets, Body &body) {
      const Type wider = commonType(x->type, over.sought->type);
      const ExprPtr matches = binary(wider.category == Category::Logical ? Op::Equivalent : Op::Equal,
                                     convert(x, wider), convert(over.sought, wider));
      body.push_back(
          conditional(location_, matches,
                      {set(found, (over.back ? maximum : minimum)(found, ravel(offsets, over.extents)))}));
    });
    return saved(select(binary(Op::Equal, found, size), none, found), "position", out);
  }
  const bool largest = call.name == "maxloc";
  const ExprPtr best = saved(worst(call.args[0]->type, largest, false), "best", out);
  const ExprPtr winner = saved(none, "winner", out);
  // If nothing beats the start: the first number, or else the first NaN, which is put after all numbers.
  const ExprPtr first = saved(size + size, "first", out);
  visitReduced(over, out, [&](const ExprPtr &element, const Subscripts &offsets, Body &body) {
    const ExprPtr x = saved(element, "x", body);
    const ExprPtr here = ravel(offsets, over.extents);
    const Op beats =
        largest ? (over.back ? Op::GreaterEqual : Op::Greater) : (over.back ? Op::LessEqual : Op::Less);
    body.push_back(conditional(location_, binary(beats, x, best), {set(best, x), set(winner, here)}));
    body.push_back(set(first, minimum(first, select(isNumber(x), here, here + size))));
  });
  const ExprPtr fallback = select(binary(Op::Less, first, size), first,
                                  select(binary(Op::Less, first, size + size), first - size, none));
  return saved(select(binary(Op::GreaterEqual, winner, integer(0)), winner, fallback), "position", out);
}

/// A second sum is scaled down, for when the first overflows. Tiny squares underflow, as gfortran's do.
ExprPtr Lowering::norm(const Expr &call, const Reduced &over, Body &out) {
  constexpr Type wide{Category::Real, 8};
  if (draft_.options.strictFp)
    throw Refusal("NORM2 may round differently in a kernel, and --strict-fp is on");
  const ExprPtr zero = real(0, wide);
  const ExprPtr squares = saved(zero, "squares", out);
  const auto root = [&](const ExprPtr &sum) { return intrinsic("sqrt", wide, {sum}); };
  const auto add = [&](const ExprPtr &sum, const ExprPtr &x) { return set(sum, sum + x * x); };
  if (call.type.kind == 4) {
    visitReduced(over, out, [&](const ExprPtr &x, const Subscripts &, Body &body) {
      body.push_back(add(squares, saved(convert(x, wide), "x", body)));
    });
    return saved(convert(root(squares), call.type), "norm", out);
  }
  const ExprPtr huge = saved(zero, "hugeSquares", out);
  visitReduced(over, out, [&](const ExprPtr &element, const Subscripts &, Body &body) {
    const ExprPtr x = saved(intrinsic("abs", wide, {element}), "x", body);
    body.push_back(add(squares, x));
    // The addend is too small to show where this sum is used, and keeps it from slow subnormal numbers.
    body.push_back(add(huge, saved((x + real(0x1p300, wide)) * real(0x1p-600, wide), "scaled", body)));
  });
  return saved(select(binary(Op::Greater, squares, real(0x1p1000, wide)), root(huge) * real(0x1p600, wide),
                      root(squares)),
               "norm", out);
}

ExprPtr Lowering::reduce(const Expr &call, const Reduced &over, Body &out) {
  const std::string &name = call.name;
  if (name == "maxval" || name == "minval") return extremeValue(call, over, out);
  if (name == "norm2") return norm(call, over, out);
  const Type type = call.type;
  const bool isLogical = type.category == Category::Logical;
  const int start = name == "iall" ? -1 : name == "product" || name == "all" ? 1 : 0;
  ExprPtr total = saved(number(start, type), name, out);
  if (over.isWhole && (name == "any" || name == "all")) draft_.searches.insert(total->variable);
  visitReduced(over, out, [&](const ExprPtr &x, const Subscripts &, Body &body) {
    static const std::map<std::string, Op> operators = {
        {"product", Op::Multiply}, {"all", Op::And}, {"parity", Op::NotEquivalent}};
    static const std::map<std::string, std::string> functions = {
        {"iall", "iand"}, {"iany", "ior"}, {"iparity", "ieor"}};
    const ExprPtr term = name == "count" ? select(x, number(1, type), number(0, type)) : convert(x, type);
    const Op op = operators.contains(name) ? operators.at(name) : isLogical ? Op::Or : Op::Add;
    body.push_back(set(total, functions.contains(name)
                                  ? intrinsic(functions.at(name), type, {total, term})
                                  : makeExpr({.op = op, .type = type, .args = {total, term}})));
  });
  return total;
}

Value Lowering::reduction(const Expr &call, Body &out) {
  const Signature &signature = signatures.at(call.name);
  const auto given = [&](int position) {
    return position >= 0 && position < std::ssize(call.args) ? call.args[position] : nullptr;
  };
  if (!isKernelType(call.type) || !isKernelType(call.args[0]->type))
    throw Refusal("kernels cannot reduce this type");
  const Value array = value(call.args[0], out);
  Reduced whole{.extents = array.extents, .element = [this, array](const Subscripts &offsets, Body &body) {
                  return readAt(array, offsets, body);
                }};
  whole.isWhole = true;
  if (call.name == "dot_product")
    whole.element = [this, array, other = value(call.args[1], out),
                     type = call.type](const Subscripts &offsets, Body &body) {
      ExprPtr left = convert(readAt(array, offsets, body), type);
      if (array.type.category == Category::Complex) left = intrinsic("conjg", type, {left});
      return binary(type.category == Category::Logical ? Op::And : Op::Multiply, left,
                    convert(readAt(other, offsets, body), type));
    };
  if (const ExprPtr mask = optionalArgument(call, signature.mask, out))
    whole.mask = [this, flags = operand(mask, true, out)](const Subscripts &offsets, Body &body) {
      return readAt(flags, offsets, body);
    };
  if (const ExprPtr back = given(signature.back)) {
    if (!constantOf(back)) throw Refusal("a BACK argument is not a constant");
    whole.back = constantOf(back) != 0;
  }
  if (call.name == "findloc") whole.sought = read(operand(call.args[1], true, out), {}, out);

  const bool locates = call.name.ends_with("loc");
  const auto compute = [this, call, locates](const Reduced &over, Body &body) {
    return locates ? convert(position(call, over, body) + integer(1), call.type) : reduce(call, over, body);
  };
  const int dimension = dimensionOf(given(signature.dim), -1);
  if (dimension < 0 && locates) {
    const ExprPtr found = position(call, whole, out);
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
        const auto along = [&](const Mask &function) -> Mask {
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

} // namespace f90cuda::transform
