// Elemental intrinsics, inquiries, MATMUL and RANDOM_NUMBER.
#include "analysis/cost.h"
#include "transform/lowering.h"

#include <algorithm>
#include <iterator>
#include <sstream>

namespace f90cuda::transform {

using namespace ir;

namespace {

using Names = std::set<std::string>;

Names namesIn(const char *text) {
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

/// The runtime's math.h gives these the same bits as gfortran on every target, if their arguments are not
/// complex.
const Names exactFunctions = namesIn(
    "abs aimag real conjg cmplx sqrt mod modulo sign dim dprod aint anint max min merge isnan ieee_is_nan "
    "ieee_is_finite exponent fraction scale set_exponent nearest spacing rrspacing iand ior ieor not ishft "
    "ishftc "
    "shiftl shiftr shifta dshiftl dshiftr ibits ibset ibclr btest merge_bits popcnt poppar leadz trailz bge "
    "bgt ble "
    "blt nint floor ceiling maskl maskr transfer");
const Names roundedFunctions =
    namesIn("exp log log10 sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh erf erfc "
            "erfc_scaled gamma "
            "log_gamma hypot bessel_j0 bessel_j1 bessel_y0 bessel_y1 bessel_jn bessel_yn");
const Names withKindArgument = namesIn("aint anint nint floor ceiling maskl maskr real transfer");

} // namespace

ExprPtr argument(const Expr &call, std::size_t position) {
  return position < call.args.size() ? call.args[position] : nullptr;
}

int Lowering::dimensionOf(const ExprPtr &dim, int otherwise) {
  if (!dim) return otherwise;
  if (const auto known = constantOf(dim)) return static_cast<int>(*known) - 1;
  throw Refusal("a DIM argument is not a constant");
}

Value Lowering::listOf(Type type, const std::vector<ExprPtr> &items) {
  return fromOffsets(type, {integer(std::ssize(items))}, [items, type](const Subscripts &offsets, Body &) {
    ExprPtr chosen = convert(items.back(), type);
    for (std::int64_t item = std::ssize(items) - 1; item-- > 0;)
      chosen = select(binary(Op::Equal, offsets[0], integer(item)), convert(items[item], type), chosen);
    return chosen;
  });
}

ExprPtr Lowering::elementalIntrinsic(const Expr &call, std::vector<ExprPtr> args) const {
  const std::string &name = call.name;
  if (name == "transfer" && args[0]->type.bytes() != call.type.bytes())
    throw Refusal("a TRANSFER changes the size");
  if (withKindArgument.contains(name)) args.resize(1);
  std::erase(args, nullptr);
  const bool rounds = roundedFunctions.contains(name) ||
                      (args[0]->type.category == Category::Complex && (name == "abs" || name == "sqrt"));
  if (rounds && draft_.options.strictFp)
    throw Refusal("'" + name + "' may round differently in a kernel, and --strict-fp is on");
  if (name == "merge") return select(args[2], args[0], args[1]);
  if (name == "max" || name == "min") {
    // gfortran's optimiser puts a constant last, where it wins against a NaN.
    if (args[0]->op == Op::Constant) std::swap(args[0], args[1]);
    ExprPtr result = convert(args[0], call.type);
    for (std::size_t arg = 1; arg < args.size(); ++arg)
      result = intrinsic(name, call.type, {result, convert(args[arg], call.type)});
    return result;
  }
  if (name == "aint" || name == "anint" || name == "real") {
    const Type own{Category::Real, args[0]->type.kind};
    const bool isIdentity = name == "real" && args[0]->type.category != Category::Complex;
    return convert(isIdentity ? args[0] : intrinsic(name, own, args), call.type);
  }
  static const Names ofOneType = namesIn("mod modulo sign dim iand ior ieor atan2 hypot");
  for (ExprPtr &arg : args)
    if (ofOneType.contains(name) || name == "cmplx")
      arg = convert(arg, name == "cmplx" ? Type{Category::Real, call.type.kind} : call.type);
  const std::string spelling = name == "atan" && args.size() == 2 ? "atan2" : name;
  return intrinsic(spelling, call.type, std::move(args));
}

Value Lowering::existence(const Expr &call, Body &out) {
  const ExprPtr &arg = call.args[0];
  if (argument(call, 1)) throw Refusal("it compares the targets of pointers");
  const auto held = held_.find(arg->variable);
  if (isAbsent(arg) || (held != held_.end() && held->second.isUnallocated && held->second.depth == depth_))
    return fromScalar(logical(false));
  const Value object = value(arg, out);
  if (call.name == "present" && object.origin && arg->variable->isIndirect()) {
    if (!object.origin->variable->optional) return fromScalar(logical(true));
    throw Refusal("'" + arg->variable->name + "' is both optional and allocatable, or a pointer");
  }
  return fromScalar(exists(object));
}

/// Null if it is absent. One that may be absent at run time is left to the original code when it is.
ExprPtr Lowering::optionalArgument(const Expr &call, int position, Body &out) {
  ExprPtr arg = position >= 0 ? argument(call, position) : nullptr;
  if (!arg || isAbsent(arg)) return nullptr;
  if (arg->variable && (arg->variable->optional || arg->variable->isIndirect()))
    if (const ExprPtr isThere = exists(value(arg, out)); constantOf(isThere) != 1)
      out.push_back(conditional(location_, logicalNot(isThere), {abandon("")}));
  return arg;
}

Value Lowering::shapeInquiry(const Expr &call, Body &out) {
  const Value array = value(call.args[0], out);
  const ExprPtr given = call.name == "shape" ? nullptr : optionalArgument(call, 1, out);
  const ExprPtr dim = given ? scalar(given, out) : nullptr;
  const int only = static_cast<int>(constantOf(dim).value_or(0)) - 1;
  if (call.name == "size" && !dim) return fromScalar(convert(sizeOf(array), call.type));
  std::vector<ExprPtr> answers;
  for (int dimension = 0; dimension < array.rank(); ++dimension) {
    if (only >= 0 && dimension != only) continue;
    const ExprPtr &extent = array.extents[dimension];
    if (!extent && call.name != "lbound") throw Refusal("the size of an assumed-size array is not known");
    ExprPtr lower = convert(array.lowers[dimension], indexType);
    // The host reports the bounds of an empty array as Fortran does already.
    const bool isReported = lower->variable &&
                            std::ranges::count(draft_.facts, lower->variable, &HostFact::variable) != 0 &&
                            array.whole;
    if (extent && !isReported && constantOf(lower) != 1)
      lower = select(binary(Op::Greater, extent, integer(0)), lower, integer(1));
    answers.push_back(call.name == "lbound"   ? lower
                      : call.name == "ubound" ? lower + extent - integer(1)
                                              : extent);
  }
  if (answers.empty()) throw Refusal("it asks for the shape of a scalar");
  const Value list = listOf(call.type, answers);
  return dim ? fromScalar(list.at({dim}, out)) : list;
}

Value Lowering::matrixProduct(const Expr &call, Body &out) {
  const bool isLogical = call.type.category == Category::Logical;
  if (!isKernelType(call.type) || (call.type.isFloating() && draft_.options.strictFp))
    throw Refusal("this MATMUL cannot be matched in a kernel");
  Value a = value(call.args[0], out);
  Value b = value(call.args[1], out);
  const bool isSmall = constantOf(sizeOf(a) * sizeOf(b)).value_or(INT64_MAX) <
                       analysis::fewIterations * analysis::fewIterations;
  const bool byLibrary = loops_.empty() && call.rank == 2 && !isSmall && !isLogical && call.type.kind >= 4;
  // A table of constants is not in the device's memory.
  const auto isInPlace = [&](const Value &factor) {
    Body ignored;
    return factor.strided && factor.type == call.type &&
           rootOf(factor.at(factor.lowers, ignored))->storage != Storage::Constant;
  };
  for (Value *factor : {&a, &b})
    if (factor->costly || (byLibrary && !isInPlace(*factor))) {
      factor->type = call.type;
      *factor = materialized(*factor, out);
    }
  std::vector<ExprPtr> extents;
  if (a.rank() == 2) extents.push_back(a.extents[0]);
  if (b.rank() == 2) extents.push_back(b.extents[1]);
  Value product = fromOffsets(
      call.type, extents, [this, a, b, isLogical, type = call.type](const Subscripts &offsets, Body &body) {
        ExprPtr sum = saved(number(0, type), "product", body);
        forEachElement({b.extents[0]}, false, body, [&](const Subscripts &k, Body &inner) {
          const ExprPtr left = readAt(a, a.rank() == 2 ? Subscripts{offsets[0], k[0]} : k, inner);
          const ExprPtr right = readAt(b, b.rank() == 2 ? Subscripts{k[0], offsets.back()} : k, inner);
          inner.push_back(set(sum, binary(isLogical ? Op::Or : Op::Add, sum,
                                          binary(isLogical ? Op::And : Op::Multiply, convert(left, type),
                                                 convert(right, type)))));
        });
        return sum;
      });
  product.costly = true;
  if (!byLibrary) return product;

  Value c = materialized(product, out);
  // A Block with a value is a library routine's work. Its body says what that reads and writes.
  std::vector<ExprPtr> args;
  for (const Value *matrix : {&c, &a, &b}) {
    args.insert(args.end(), matrix->extents.begin(), matrix->extents.end());
    for (const auto &[i, j] : {std::pair(0, 0), {1, 0}, {0, 1}})
      args.push_back(readAt(*matrix, {integer(i), integer(j)}, out));
  }
  out.back() = {.kind = Kind::Block,
                .location = location_,
                .value = intrinsic("matmul", call.type, args),
                .body = {out.back()}};
  return c;
}

void Lowering::randomNumber(const ExprPtr &harvest, Body &out) {
  const Value target = value(harvest, out);
  if (!isKernelType(target.type)) throw Refusal("kernels have no such kind of REAL");
  const Value draw = fromScalar(intrinsic(analysis::randomDraw, target.type, {}));
  Body ignored;
  const HostData *data = draft_.hostData(rootOf(read(target, target.lowers, ignored)));
  const bool byLibrary = loops_.empty() && target.rank() > 0;
  const bool inPlace = !byLibrary || (target.whole && data && data->contiguous);
  const Value filled = inPlace ? target : temporary("drawn", target.type, target.extents, out);
  forEachElement(filled.extents, false, out,
                 [&](const Subscripts &offsets, Body &body) { copyElement(filled, draw, offsets, body); });
  if (byLibrary) {
    const ExprPtr fill =
        intrinsic("random_fill", target.type, {read(filled, filled.lowers, out), sizeOf(filled)});
    out.back() = {.kind = Kind::Block, .location = location_, .value = fill, .body = {out.back()}};
  }
  if (!inPlace) store(target, filled, nullptr, out);
}

Value Lowering::intrinsicValue(const ExprPtr &expr, Body &out) {
  const std::string &name = expr->name;
  const Scoped notBinding(binding_, false);
  if (name == "present" || name == "allocated" || name == "associated") return existence(*expr, out);
  if (name == "size" || name == "lbound" || name == "ubound" || name == "shape")
    return shapeInquiry(*expr, out);
  if (name == "merge" && expr->args[2]->rank == 0 && (isAbsent(expr->args[0]) || isAbsent(expr->args[1]))) {
    const auto choice = constantOf(scalar(expr->args[2], out));
    const ExprPtr &chosen = expr->args[choice == 0 ? 1 : 0];
    if (choice && chosen->rank == expr->rank)
      return elementwise(
          makeExpr({.op = Op::Parentheses, .type = expr->type, .rank = expr->rank, .args = {chosen}}), out);
  }
  if (name == "transpose" || name == "spread" || name == "reshape") return rearranged(*expr, out);
  if (name == "cshift" || name == "eoshift") return shifted(*expr, out);
  if (name == "pack" || name == "unpack") return packed(*expr, out);
  if (name == "matmul") return matrixProduct(*expr, out);
  if (isReduction(*expr)) return reduction(*expr, out);
  const bool isElemental = name == "transfer" ? expr->rank == 0 && expr->args[0]->rank == 0
                                              : !name.starts_with("bessel_") || !argument(*expr, 2);
  if (!isElemental || (!exactFunctions.contains(name) && !roundedFunctions.contains(name)))
    throw Refusal("kernels do not have the intrinsic '" + name + "'");
  return elementwise(expr, out);
}

} // namespace f90cuda::transform
