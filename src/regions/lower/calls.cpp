#include "regions/lower/calls.h"

#include "f90cuda/abi/symbols.h"
#include "facts/library_table.h"
#include "regions/lower/arguments.h"
#include "regions/lower/designators.h"
#include "regions/lower/elements.h"
#include "regions/lower/expressions.h"
#include "regions/lower/indirect_calls.h"
#include "regions/lower/locals.h"
#include "regions/lower/opaque_calls.h"
#include "regions/lower/saved_scratch.h"
#include "regions/lower/statements.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

/// A limit on the time to compile.
constexpr std::size_t deepestCall = 12;

const ir::Procedure &calleeOf(Lowering &state, const Expr &call, Body &out) {
  const ir::Procedure *callee = call.procedure;
  if (call.callee && call.name.empty()) {
    const auto *bound =
        call.callee->op == Op::Variable ? state.scopes.binding(call.callee->variable) : nullptr;
    callee = bound && *bound ? (*bound)->procedure : nullptr;
  } else if (call.callee) {
    // The binding is that of the declared type, if the object turns out to have that type.
    const Value object = lowerValue(state, call.callee, out);
    if (object.rank() > 0 || object.type.derived != call.callee->type.derived || !callee || !callee->hasBody)
      callee = nullptr;
    else if (object.type.polymorphic)
      out.push_back(state.emit.abandonIf(
          logicalNot(state.flattener.hasDeclaredType(object.at({}, out))),
          Refusal(RefusalCode::IndirectCall, "the binding '" + call.name + "' may be overridden")));
  }
  if (!callee)
    throw Refusal(RefusalCode::IndirectCall, "it calls a procedure that is known only at run time");
  return *callee;
}

/// A program may well have a `daxpy` of its own, but hardly a routine of MPI's or OpenMP's.
bool mayBeUsersOwn(const std::string &symbol) {
  const facts::LibraryRoutine *routine = facts::findRoutine(symbol);
  return !routine || (!routine->files.empty() && routine->witnessOf(symbol).empty());
}

void checkCallee(const ir::Procedure *callee, const Expr &call) {
  if (!callee->hasBody || !callee->obstacle.empty())
    throw Refusal(RefusalCode::MissingBody,
                  "it calls '" + callee->name + "', whose statements are not available here");
  if (callee->dummies.size() < call.args.size() || std::ranges::count(callee->dummies, nullptr) != 0)
    throw Refusal(RefusalCode::ArgumentMismatch,
                  "the arguments of '" + callee->name + "' do not match its dummies");
  if (callee->result ? callee->result->type != call.type : call.type.category != Category::Other)
    throw Refusal(RefusalCode::ArgumentMismatch, "'" + callee->name + "' is declared with another type");
}

Value inlineCall(Lowering &state, const ir::Procedure &callee, int id,
                 const std::vector<std::optional<Value>> &actuals, Body &out) {
  if (state.scopes.isInlining(&callee) || &callee == &state.source.procedure)
    throw Refusal(RefusalCode::Recursion, "it calls '" + callee.name + "' recursively");
  if (state.scopes.callDepth() >= deepestCall)
    throw Refusal(RefusalCode::TooLarge, "it reaches '" + callee.name + "' through more than " +
                                             std::to_string(deepestCall) + " calls");
  if (!callee.fingerprint.empty() && !callee.symbol.empty() && !callee.host)
    state.region.host.requiredSymbols.insert(state.source.offer
                                                 ? storedSymbol(callee.fingerprint)
                                                 : bodySymbol(callee.symbol, callee.fingerprint));
  if (callee.holdsOpenACC) state.region.skippedOpenACC = callee.location;
  const Scoped notBinding(state.isBinding, false);
  const Scoped notAssigning(state.beingAssigned, nullptr);
  const auto deeper = state.scopes.enterConstruct();
  const auto frame = state.scopes.enterCall(callee, id);
  const auto scope = state.emit.enter({id, false});
  bindDummies(state, actuals, out);
  for (const bool isArray : {false, true})
    for (const Variable *local : callee.locals)
      if ((local->storage == Storage::Local || savedScratchOf(state, callee).contains(local)) &&
          local->type.category < Category::Other && local->type.category != Category::Character &&
          (local->rank() > 0) == isArray)
        declare(state, *local, out);
  if (callee.result) declare(state, *callee.result, out);

  Body body;
  declareLabels(state, callee.body);
  lowerStatements(state, callee.body, body);
  if (jumpsTo(id, body)) body.push_back(makeLabel(id));
  checkInvariants(state.scopes.frame().invariants, body, state.region.host);
  const Value result = callee.result ? lowerVariable(state, callee.result, body) : Value{};
  state.scopes.releaseTargets(state.source.procedure);
  append(out, std::move(body));
  return rebased(result, std::vector(result.lowers.size(), integer(1)));
}

} // namespace

