#include "regions/lower/arguments.h"

#include "analysis/polynomial.h"
#include "regions/lower/designators.h"
#include "regions/lower/elements.h"
#include "regions/lower/expressions.h"
#include "regions/lower/locals.h"
#include "regions/lower/texts.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

ExprPtr productOf(std::span<const ExprPtr> extents) {
  ExprPtr product = integer(1);
  for (const ExprPtr &extent : extents) product = product && extent ? product * extent : nullptr;
  return product;
}

/// How many of an array's first dimensions seem to hold a dummy with these extents.
std::size_t dimensionsSpanned(const std::vector<ExprPtr> &array, const std::vector<ExprPtr> &dummy) {
  const ExprPtr size = productOf(dummy);
  const auto isAlike = [&](const ExprPtr &part) {
    if (constantOf(part) && constantOf(size)) return constantOf(part) >= constantOf(size);
    return part && size && constantOf(analysis::simplified(part - size)) == 0;
  };
  for (std::size_t count = 1; count <= array.size(); ++count)
    if (isAlike(productOf(std::span(array).first(count)))) return count;
  return std::min(dummy.size(), array.size());
}

/// Lets subscripts run past the end of a column, which the launcher then tests for, if it can.
bool mayRunOn(Lowering &state, const Value &array) {
  Body ignored;
  if (!array.whole || !isKernelType(array.type)) return false;
  HostData *data = state.region.host.find(rootOf(readElement(state, array, array.lowers, ignored)));
  if (data) data->reshaped = true;
  return data != nullptr;
}

Value bindSequence(Lowering &state, const Value &actual, const std::vector<ExprPtr> &extents, Body &out) {
  if (actual.rank() == 0 && !actual.parent)
    throw Refusal(RefusalCode::ArgumentMismatch, "a scalar is passed to an array");
  const Value array = actual.rank() > 0 ? actual : *actual.parent;
  const Subscripts start = actual.rank() > 0 ? actual.lowers : actual.start;
  const std::size_t rank = extents.size();
  // The dummy lies in the array's first dimensions. The fewer they are, the more the subscripts show.
  std::size_t spanned = array.extents.size();
  if (const std::size_t fewer = dimensionsSpanned(array.extents, extents);
      actual.rank() == 0 && fewer < spanned) {
    // A last extent of 1 is an old way to write `*`.
    const bool isDeclared = extents.back() && constantOf(extents.back()) != 1;
    if (mayRunOn(state, array)) {
      spanned = fewer;
    } else if (isDeclared && fewer == rank) {
      spanned = fewer;
      const ExprPtr room = array.lowers[rank - 1] + array.extents[rank - 1] - start[rank - 1];
      out.push_back(state.emit.abandonIf(binary(Op::Greater, extents.back(), room)));
    }
  }
  // Those may be the dummy's own dimensions, provided that they are as long.
  ExprPtr matches = logical(spanned == rank);
  for (std::size_t dimension = 0; spanned == rank && dimension + 1 < rank; ++dimension) {
    const ExprPtr startsColumn = binary(Op::Equal, start[dimension], array.lowers[dimension]);
    // A block of a matrix is passed as its corner and the leading dimension.
    const bool mayBeBlock = !constantOf(startsColumn) && !equal(start[dimension], array.lowers[dimension]) &&
                            mayRunOn(state, array);
    matches = binary(Op::And, matches,
                     binary(Op::And, binary(Op::Equal, extents[dimension], array.extents[dimension]),
                            mayBeBlock ? logical(true) : startsColumn));
  }
  const bool isAligned = constantOf(matches) != 0;
  if (isAligned && constantOf(matches) != 1)
    out.push_back(
        state.emit.abandonIf(logicalNot(matches), Refusal(RefusalCode::ArgumentMismatch,
                                                          "an array is passed to a dummy of another shape")));
  Value result = fromOffsets(array.type, extents, [=](const Subscripts &offsets, Body &body) {
    Subscripts subscripts = start;
    if (isAligned) {
      for (std::size_t dimension = 0; dimension < rank; ++dimension)
        subscripts[dimension] = start[dimension] + offsets[dimension];
      return array.at(subscripts, body);
    }
    std::vector<ExprPtr> shape = array.extents;
    shape.resize(spanned);
    Subscripts skipped;
    for (std::size_t dimension = 0; dimension < spanned; ++dimension)
      skipped.push_back(start[dimension] - array.lowers[dimension]);
    const Subscripts place = unravel(ravel(skipped, shape) + ravel(offsets, extents), shape);
    for (std::size_t dimension = 0; dimension < spanned; ++dimension)
      subscripts[dimension] = array.lowers[dimension] + place[dimension];
    return array.at(subscripts, body);
  });
  result.isVariable = array.isVariable;
  result.origin = actual.origin;
  return result;
}

