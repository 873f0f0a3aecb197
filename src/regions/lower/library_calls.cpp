#include "regions/lower/library_calls.h"

#include "analysis/thresholds.h"
#include "facts/inlined_matmul.h"
#include "loops/magnitudes.h"
#include "regions/lower/assignments.h"
#include "regions/lower/elements.h"
#include "regions/lower/expressions.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

/// Makes the last statement the loops that stand for `routine`.
void handToLibrary(const Lowering &state, Routine routine, Body &out) {
  LibraryCall call{std::move(routine)};
  call.loops.push_back(std::move(out.back()));
  out.back() = {{std::move(call)}, state.emit.location};
}

/// A vector is one row if `isRow`, and otherwise one column.
Matrix matrixOf(Lowering &state, const Value &value, bool isRow, Body &out) {
  const auto at = [&](int row, int column) {
    const Subscripts both{integer(row), integer(column)};
    return readAt(state, value, value.rank() == 2 ? both : Subscripts{both[isRow ? 1 : 0]}, out);
  };
  std::vector<ExprPtr> extents = value.extents;
  if (value.rank() == 1) extents.insert(isRow ? extents.begin() : extents.end(), integer(1));
  return {extents[0], extents[1], at(0, 0), at(1, 0), at(0, 1)};
}

/// Whether gfortran's build may add the terms in another order, and so overflow where loops do not.
bool mayBeReordered(Lowering &state, const Expr &call, const Value &a, const Value &b) {
  constexpr std::int64_t fewestLanes = 4;
  if (constantOf(b.extents[0]).value_or(fewestLanes) < fewestLanes) return false;
  const auto isSmall = [](const ExprPtr &extent) {
    return constantOf(extent).value_or(INT64_MAX) <= facts::largestInlinedExtent;
  };
  if (b.rank() == 2 && !(std::ranges::all_of(a.extents, isSmall) && std::ranges::all_of(b.extents, isSmall)))
    return true;
  const ir::Procedure *callee = state.scopes.frame().procedure;
  return !facts::isInlinedMatmul(call, callee ? *callee : state.source.procedure);
}

struct Factors {
  Value a;
  Value b;
  Type type;
  bool isWatched = false; ///< A sum that could overflow in some order abandons the region.
};

/// One element of the product.
ExprPtr sumOfTerms(Lowering &state, const Factors &factors, const Subscripts &offsets, Body &out) {
  const Value &a = factors.a, &b = factors.b;
  const Type type = factors.type;
  const bool isLogical = type.category == Category::Logical;
  ExprPtr sum = state.emit.saved(number(0, type), "product", out);
  const ExprPtr bound =
      factors.isWatched ? state.emit.saved(number(0, partType(type)), "productAtMost", out) : nullptr;
  forEachElement(state, {b.extents[0]}, false, out, [&](const Subscripts &k, Body &body) {
    const ExprPtr left = readAt(state, a, a.rank() == 2 ? Subscripts{offsets[0], k[0]} : k, body);
    const ExprPtr right = readAt(state, b, b.rank() == 2 ? Subscripts{k[0], offsets.back()} : k, body);
    const ExprPtr term =
        binary(isLogical ? Op::And : Op::Multiply, convert(left, type), convert(right, type));
    body.push_back(state.emit.set(sum, binary(isLogical ? Op::Or : Op::Add, sum, term)));
    if (bound) body.push_back(state.emit.set(bound, bound + sizeIn(bound->type, term)));
  });
  const bool hasManyTerms = constantOf(b.extents[0]).value_or(INT64_MAX) >= analysis::manyMatmulTerms;
  out.back().get<Do>().addsMatmulTerms = bound || (hasManyTerms && !isLogical);
  if (bound)
    out.push_back(state.emit.when(logicalNot(isFinite(bound)),
                                  {Stmt{{Abandon{.onlyWatches = true}}, state.emit.location}}));
  return sum;
}

} // namespace

Value lowerMatmul(Lowering &state, const Expr &call, Body &out) {
  const bool isLogical = call.type.category == Category::Logical;
  if (!isKernelType(call.type) || (call.type.isFloating() && state.region.strictFp))
    throw Refusal(RefusalCode::UnsupportedIntrinsic, "this MATMUL cannot be matched in a kernel");
  Value a = lowerValue(state, call.args[0], out);
  Value b = lowerValue(state, call.args[1], out);
  const bool isSmall = constantOf(sizeOf(a) * sizeOf(b)).value_or(INT64_MAX) <
                       analysis::fewIterations * analysis::fewIterations;
  // The library's rows can watch for overflow while threads share their sums.
  const bool hasLongRealSums =
      call.type.isFloating() && constantOf(b.extents[0]).value_or(INT64_MAX) >= analysis::fewIterations;
  const bool byLibrary = !state.emit.isInLoop() && (call.rank == 2 || hasLongRealSums) && !isSmall &&
                         !isLogical && call.type.kind >= 4;
  // A table of constants is not in the device's memory.
  const auto isInPlace = [&](const Value &factor) {
    Body ignored;
    return factor.strided && factor.type == call.type &&
           rootOf(factor.at(factor.lowers, ignored))->storage != Storage::Constant;
  };
  for (Value *factor : {&a, &b})
    if (factor->costly || (byLibrary && !isInPlace(*factor))) {
      factor->type = call.type;
      *factor = materialized(state, *factor, out);
    }
  std::vector<ExprPtr> extents;
  if (a.rank() == 2) extents.push_back(a.extents[0]);
  if (b.rank() == 2) extents.push_back(b.extents[1]);
  const bool isWatched = call.type.isFloating() && !byLibrary && mayBeReordered(state, call, a, b);
  Value product = fromOffsets(
      call.type, extents,
      [&state, factors = Factors{a, b, call.type, isWatched}](const Subscripts &offsets, Body &body) {
        return sumOfTerms(state, factors, offsets, body);
      });
  product.costly = true;
  if (!byLibrary) return product;

  Value c = materialized(state, product, out);
  const bool hasOneRow = a.rank() == 1;
  handToLibrary(state,
                {Matmul{matrixOf(state, c, hasOneRow, out), matrixOf(state, a, true, out),
                        matrixOf(state, b, false, out)}},
                out);
  return c;
}

void lowerRandomNumber(Lowering &state, const ExprPtr &harvest, Body &out) {
  const Value target = lowerValue(state, harvest, out);
  if (!isKernelType(target.type))
    throw Refusal(RefusalCode::UnsupportedType, "kernels have no such kind of REAL");
  const Value draw = fromScalar(intrinsic(Intrinsic::RandomDraw, target.type, {}));
  Body ignored;
  const HostData *data = state.region.host.find(rootOf(readElement(state, target, target.lowers, ignored)));
  const bool byLibrary = !state.emit.isInLoop() && target.rank() > 0;
  const bool inPlace = !byLibrary || (target.whole && data && data->contiguous);
  const Value filled = inPlace ? target : temporary(state, "drawn", target.type, target.extents, out);
  forEachElement(state, filled.extents, false, out, [&](const Subscripts &offsets, Body &body) {
    copyElement(state, filled, draw, offsets, body);
  });
  if (byLibrary)
    handToLibrary(state, {RandomFill{readElement(state, filled, filled.lowers, out), sizeOf(filled)}}, out);
  if (!inPlace) storeAll(state, target, filled, nullptr, out);
}

} // namespace f90cuda::regions
