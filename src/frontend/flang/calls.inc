#include "frontend/flang/expressions.h"
#include "frontend/intrinsics.h"
#include "ir/build.h"
#include "ir/walk.h"

namespace f90cuda::frontend {
namespace {

bool isBoz(const std::optional<evaluate::ActualArgument> &argument) {
  const auto *expr = argument ? argument->UnwrapExpr() : nullptr;
  return expr && std::holds_alternative<evaluate::BOZLiteralConstant>(expr->u);
}

/// A BOZ literal takes the kind of the first integer argument.
void typeBozArguments(const evaluate::ActualArguments &arguments, std::vector<ir::ExprPtr> &args) {
  ir::Type type = ir::indexType;
  for (std::size_t index = args.size(); index-- > 0;)
    if (args[index] && args[index]->type.isInteger() && !isBoz(arguments[index])) type = args[index]->type;
  const int unusedBits = std::max(0, 64 - 8 * type.kind);
  for (std::size_t index = 0; index < args.size(); ++index)
    if (isBoz(arguments[index]))
      args[index] = ir::integer(*ir::constantOf(args[index]) << unusedBits >> unusedBits, type);
}

/// Whether gfortran calls an intrinsic where Flang sees an external procedure.
bool isUndeclaredGnuIntrinsic(const Symbol &symbol) {
  if (!isGnuOnlyIntrinsic(symbol.name().ToString())) return false;
  if (symbol.owner().IsGlobal()) return true;
  const bool isDeclared = symbol.attrs().test(Attr::EXTERNAL) && !symbol.implicitAttrs().test(Attr::EXTERNAL);
  return symbol.has<semantics::ProcEntityDetails>() && !isDeclared;
}

/// A call through an implicit interface need not agree with the definition.
bool agreesWithDefinition(const ir::Expr &call) {
  const ir::Procedure &procedure = *call.procedure;
  const ir::Type result = procedure.result ? procedure.result->type : ir::Type{};
  if (call.type.category != result.category || call.type.kind != result.kind) return false;
  return std::ranges::equal(call.args, procedure.dummies,
                            [](const ir::ExprPtr &arg, const ir::Variable *dummy) {
                              return dummy ? arg || dummy->optional : !arg;
                            });
}

} // namespace

ir::ExprPtr Expressions::node(const evaluate::ProcedureDesignator &procedure) {
  if (const evaluate::Component *component = procedure.GetComponent())
    if (isVariable(component->GetLastSymbol())) return node(*component);
  const Symbol *symbol = procedure.GetSymbol();
  if (symbol && isVariable(entityOf(*symbol))) return reference(*symbol);
  ir::Expr result{.op = ir::Op::ProcedureName, .name = procedure.GetName()};
  if (symbol && !symbol->GetUltimate().has<semantics::ProcBindingDetails>())
    result.procedure = entities_.procedureOf(*symbol);
  return ir::makeExpr(std::move(result));
}

ir::ExprPtr Expressions::keepValue(const ir::ExprPtr &lowered, parser::CharBlock source) const {
  if (!lowered) return nullptr;
  const bool isArrayResult =
      lowered->op == ir::Op::Call && lowered->rank > 0 && !lowered->procedure->elemental;
  const bool wasFolded = isArrayResult
                             ? !functionReferences_.contains({source.begin(), source.size()})
                             : ir::isDesignator(*lowered) && intrinsicReferences_.contains(source.begin());
  if (!wasFolded) return lowered;
  return ir::makeExpr(
      {.op = ir::Op::Parentheses, .type = lowered->type, .rank = lowered->rank, .args = {lowered}});
}

Expressions::Values Expressions::arguments(const evaluate::ProcedureRef &call) {
  Values args;
  for (const std::optional<evaluate::ActualArgument> &argument : call.arguments()) {
    if (!argument)
      args.emplace_back();
    else if (const Symbol *assumedType = argument->GetAssumedTypeDummy())
      args.push_back(reference(*assumedType));
    else if (call.proc().GetSpecificIntrinsic() || !argument->sourceLocation())
      args.push_back(lower(argument->UnwrapExpr()));
    else
      args.push_back(keepValue(lower(argument->UnwrapExpr()), *argument->sourceLocation()));
  }
  return args;
}

ir::ExprPtr Expressions::intrinsic(const std::string &name, const evaluate::ProcedureRef &call,
                                   ir::Type type) {
  Values args = arguments(call);
  typeBozArguments(call.arguments(), args);
  if (name == "loc" || name == "c_loc") entities_.noteEscape(ir::rootOf(args.at(0)));
  return intrinsicReference(name, type, std::max(call.Rank(), 0), std::move(args));
}

/// Sets `procedure`, `callee` and `name`.
void Expressions::resolveCallee(ir::Expr &result, const evaluate::ProcedureRef &call) {
  const Symbol &named = *call.proc().GetSymbol();
  const Symbol *symbol = &named.GetUltimate();
  const evaluate::Component *component = call.proc().GetComponent();
  ir::ExprPtr object = component ? node(component->base()) : nullptr;
  const semantics::DerivedTypeSpec *declaredType = nullptr;
  for (std::size_t index = 0; index < call.arguments().size(); ++index)
    if (const auto &argument = call.arguments()[index]; argument && argument->isPassedObject()) {
      if (!object) object = result.args[index];
      declaredType = evaluate::GetDerivedTypeSpec(argument->GetType());
    }

  if (symbol->has<semantics::ProcBindingDetails>()) {
    if (!object) return;
    // An operator is resolved to the binding of the type that declares the generic, which may be overridden.
    const Scope *type = declaredType ? declaredType->GetScope() : nullptr;
    const Symbol *overriding = type ? type->FindComponent(symbol->name()) : nullptr;
    if (overriding && overriding->has<semantics::ProcBindingDetails>()) symbol = overriding;
    result.procedure = entities_.procedureOf(symbol->get<semantics::ProcBindingDetails>().symbol());
    if (symbol->attrs().test(Attr::NON_OVERRIDABLE) || (declaredType && !object->type.polymorphic)) return;
    result.callee = object;
    result.name = symbol->name().ToString();
  } else if (symbol->owner().IsDerivedType()) {
    if (!object) return;
    result.procedure = entities_.procedureOf(*symbol);
    result.callee = ir::component(object, entities_.componentOf(*symbol));
  } else {
    result.procedure = entities_.procedureOf(*symbol);
    if (isVariable(semantics::BypassGeneric(*symbol).GetUltimate())) result.callee = reference(named);
  }
}

ir::ExprPtr Expressions::call(const evaluate::ProcedureRef &call) { return this->call(call, {}); }

ir::ExprPtr Expressions::call(const evaluate::ProcedureRef &call, ir::Type type) {
  if (const evaluate::SpecificIntrinsic *specific = call.proc().GetSpecificIntrinsic())
    return intrinsic(publicName(specific->name), call, type);
  const Symbol &symbol = call.proc().GetSymbol()->GetUltimate();
  if (isIntrinsicModule(moduleOf(symbol.owner())))
    return intrinsic(publicName(symbol.name().ToString()), call, type);

  ir::Expr result{.op = ir::Op::Call, .type = type, .rank = call.Rank(), .args = arguments(call)};
  resolveCallee(result, call);
  bool isUnderstood = result.procedure != nullptr;
  if (isUnderstood && entities_.isDefinedHere(*result.procedure) && isUndeclaredGnuIntrinsic(symbol))
    isUnderstood = false;
  if (isUnderstood && result.procedure->explicitInterface) {
    const std::size_t dummies = result.procedure->dummies.size();
    if (result.args.size() < dummies) result.args.resize(dummies);
    isUnderstood = agreesWithDefinition(result);
  }
  const ir::ExprPtr made = ir::makeExpr(std::move(result));
  return isUnderstood ? made : unknown(type, made->rank, {made});
}

} // namespace f90cuda::frontend
