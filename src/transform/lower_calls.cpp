// Inlining. A dummy becomes another name for its actual argument, so the callee's effects need no summary:
// they are simply there for the loop analyses to see.
#include "transform/lowering.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;

namespace {

constexpr std::size_t deepestCall = 12;

/// The calls that gfortran is sure to make, and to make once, when it evaluates `expr`.
void findSureCalls(const ExprPtr &expr, std::set<const Expr *> &calls) {
  if (!expr) return;
  const bool isCall =
      expr->op == Op::Call && expr->procedure && !(expr->procedure->elemental && expr->rank > 0);
  if (isCall) calls.insert(expr.get());
  static const std::set<std::string> strict = {"abs",    "acos",  "asin", "atan", "ceiling", "cos",
                                               "exp",    "floor", "log",  "max",  "min",     "mod",
                                               "modulo", "nint",  "sin",  "sqrt", "tan"};
  if (isCall || (expr->op >= Op::Convert && expr->op <= Op::Greater) ||
      (expr->rank == 0 &&
       (isDesignator(*expr) || (expr->op == Op::Intrinsic && strict.contains(expr->name)))))
    for (const ExprPtr &arg : expr->args) findSureCalls(arg, calls);
}

/// Null stands for the random numbers.
int usesOf(const Variable *variable, const Body &code) {
  int uses = 0;
  walkExprs(code, [&](const ExprPtr &node) {
    uses += (variable ? node->variable == variable : analysis::isRandomDraw(*node)) ? 1 : 0;
  });
  return uses;
}

} // namespace

void Lowering::checkPins(const analysis::VariableSet &pinned, const Body &body) const {
  const analysis::Changes changes(body);
  for (const Variable *variable : analysis::variablesIn(body))
    if (changes.has(variable) && pinned.contains(variable))
      throw Refusal("'" + draft_.describe(variable) + "' changes while a bound or an argument depends on it");
}

void Lowering::noteEffects(const Expr &call, int id, const Body &code) {
  analysis::VariableList changed;
  const analysis::Changes changes(code);
  for (const Variable *variable : analysis::variablesIn(code))
    if (changes.has(variable) && !draft_.isFresh(variable, {.id = id})) changed.push_back(variable);
  if (usesOf(nullptr, code) > 0) changed.push_back(nullptr);
  for (const Variable *variable : changed) {
    if (!sureCalls_.contains(&call))
      throw Refusal("the function '" + call.procedure->name + "' " +
                    (variable ? "changes '" + draft_.describe(variable) + "'" : "draws random numbers") +
                    ", and may be called more or less than once");
    effects_[variable] = usesOf(variable, code);
  }
}

ExprPtr Lowering::allowingEffects(const ExprPtr &head, Body &out,
                                  const std::function<ExprPtr(Body &)> &lower) {
  const Scoped sure(sureCalls_, {});
  const Scoped effects(effects_, {});
  findSureCalls(head, sureCalls_);
  Body code;
  ExprPtr result = lower(code);
  for (const auto &[variable, uses] : effects_)
    if (usesOf(variable, code) + usesOf(variable, {{.condition = result}}) != uses)
      throw Refusal("the order in which a statement's functions use " +
                    (variable ? "'" + draft_.describe(variable) + "'" : "random numbers") +
                    " is not defined (line " + std::to_string(location_.line) + ")");
  append(out, std::move(code));
  return result;
}

const Procedure &Lowering::calleeOf(const Expr &call, Body &out) {
  const Procedure *callee = call.procedure;
  if (call.callee && call.name.empty()) {
    const auto *bound = call.callee->op == Op::Variable ? binding(call.callee->variable) : nullptr;
    callee = bound && *bound ? (*bound)->procedure : nullptr;
  } else if (call.callee) {
    // The binding is that of the declared type, if the object turns out to have that type.
    const Value object = value(call.callee, out);
    if (object.rank() > 0 || object.type.derived != call.callee->type.derived || !callee || !callee->hasBody)
      callee = nullptr;
    else if (object.type.polymorphic)
      out.push_back(conditional(location_, logicalNot(flattener_.hasDeclaredType(object.at({}, out))),
                                {abandon("the binding '" + call.name + "' may be overridden")}));
  }
  if (!callee) throw Refusal("it calls a procedure that is known only at run time");
  if (!callee->hasBody || !callee->obstacle.empty())
    throw Refusal("it calls '" + callee->name + "', whose statements are not available here" +
                  (!callee->hasBody && callee->kind == ProcedureKind::Module
                       ? ": its module was not compiled by f90cuda, or it is too long to inline"
                       : ""));
  if (callee->dummies.size() < call.args.size() || std::ranges::count(callee->dummies, nullptr) != 0)
    throw Refusal("the arguments of '" + callee->name + "' do not match its dummies");
  if (callee->result ? callee->result->type != call.type : call.type.category != Category::Other)
    throw Refusal("'" + callee->name + "' is declared with another type");
  return *callee;
}

