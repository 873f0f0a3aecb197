// Intrinsic functions, other than reductions. Those that rearrange an array only change how it is
// subscripted.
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

ExprPtr argument(const Expr &call, std::size_t position) {
  return position < call.args.size() ? call.args[position] : nullptr;
}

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
  const int only = call.name == "shape" ? -1 : dimensionOf(argument(call, 1), -1);
  if (call.name == "size" && only < 0) return fromScalar(convert(sizeOf(array), call.type));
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
  return only >= 0 ? fromScalar(convert(answers[0], call.type)) : listOf(call.type, answers);
}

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

Value Lowering::shifted(const Expr &call, Body &out) {
  const bool circular = call.name == "cshift";
  const Value source = value(call.args[0], out);
  Value shift = operand(call.args[1], true, out);
  const int dimension = dimensionOf(argument(call, circular ? 2 : 3), 0);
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
