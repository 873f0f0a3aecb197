#include "regions/lower/intrinsics.h"

#include "regions/lower/elements.h"
#include "regions/lower/expressions.h"
#include "regions/lower/library_calls.h"
#include "regions/lower/rearranging.h"
#include "regions/lower/reductions.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

Value existence(Lowering &state, const Expr &call, Body &out) {
  const ExprPtr &arg = call.args[0];
  if (argument(call, 1))
    throw Refusal(RefusalCode::UnsupportedIntrinsic, "it compares the targets of pointers");
  const LocalTarget *target = state.scopes.targetOf(arg->variable);
  if (state.scopes.isAbsent(arg) || (target && target->isUnallocated && target->depth == state.scopes.depth))
    return fromScalar(logical(false));
  const Value object = lowerValue(state, arg, out);
  if (calls(call, Intrinsic::Present) && object.origin && arg->variable->isIndirect()) {
    if (!object.origin->variable->optional) return fromScalar(logical(true));
    throw Refusal(RefusalCode::UnsupportedIntrinsic,
                  "'" + arg->variable->name + "' is both optional and allocatable, or a pointer");
  }
  return fromScalar(exists(state, object));
}

Value shapeInquiry(Lowering &state, const Expr &call, Body &out) {
  const Value array = lowerValue(state, call.args[0], out);
  const ExprPtr given = calls(call, Intrinsic::Shape) ? nullptr : optionalArgument(state, call, 1, out);
  const ExprPtr dim = given ? lowerScalar(state, given, out) : nullptr;
  const int only = static_cast<int>(constantOf(dim).value_or(0)) - 1;
  if (calls(call, Intrinsic::Size) && !dim) return fromScalar(convert(sizeOf(array), call.type));
  std::vector<ExprPtr> answers;
  for (int dimension = 0; dimension < array.rank(); ++dimension) {
    if (only >= 0 && dimension != only) continue;
    const ExprPtr &extent =
        calls(call, Intrinsic::Lbound) ? array.extents[dimension] : known(array.extents[dimension]);
    ExprPtr lower = convert(array.lowers[dimension], indexType);
    // The host reports the bounds of an empty array as Fortran does already.
    const bool isReported = lower->variable && state.region.host.findInquiry(lower->variable) && array.whole;
    if (extent && !isReported && constantOf(lower) != 1)
      lower = select(binary(Op::Greater, extent, integer(0)), lower, integer(1));
    answers.push_back(calls(call, Intrinsic::Lbound)   ? lower
                      : calls(call, Intrinsic::Ubound) ? lower + extent - integer(1)
                                                       : extent);
  }
  if (answers.empty()) throw Refusal(RefusalCode::UnknownShape, "it asks for the shape of a scalar");
  const Value list = listOf(call.type, answers);
  return dim ? fromScalar(list.at({dim}, out)) : list;
}

/// MERGE of an argument that an inlined call has left out, under a test of its presence.
std::optional<Value> mergeWithAbsent(Lowering &state, const ExprPtr &expr, Body &out) {
  const std::vector<ExprPtr> &args = expr->args;
  if (args[2]->rank > 0 || (!state.scopes.isAbsent(args[0]) && !state.scopes.isAbsent(args[1])))
    return std::nullopt;
  const auto choice = constantOf(lowerScalar(state, args[2], out));
  const ExprPtr &chosen = args[choice == 0 ? 1 : 0];
  if (!choice || chosen->rank != expr->rank) return std::nullopt;
  return lowerElementwise(
      state, makeExpr({.op = Op::Parentheses, .type = expr->type, .rank = expr->rank, .args = {chosen}}),
      out);
}

/// Some have forms that are not.
bool isElemental(const Expr &call) {
  if (calls(call, Intrinsic::Transfer)) return call.rank == 0 && call.args[0]->rank == 0;
  return !calls(call, Intrinsic::BesselJn, Intrinsic::BesselYn) || !argument(call, 2);
}

} // namespace

