#include "frontend/flang/entities.h"

namespace f90cuda::frontend {
namespace {

ir::ProcedureKind procedureKindOf(const Symbol &symbol) {
  if (symbol.has<semantics::MainProgramDetails>()) return ir::ProcedureKind::Main;
  if (isVariable(symbol) || symbol.attrs().test(Attr::ABSTRACT) || symbol.attrs().test(Attr::INTRINSIC))
    return ir::ProcedureKind::Interface;
  if (symbol.test(Symbol::Flag::StmtFunction)) return ir::ProcedureKind::StatementFunction;
  const auto *details = symbol.detailsIf<semantics::SubprogramDetails>();
  const bool isOnlyDeclared = !details || (details->isInterface() && !symbol.attrs().test(Attr::MODULE));
  if (isOnlyDeclared || symbol.owner().IsTopLevel()) return ir::ProcedureKind::External;
  return symbol.owner().kind() == Scope::Kind::Module ? ir::ProcedureKind::Module
                                                      : ir::ProcedureKind::Internal;
}

/// All that does not depend on other entities.
ir::Procedure namedProcedure(const Symbol &symbol) {
  ir::Procedure procedure{.name = parser::ToLowerCaseLetters(symbol.name().ToString()),
                          .kind = procedureKindOf(symbol)};
  switch (procedure.kind) {
  case ir::ProcedureKind::Main: procedure.symbol = "MAIN__"; return procedure;
  case ir::ProcedureKind::External: procedure.symbol = procedure.name + "_"; break;
  case ir::ProcedureKind::Module:
    procedure.module = moduleOf(symbol.owner());
    procedure.symbol = "__" + procedure.module + "_MOD_" + procedure.name;
    break;
  default: return procedure;
  }
  if (const std::string *label = symbol.GetBindName()) procedure.symbol = *label;
  return procedure;
}

/// The subprogram or interface body that gives a procedure its dummies, if there is one.
const semantics::SubprogramDetails *interfaceOf(const Symbol &symbol) {
  if (const auto *entity = symbol.detailsIf<semantics::ProcEntityDetails>())
    return entity->procInterface() ? interfaceOf(entity->procInterface()->GetUltimate()) : nullptr;
  return symbol.detailsIf<semantics::SubprogramDetails>();
}

/// Tells apart the interfaces that different scopes may give to one external procedure.
std::string signatureOf(const Symbol &symbol) {
  const semantics::SubprogramDetails *details = interfaceOf(symbol);
  if (!details) return {};
  std::string signature = semantics::IsPureProcedure(symbol) ? " pure" : " impure";
  llvm::raw_string_ostream stream{signature};
  for (const Symbol *dummy : details->dummyArgs()) {
    stream << ';';
    if (!dummy) continue;
    stream << dummy->attrs();
    if (const semantics::DeclTypeSpec *type = dummy->GetType()) stream << *type;
    if (const semantics::ArraySpec *shape = dummy->GetShape()) stream << *shape;
  }
  if (details->isFunction() && details->result().GetType()) stream << *details->result().GetType();
  return signature;
}

} // namespace

ir::Procedure &Entities::declare(const Scope &scope) {
  const Symbol *symbol = scope.symbol();
  const bool isNamed = symbol && !symbol->name().empty();
  ir::Procedure &procedure = program_.procedures.emplace_back(
      isNamed ? namedProcedure(*symbol)
              : ir::Procedure{.name = "main", .kind = ir::ProcedureKind::Main, .symbol = "MAIN__"});
  procedure.host = ownerOf(scope.parent());
  owners_[&scope] = procedures_[symbol] = &procedure;
  if (!procedure.symbol.empty()) definitions_[procedure.symbol] = &procedure;
  return procedure;
}

void Entities::describeInterface(ir::Procedure &procedure, const Symbol &symbol) {
  const semantics::SubprogramDetails *details = interfaceOf(symbol);
  if (!details) return;
  procedure.explicitInterface = true;
  procedure.pure = semantics::IsPureProcedure(symbol);
  procedure.elemental = semantics::IsElementalProcedure(symbol);
  procedure.recursive = symbol.attrs().test(Attr::RECURSIVE);
  for (const Symbol *dummy : details->dummyArgs())
    procedure.dummies.push_back(dummy ? variableOf(*dummy) : nullptr);
  if (details->isFunction()) procedure.result = variableOf(details->result());
}

const ir::Procedure *Entities::procedureOf(const Symbol &named) {
  const Symbol &symbol = semantics::BypassGeneric(named).GetUltimate();
  const ir::Procedure *&known = procedures_[&symbol];
  if (known) return known;

  ir::Procedure described = namedProcedure(symbol);
  if (isDefinedHere(described)) return known = definitions_.at(described.symbol);
  const std::string key = described.symbol + signatureOf(symbol);
  if (!described.symbol.empty() && declarations_.contains(key)) return known = declarations_.at(key);

  ir::Procedure &procedure = program_.procedures.emplace_back(std::move(described));
  declarations_[key] = known = &procedure;
  describeInterface(procedure, symbol);
  return &procedure;
}

const ir::Procedure *Entities::ownerOf(const Scope &scope) {
  if (const auto known = owners_.find(&scope); known != owners_.end()) return known->second;
  if (scope.IsTopLevel() || scope.kind() == Scope::Kind::Module) return nullptr;
  if (scope.kind() == Scope::Kind::Subprogram && scope.symbol()) return procedureOf(*scope.symbol());
  return ownerOf(scope.parent());
}

} // namespace f90cuda::frontend
