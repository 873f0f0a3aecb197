// Makes a dummy another name for its actual argument.
#include "analysis/polynomial.h"
#include "transform/lowering.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;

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
    return part && size && constantOf(analysis::toExpr(analysis::expand(part - size))) == 0;
  };
  for (std::size_t count = 1; count <= array.size(); ++count)
    if (isAlike(productOf(std::span(array).first(count)))) return count;
  return std::min(dummy.size(), array.size());
}

} // namespace

std::optional<Value> Lowering::actual(const ExprPtr &arg, Body &out) {
  if (!arg) return std::nullopt;
  if (const std::optional<Value> *bound = arg->op == Op::Variable ? binding(arg->variable) : nullptr)
    return *bound;
  // A message may be passed on to an error branch, which is never lowered.
  if (arg->type.category == Category::Character && !hasCall(arg)) return text(arg, out);
  if (arg->op == Op::ProcedureName && arg->procedure)
    return Value{.at = [](const Subscripts &, Body &) -> ExprPtr {
                   throw Refusal("a procedure is passed to a variable");
                 },
                 .procedure = arg->procedure};
  const Scoped stabilize(binding_, isDesignator(*arg));
  Value result = value(arg, out);
  if (isDesignator(*arg) && result.isVariable) return result;
  if (result.rank() == 0 && !result.isVariable && constantOf(result.at({}, out))) return result;
  return arg->op == Op::Call && (result.rank() == 0 || !arg->procedure->elemental)
             ? result
             : materialized(result, out);
}

/// Lets subscripts run past the end of a column, which the launcher then tests for, if it can.
bool Lowering::mayRunOn(const Value &array) {
  Body ignored;
  if (!array.whole || !isKernelType(array.type)) return false;
  HostData *data = draft_.hostData(rootOf(read(array, array.lowers, ignored)));
  if (data) data->reshaped = true;
  return data != nullptr;
}

Value Lowering::bindSequence(const Value &actual, const std::vector<ExprPtr> &extents, Body &out) {
  if (actual.rank() == 0 && !actual.parent) throw Refusal("a scalar is passed to an array");
  const Value array = actual.rank() > 0 ? actual : *actual.parent;
  const Subscripts start = actual.rank() > 0 ? actual.lowers : actual.start;
  const std::size_t rank = extents.size();
  // The dummy lies in the array's first dimensions. The fewer they are, the more the subscripts show.
  std::size_t spanned = array.extents.size();
  if (const std::size_t fewer = dimensionsSpanned(array.extents, extents);
      actual.rank() == 0 && fewer < spanned) {
    // A last extent of 1 is an old way to write `*`.
    const bool isDeclared = extents.back() && constantOf(extents.back()) != 1;
    if (mayRunOn(array)) {
      spanned = fewer;
    } else if (isDeclared && fewer == rank) {
      spanned = fewer;
      const ExprPtr room = array.lowers[rank - 1] + array.extents[rank - 1] - start[rank - 1];
      out.push_back(conditional(location_, binary(Op::Greater, extents.back(), room), {abandon("")}));
    }
  }
  // Those may be the dummy's own dimensions, provided that they are as long.
  ExprPtr matches = logical(spanned == rank);
  for (std::size_t dimension = 0; spanned == rank && dimension + 1 < rank; ++dimension)
    matches = binary(Op::And, matches,
                     binary(Op::And, binary(Op::Equal, extents[dimension], array.extents[dimension]),
                            binary(Op::Equal, start[dimension], array.lowers[dimension])));
  const bool isAligned = constantOf(matches) != 0;
  if (isAligned && constantOf(matches) != 1)
    out.push_back(conditional(location_, logicalNot(matches),
                              {abandon("an array is passed to a dummy of another shape")}));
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

Value Lowering::bindArray(const Variable &dummy, const Value &actual, Body &out) {
  if (dummy.shape == Shape::AssumedRank) throw Refusal("'" + dummy.name + "' has an assumed rank");
  if (dummy.shape == Shape::Deferred) return actual;
  std::vector<ExprPtr> lowers;
  std::vector<ExprPtr> extents;
  for (const Bounds &bounds : dummy.bounds) {
    lowers.push_back(stable(subscript(bounds.lower, out), out));
    extents.push_back(bounds.upper ? tripCount({nullptr, lowers.back(),
                                                stable(subscript(bounds.upper, out), out), integer(1)})
                                   : nullptr);
  }
  return rebased(dummy.shape == Shape::AssumedShape ? actual : bindSequence(actual, extents, out), lowers);
}

Value Lowering::asType(Value actual, const Variable &dummy) {
  if (dummy.type.category != Category::Derived ? dummy.type != actual.type && !actual.procedure
                                               : !actual.type.derived)
    throw Refusal("the argument for '" + dummy.name + "' of '" + frame().procedure->name +
                  "' has another type");
  const ExprPtr origin = actual.origin;
  while (dummy.type.derived && !dummy.type.polymorphic && actual.type.derived != dummy.type.derived &&
         actual.type.derived->extends)
    actual = componentOf(actual, actual.type.derived->components[0]);
  actual.origin = origin;
  return actual;
}

void Lowering::bindDummies(const std::vector<std::optional<Value>> &actuals, Body &out) {
  const Procedure &callee = *frame().procedure;
  for (std::size_t number = 0; number < callee.dummies.size(); ++number) {
    const Variable &dummy = *callee.dummies[number];
    std::optional<Value> &bound = frame().bindings[&dummy];
    const std::optional<Value> given = number < actuals.size() ? actuals[number] : std::nullopt;
    if (!given) continue;
    if (dummy.rank() == 0 && given->rank() > 0)
      throw Refusal("an array is passed to the scalar '" + dummy.name + "'");
    if (dummy.allocatable && dummy.intent == Intent::Out)
      throw Refusal("'" + callee.name + "' deallocates an argument");
    if (dummy.value && dummy.type.polymorphic) throw Refusal("kernels cannot hold '" + dummy.name + "'");
    Value own = dummy.value ? materialized(asType(*given, dummy), out) : asType(*given, dummy);
    own.origin = given->origin;
    // The dummy may be shorter than a text that is passed to it.
    if (dummy.type.category == Category::Character) own.whole = nullptr;
    bound = own;
  }
  // Bounds may use any scalar dummy, and the shapes of assumed-shape ones.
  for (const bool isAssumedShape : {true, false})
    for (const Variable *dummy : callee.dummies)
      if (auto &bound = frame().bindings[dummy];
          bound && dummy->rank() > 0 && (dummy->shape == Shape::AssumedShape) == isAssumedShape)
        bound = bindArray(*dummy, *bound, out);
  for (const Variable *dummy : callee.dummies)
    if (const auto &bound = frame().bindings[dummy]; bound && dummy->intent == Intent::Out)
      initialize(*bound, out);
}

} // namespace f90cuda::transform