Value bindArray(Lowering &state, const Variable &dummy, const Value &actual, Body &out) {
  if (dummy.shape == Shape::AssumedRank)
    throw Refusal(RefusalCode::UnknownShape, "'" + dummy.name + "' has an assumed rank");
  if (dummy.shape == Shape::Deferred) return actual;
  std::vector<ExprPtr> lowers;
  std::vector<ExprPtr> extents;
  for (const Bounds &bounds : dummy.bounds) {
    lowers.push_back(stable(state, lowerSubscript(state, bounds.lower, out), out));
    extents.push_back(
        bounds.upper ? tripCount({nullptr, lowers.back(),
                                  stable(state, lowerSubscript(state, bounds.upper, out), out), integer(1)})
                     : nullptr);
  }
  return rebased(dummy.shape == Shape::AssumedShape ? actual : bindSequence(state, actual, extents, out),
                 lowers);
}

Value asType(Lowering &state, Value actual, const Variable &dummy) {
  if (dummy.type.category != Category::Derived ? dummy.type != actual.type && !actual.procedure
                                               : !actual.type.derived)
    throw Refusal(RefusalCode::ArgumentMismatch, "the argument for '" + dummy.name + "' of '" +
                                                     state.scopes.frame().procedure->name +
                                                     "' has another type");
  const ExprPtr origin = actual.origin;
  while (dummy.type.derived && !dummy.type.polymorphic && actual.type.derived != dummy.type.derived &&
         actual.type.derived->extends)
    actual = componentOf(state, actual, actual.type.derived->components[0]);
  actual.origin = origin;
  return actual;
}

} // namespace

std::optional<Value> lowerActual(Lowering &state, const ExprPtr &arg, Body &out) {
  if (!arg) return std::nullopt;
  if (const std::optional<Value> *bound =
          arg->op == Op::Variable ? state.scopes.binding(arg->variable) : nullptr)
    return *bound;
  // A message may be passed on to an error branch, which is never lowered.
  if (arg->type.category == Category::Character && !hasCall(arg)) return lowerText(state, arg, out);
  if (arg->op == Op::ProcedureName && arg->procedure)
    return Value{.at = [](const Subscripts &, Body &) -> ExprPtr {
                   throw Refusal(RefusalCode::ArgumentMismatch, "a procedure is passed to a variable");
                 },
                 .procedure = arg->procedure};
  const Scoped stabilize(state.isBinding, isDesignator(*arg));
  Value result = lowerValue(state, arg, out);
  if (isDesignator(*arg) && result.isVariable) return result;
  if (result.rank() == 0 && !result.isVariable && constantOf(result.at({}, out))) return result;
  return arg->op == Op::Call && (result.rank() == 0 || !arg->procedure->elemental)
             ? result
             : materialized(state, result, out);
}

void bindDummies(Lowering &state, const std::vector<std::optional<Value>> &actuals, Body &out) {
  const ir::Procedure &callee = *state.scopes.frame().procedure;
  for (std::size_t number = 0; number < callee.dummies.size(); ++number) {
    const Variable &dummy = *callee.dummies[number];
    std::optional<Value> &bound = state.scopes.frame().bindings[&dummy];
    const std::optional<Value> given = number < actuals.size() ? actuals[number] : std::nullopt;
    if (!given) continue;
    if (dummy.rank() == 0 && given->rank() > 0)
      throw Refusal(RefusalCode::ArgumentMismatch, "an array is passed to the scalar '" + dummy.name + "'");
    if (dummy.allocatable && dummy.intent == ir::Intent::Out)
      throw Refusal(RefusalCode::Allocation, "'" + callee.name + "' deallocates an argument");
    if (dummy.value && dummy.type.polymorphic)
      throw Refusal(RefusalCode::UnsupportedType, "kernels cannot hold '" + dummy.name + "'");
    Value own =
        dummy.value ? materialized(state, asType(state, *given, dummy), out) : asType(state, *given, dummy);
    own.origin = given->origin;
    if (dummy.type.category == Category::Character) own = textSeenAs(dummy, own);
    bound = own;
  }
  // Bounds may use any scalar dummy, and the shapes of assumed-shape ones.
  for (const bool isAssumedShape : {true, false})
    for (const Variable *dummy : callee.dummies)
      if (auto &bound = state.scopes.frame().bindings[dummy];
          bound && dummy->rank() > 0 && (dummy->shape == Shape::AssumedShape) == isAssumedShape)
        bound = bindArray(state, *dummy, *bound, out);
  for (const Variable *dummy : callee.dummies)
    if (const auto &bound = state.scopes.frame().bindings[dummy]; bound && dummy->intent == ir::Intent::Out)
      initialize(state, *bound, out);
}

} // namespace f90cuda::regions