Value lowerIntrinsic(Lowering &state, const ExprPtr &expr, Body &out) {
  const Scoped notBinding(state.isBinding, false);
  if (calls(*expr, Intrinsic::Merge))
    if (std::optional<Value> chosen = mergeWithAbsent(state, expr, out)) return *chosen;
  switch (infoOf(*expr).family) {
  case IntrinsicFamily::Exact:
  case IntrinsicFamily::Rounded:
    if (isElemental(*expr)) return lowerElementwise(state, expr, out);
    if (calls(*expr, Intrinsic::Transfer) && expr->rank == 1 && expr->args[0]->rank > 0)
      return lowerTransfer(state, *expr, out);
    break;
  case IntrinsicFamily::Existence: return existence(state, *expr, out);
  case IntrinsicFamily::ShapeInquiry: return shapeInquiry(state, *expr, out);
  case IntrinsicFamily::Rearranging: return lowerRearranging(state, *expr, out);
  case IntrinsicFamily::Shifting: return lowerShift(state, *expr, out);
  case IntrinsicFamily::Packing: return lowerPacking(state, *expr, out);
  case IntrinsicFamily::MatrixProduct: return lowerMatmul(state, *expr, out);
  case IntrinsicFamily::Reduction: return lowerReduction(state, *expr, out);
  case IntrinsicFamily::HostOnly:
  case IntrinsicFamily::LoweredOnly:
  case IntrinsicFamily::SpeculationCheck: break;
  }
  throw Refusal(RefusalCode::UnsupportedIntrinsic, "kernels do not have the intrinsic '" + expr->name + "'");
}

ExprPtr elementalIntrinsic(const Lowering &state, const Expr &call, std::vector<ExprPtr> args) {
  using enum Intrinsic;
  const ir::IntrinsicInfo &info = infoOf(call);
  const Intrinsic id = info.id;
  if (id == Transfer && args[0]->type.bytes() != call.type.bytes())
    throw Refusal(RefusalCode::UnsupportedIntrinsic, "a TRANSFER changes the size");
  if (info.takesKind) args.resize(1);
  std::erase(args, nullptr);
  const bool isComplex = args[0]->type.category == Category::Complex;
  const bool rounds = info.family == IntrinsicFamily::Rounded || (isComplex && (id == Abs || id == Sqrt));
  if (rounds && state.region.strictFp)
    throw Refusal(RefusalCode::StrictFp,
                  "'" + call.name + "' may round differently in a kernel, and --strict-fp is on");
  if (id == Merge) return select(args[2], args[0], args[1]);
  if (id == Max || id == Min) {
    // gfortran's optimiser puts a constant last, where it wins against a NaN.
    if (args[0]->op == Op::Constant) std::swap(args[0], args[1]);
    ExprPtr result = convert(args[0], call.type);
    for (std::size_t arg = 1; arg < args.size(); ++arg)
      result = intrinsic(id, call.type, {result, convert(args[arg], call.type)});
    return result;
  }
  if (id == Aint || id == Anint || id == Real) {
    const Type own{Category::Real, args[0]->type.kind};
    return convert(id == Real && !isComplex ? args[0] : intrinsic(id, own, args), call.type);
  }
  if (info.hasOneType || id == Cmplx)
    for (ExprPtr &arg : args)
      arg = convert(arg, id == Cmplx ? Type{Category::Real, call.type.kind} : call.type);
  const Intrinsic spelling = id == Atan && args.size() == 2 ? Atan2 : id;
  return intrinsic(spelling, call.type, std::move(args));
}

ExprPtr argument(const Expr &call, int position) {
  return position >= 0 && position < std::ssize(call.args) ? call.args[position] : nullptr;
}

ExprPtr optionalArgument(Lowering &state, const Expr &call, int position, Body &out) {
  ExprPtr arg = argument(call, position);
  if (!arg || state.scopes.isAbsent(arg)) return nullptr;
  if (arg->variable && (arg->variable->optional || arg->variable->isIndirect()))
    if (const ExprPtr isThere = exists(state, lowerValue(state, arg, out)); constantOf(isThere) != 1)
      out.push_back(state.emit.abandonIf(logicalNot(isThere)));
  return arg;
}

int dimensionOf(const ExprPtr &dim, int otherwise) {
  if (!dim) return otherwise;
  if (const auto given = constantOf(dim)) return static_cast<int>(*given) - 1;
  throw Refusal(RefusalCode::UnknownShape, "a DIM argument is not a constant");
}

} // namespace f90cuda::regions
