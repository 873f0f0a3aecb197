// Inlining. A dummy becomes another name for its actual argument, so the callee's effects need no summary:
// they are simply there for the loop analyses to see.
#include "ir/print.h"
#include "transform/lowering.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;

namespace {

constexpr std::size_t deepestCall = 12;

void checkInlinable(const Expr &call) {
  if (call.callee || !call.procedure) throw Refusal("it calls a procedure that is known only at run time");
  const Procedure &callee = *call.procedure;
  if (!callee.hasBody || !callee.obstacle.empty())
    throw Refusal("it calls '" + callee.name + "', whose statements are not available here");
  if (callee.dummies.size() < call.args.size() || std::ranges::count(callee.dummies, nullptr) != 0)
    throw Refusal("the arguments of '" + callee.name + "' do not match its dummies");
}

bool sameRepresentation(const Type &dummy, const Type &actual) {
  if (dummy.category != Category::Derived) return dummy == actual;
  return actual.derived != nullptr;
}

} // namespace

void Lowering::checkPins(const analysis::VariableSet &pinned, const Body &body) const {
  const analysis::Changes changes(body);
  for (const Variable *variable : analysis::variablesIn(body))
    if (changes.has(variable) && pinned.contains(variable))
      throw Refusal("'" + draft_.describe(variable) + "' changes while a bound or an argument depends on it");
}

std::optional<Value> Lowering::actual(const ExprPtr &arg, Body &out) {
  if (!arg) return std::nullopt;
  if (const std::optional<Value> *bound = arg->op == Op::Variable ? binding(arg->variable) : nullptr)
    return *bound;
  // A message may be passed on to an error branch, which is never lowered.
  if (arg->type.category == Category::Character && !hasCall(arg))
    return Value{.type = arg->type, .at = [](const Subscripts &, Body &) -> ExprPtr {
                   throw Refusal("kernels have no characters");
                 }};
  const Scoped stabilize(binding_, isDesignator(*arg));
  Value result = value(arg, out);
  if (isDesignator(*arg) && result.isVariable) return result;
  if (result.rank() == 0 && !result.isVariable && constantOf(result.at({}, out))) return result;
  return arg->op == Op::Call && !arg->procedure->elemental ? result : materialized(result, out);
}