Value Lowering::inlineCall(const Procedure &callee, int id, const std::vector<std::optional<Value>> &actuals,
                           Body &out) {
  if (std::ranges::count(frames_, &callee, &Frame::procedure) != 0 || &callee == &draft_.procedure)
    throw Refusal("it calls '" + callee.name + "' recursively");
  if (frames_.size() > deepestCall)
    throw Refusal("it reaches '" + callee.name + "' through more than " + std::to_string(deepestCall) +
                  " calls");
  if (!callee.fingerprint.empty() && callee.kind == ProcedureKind::Module)
    draft_.requiredSymbols.insert("f90cuda2_body_" + callee.symbol + "_" + callee.fingerprint);
  const Scoped notBinding(binding_, false);
  const Scoped notAssigning(beingAssigned_, static_cast<const Variable *>(nullptr));
  const Scoped deeper(depth_, depth_ + 1);
  frames_.push_back({.procedure = &callee, .returnLabel = id});
  bindDummies(actuals, out);
  for (const bool isArray : {false, true})
    for (const Variable *local : callee.locals)
      if (local->storage == Storage::Local && local->type.category < Category::Other &&
          local->type.category != Category::Character && (local->rank() > 0) == isArray)
        declare(*local, out);
  if (callee.result) declare(*callee.result, out);

  Body body;
  for (const Stmt &stmt : callee.body) declareLabels(stmt);
  statements(callee.body, body);
  if (contains(body, [&](const Stmt &stmt) { return stmt.kind == Kind::Goto && stmt.jumps[0] == id; }))
    body.push_back(landing(id));
  checkPins(frame().pinned, body);
  const Value result = callee.result ? variableValue(callee.result, body) : Value{};
  releaseHeld();
  frames_.pop_back();
  append(out, std::move(body));
  return rebased(result, std::vector(result.lowers.size(), integer(1)));
}

Value Lowering::call(const Expr &expr, Body &out) {
  const Procedure &callee = calleeOf(expr, out);
  const Scoped pins(frame().pinned, {});
  std::vector<std::optional<Value>> actuals;
  std::vector<ExprPtr> extents;
  for (const ExprPtr &arg : expr.args) {
    if (!callee.elemental || !arg || arg->rank == 0 || isAbsent(arg)) {
      actuals.push_back(actual(arg, out));
      continue;
    }
    const Value swept = value(arg, out);
    actuals.emplace_back(swept);
    const Variable &dummy = *callee.dummies[actuals.size() - 1];
    if (extents.empty() || !dummy.optional || !swept.origin) extents = swept.extents;
  }
  const auto inlined = [this, &callee, &expr,
                        pinned = frame().pinned](const std::vector<std::optional<Value>> &given, Body &body) {
    Body own;
    const int id = draft_.newId();
    Value result = inlineCall(callee, id, given, own);
    checkPins(pinned, own);
    if (callee.result) noteEffects(expr, id, own);
    append(body, std::move(own));
    return result;
  };
  if (extents.empty()) return inlined(actuals, out);

  const auto onElements = [this, actuals, inlined](const Subscripts &offsets, Body &body) {
    std::vector<std::optional<Value>> elements = actuals;
    for (std::optional<Value> &element : elements) {
      if (!element || element->rank() == 0) continue;
      Value one = fromPath(element->isVariable ? element->at(subscriptsAt(*element, offsets), body)
                                               : saved(readAt(*element, offsets, body), "element", body));
      one.origin = element->origin;
      element = one;
    }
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