Value lowerCall(Lowering &state, const Expr &expr, Body &out) {
  if (expr.callee && expr.name.empty() && !state.scopes.binding(expr.callee->variable))
    return lowerIndirectCall(state, expr, out);
  const ir::Procedure &callee = calleeOf(state, expr, out);
  if (state.source.hasOpaqueCalls && !callee.hasBody && callee.obstacle.empty() && !callee.symbol.empty() &&
      mayBeUsersOwn(callee.symbol))
    return lowerOpaqueCall(state, expr, out);
  return lowerCallOf(state, expr, callee, out);
}

Value lowerCallOf(Lowering &state, const Expr &expr, const ir::Procedure &callee, Body &out) {
  checkCallee(&callee, expr);
  const Scoped ownInvariants(state.scopes.frame().invariants, {});
  std::vector<std::optional<Value>> actuals;
  std::vector<ExprPtr> extents;
  for (const ExprPtr &arg : expr.args) {
    if (!callee.elemental || !arg || arg->rank == 0 || state.scopes.isAbsent(arg)) {
      actuals.push_back(lowerActual(state, arg, out));
      continue;
    }
    const Value swept = lowerValue(state, arg, out);
    actuals.emplace_back(swept);
    const Variable &dummy = *callee.dummies[actuals.size() - 1];
    if (extents.empty() || !dummy.optional || !swept.origin) extents = swept.extents;
  }
  const auto inlined = [&state, &callee, &expr, invariants = state.scopes.frame().invariants](
                           const std::vector<std::optional<Value>> &given, Body &body) {
    Body own;
    const int id = state.region.symbols.newId();
    Value result = inlineCall(state, callee, id, given, own);
    checkInvariants(invariants, own, state.region.host);
    if (callee.result) state.effects.noteCall(expr, id, own, state.region);
    append(body, std::move(own));
    return result;
  };
  if (extents.empty()) return inlined(actuals, out);

  const auto onElements = [&state, actuals, inlined](const Subscripts &offsets, Body &body) {
    std::vector<std::optional<Value>> elements = actuals;
    for (std::optional<Value> &element : elements) {
      if (!element || element->rank() == 0) continue;
      Value one =
          fromPath(state, element->isVariable
                              ? element->at(subscriptsAt(*element, offsets), body)
                              : state.emit.saved(readAt(state, *element, offsets, body), "element", body));
      one.origin = element->origin;
      element = one;
    }
    return inlined(elements, body);
  };
  if (!callee.result) {
    forEachElement(state, extents, false, out,
                   [&](const Subscripts &offsets, Body &body) { onElements(offsets, body); });
    if (readsOtherIterations(state, out, extents.size()))
      throw Refusal(RefusalCode::Overlap, "the arguments of '" + callee.name + "' overlap");
    return {};
  }
  Value result = fromOffsets(expr.type, extents, [onElements](const Subscripts &offsets, Body &body) {
    return onElements(offsets, body).at({}, body);
  });
  result.isVariable = true;
  return result;
}

} // namespace f90cuda::regions