Value Lowering::bindSequence(const Value &actual, const std::vector<ExprPtr> &extents, Body &out) {
  if (actual.rank() == 0 && !actual.parent) throw Refusal("a scalar is passed to an array");
  const Value array = actual.rank() > 0 ? actual : *actual.parent;
  const Subscripts start = actual.rank() > 0 ? actual.lowers : actual.start;
  const std::size_t rank = extents.size();
  const bool linear = array.rank() == 1 || static_cast<int>(rank) > array.rank();
  if (!linear) {
    // The dummy's dimensions are the array's first ones, provided that they are as long.
    ExprPtr matches = logical(true);
    for (std::size_t dimension = 0; dimension + 1 < rank; ++dimension)
      matches = binary(Op::And, matches, binary(Op::Equal, extents[dimension], array.extents[dimension]));
    if (constantOf(matches) != 1)
      out.push_back(conditional(location_, logicalNot(matches),
                                {abandon("an array is passed to a dummy of another shape")}));
    if (actual.rank() != static_cast<int>(rank)) {
      if (!array.whole) throw Refusal("a section is passed to a dummy of another shape");
      Body ignored;
      if (HostData *data = draft_.hostData(rootOf(read(array, start, ignored))))
        data->reshaped = true;
      else
        throw Refusal("a local array is passed to a dummy of another shape");
    }
  }
  Value result = fromOffsets(array.type, extents, [=](const Subscripts &offsets, Body &body) {
    Subscripts subscripts = start;
    if (!linear) {
      for (std::size_t dimension = 0; dimension < rank; ++dimension)
        subscripts[dimension] = start[dimension] + offsets[dimension];
      return array.at(subscripts, body);
    }
    for (int dimension = 0; dimension < array.rank(); ++dimension)
      subscripts[dimension] = start[dimension] - array.lowers[dimension];
    return array.at(subscriptsAt(array, unravel(ravel(subscripts, array.extents) + ravel(offsets, extents),
                                                array.extents)),
                    body);
  });
  result.isVariable = array.isVariable;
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

void Lowering::initialize(const Value &object, Body &out) {
  if (object.type.category != Category::Derived) return;
  if (!isPlain(object.type) || object.type.derived->finalizable)
    throw Refusal("an object of type '" + object.type.derived->name + "' is reset on entry to a procedure");
  forEachElement(object.extents, true, out, [&](const Subscripts &offsets, Body &body) {
    const Value element = fromPath(object.at(subscriptsAt(object, offsets), body));
    for (const Variable *member : object.type.derived->components)
      if (member->initial)
        store(componentOf(element, member), value(member->initial, body), nullptr, body);
      else
        initialize(componentOf(element, member), body);
  });
}

Value Lowering::declare(const Variable &local, Body &out) {
  if (local.isIndirect() || local.equivalenced || local.isVolatile)
    throw Refusal("kernels cannot hold '" + local.name +
                  "', which is allocatable, a pointer or equivalenced");
  std::vector<ExprPtr> lowers;
  std::vector<ExprPtr> extents;
  for (const Bounds &bounds : local.bounds) {
    lowers.push_back(stable(subscript(bounds.lower, out), out));
    extents.push_back(
        tripCount({nullptr, lowers.back(), stable(subscript(bounds.upper, out), out), integer(1)}));
  }
  Value result = rebased(temporary(local.name, local.type, extents, out), lowers);
  initialize(result, out);
  return result;
}

Value Lowering::inlineCall(const Procedure &callee, const std::vector<std::optional<Value>> &actuals,
                           Body &out) {
  if (frames_.size() > deepestCall || std::ranges::count(frames_, &callee, &Frame::procedure) != 0 ||
      &callee == &draft_.procedure)
    throw Refusal("it calls '" + callee.name + "' recursively");
  if (!callee.fingerprint.empty() && callee.kind == ProcedureKind::Module)
    draft_.requiredSymbols.insert("f90cuda1_body_" + callee.symbol + "_" + callee.fingerprint);
  const Scoped notBinding(binding_, false);
  const Scoped notAssigning(beingAssigned_, static_cast<const Variable *>(nullptr));
  frames_.push_back({.procedure = &callee, .returnLabel = draft_.newId()});
  for (std::size_t number = 0; number < callee.dummies.size(); ++number) {
    const Variable &dummy = *callee.dummies[number];
    std::optional<Value> given = number < actuals.size() ? actuals[number] : std::nullopt;
    if (given && !sameRepresentation(dummy.type, given->type))
      throw Refusal("the argument for '" + dummy.name + "' of '" + callee.name + "' has another type");
    if (given && dummy.rank() == 0 && given->rank() > 0)
      throw Refusal("an array is passed to the scalar '" + dummy.name + "'");
    if (given && dummy.allocatable && dummy.intent == Intent::Out)
      throw Refusal("'" + callee.name + "' deallocates an argument");
    if (given && dummy.value) given = materialized(*given, out);
    frame().bindings[&dummy] = given;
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
  for (const bool isArray : {false, true})
    for (const Variable *local : callee.locals)
      if (local->storage == Storage::Local && local->type.category < Category::Other &&
          local->type.category != Category::Character && (local->rank() > 0) == isArray)
        frame().bindings[local] = declare(*local, out);
  Value result;
  if (callee.result) frame().bindings[callee.result] = result = declare(*callee.result, out);

  Body body;
  for (const Stmt &stmt : callee.body) declareLabels(stmt);
  statements(callee.body, body);
  if (contains(body, [&](const Stmt &stmt) {
        return stmt.kind == Kind::Goto && stmt.jumps[0] == frame().returnLabel;
      }))
    body.push_back(landing(frame().returnLabel));
  checkPins(frame().pinned, body);
  frames_.pop_back();
  append(out, std::move(body));
  return rebased(result, std::vector(result.lowers.size(), integer(1)));
}

Value Lowering::call(const Expr &expr, Body &out) {
  checkInlinable(expr);
  const Procedure &callee = *expr.procedure;
  if (callee.result && callee.result->type != expr.type)
    throw Refusal("'" + callee.name + "' is declared with another type");
  const Scoped pins(frame().pinned, {});
  std::vector<std::optional<Value>> actuals;
  std::vector<ExprPtr> extents;
  for (const ExprPtr &arg : expr.args) {
    const bool isSwept = callee.elemental && arg && arg->rank > 0;
    actuals.push_back(isSwept ? value(arg, out) : actual(arg, out));
    if (isSwept) extents = actuals.back()->extents;
  }
  // A function that changed its caller's variables would make the order of evaluation matter.
  const auto inlined = [this, &callee,
                        pinned = frame().pinned](const std::vector<std::optional<Value>> &given, Body &body) {
    Body own;
    Value result = inlineCall(callee, given, own);
    checkPins(pinned, own);
    if (callee.result)
      for (const Variable *variable : analysis::variablesIn(own))
        if (draft_.hostData(variable) && analysis::Changes(own).has(variable))
          throw Refusal("the function '" + callee.name + "' changes '" + draft_.describe(variable) + "'");
    append(body, std::move(own));
    return result;
  };
  if (extents.empty()) return inlined(actuals, out);

  const auto onElements = [this, actuals, inlined](const Subscripts &offsets, Body &body) {
    std::vector<std::optional<Value>> elements = actuals;
    for (std::optional<Value> &element : elements)
      if (element && element->rank() > 0)
        element = element->isVariable ? fromPath(element->at(subscriptsAt(*element, offsets), body))
                                      : fromPath(saved(readAt(*element, offsets, body), "element", body));
    return inlined(elements, body);
  };
  if (!callee.result) {
    forEachElement(extents, false, out,
                   [&](const Subscripts &offsets, Body &body) { onElements(offsets, body); });
    if (readsOtherIterations(out, extents.size()))
      throw Refusal("the arguments of '" + callee.name + "' overlap");
    return {};
  }
  Value result = fromOffsets(expr.type, extents, [onElements](const Subscripts &offsets, Body &body) {
    return onElements(offsets, body).at({}, body);
  });
  result.isVariable = true;
  return result;
}

} // namespace f90cuda::transform
