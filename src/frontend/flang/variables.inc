#include "frontend/flang/entities.h"
#include "frontend/flang/expressions.h"
#include "frontend/intrinsics.h"
#include "ir/build.h"

namespace f90cuda::frontend {
namespace {

bool isSavedByItself(const Symbol &symbol) {
  if (symbol.owner().kind() != Scope::Kind::MainProgram) return semantics::IsSaved(symbol);
  return (symbol.attrs().test(Attr::SAVE) && !symbol.implicitAttrs().test(Attr::SAVE)) ||
         symbol.owner().hasSAVE() || symbol.test(Symbol::Flag::InDataStmt) ||
         semantics::HasDeclarationInitializer(symbol);
}

bool isSaved(const Symbol &symbol) {
  if (isSavedByItself(symbol)) return true;
  const semantics::EquivalenceSet *partners = semantics::FindEquivalenceSet(symbol);
  return partners && std::ranges::any_of(*partners, [](const semantics::EquivalenceObject &partner) {
           return isSavedByItself(partner.symbol);
         });
}

ir::Storage storageOf(const Symbol &symbol) {
  const Scope::Kind scope = symbol.owner().kind();
  if (scope == Scope::Kind::DerivedType) return ir::Storage::Component;
  if (symbol.HasLocalLocality()) return ir::Storage::Local;
  if (scope == Scope::Kind::Forall) return ir::Storage::Index;
  if (symbol.has<semantics::AssocEntityDetails>()) return ir::Storage::Associate;
  if (semantics::IsNamedConstant(symbol)) return ir::Storage::Constant;
  if (semantics::IsDummy(symbol)) return ir::Storage::Dummy;
  if (semantics::IsFunctionResult(symbol)) return ir::Storage::Result;
  if (semantics::FindCommonBlockContaining(symbol)) return ir::Storage::Common;
  if (scope == Scope::Kind::Module) return ir::Storage::Module;
  return isSaved(symbol) ? ir::Storage::Saved : ir::Storage::Local;
}

ir::Intent intentOf(const Symbol &symbol) {
  if (semantics::IsIntentIn(symbol)) return ir::Intent::In;
  if (semantics::IsIntentOut(symbol)) return ir::Intent::Out;
  return semantics::IsIntentInOut(symbol) ? ir::Intent::InOut : ir::Intent::Unspecified;
}

bool isVolatile(const Symbol &symbol) {
  return symbol.attrs().test(Attr::VOLATILE) || symbol.test(Symbol::Flag::OmpThreadprivate);
}

std::string commonSymbolOf(const Symbol &block) {
  if (const std::string *label = block.GetBindName()) return *label;
  return block.name().empty() ? "__BLNK__" : block.name().ToString() + "_";
}

std::int64_t opaqueBytesOf(const Symbol &symbol) {
  const auto type = evaluate::DynamicType::From(symbol);
  if (type && type->category() == common::TypeCategory::Character)
    return type->kind() * type->knownLength().value_or(0);
  return semantics::IsIsoCType(evaluate::GetDerivedTypeSpec(type)) ? sizeof(void *) : 0;
}

bool bindsAssignment(const Scope &type) {
  return std::any_of(type.begin(), type.end(), [](const auto &entry) {
    const auto *generic = entry.second->template detailsIf<semantics::GenericDetails>();
    return generic && generic->kind().IsAssignment();
  });
}

} // namespace

const Symbol &entityOf(const Symbol &symbol) {
  for (const Symbol *link = &symbol;;) {
    const auto *use = link->detailsIf<semantics::UseDetails>();
    const auto *host = link->HasLocalLocality() ? nullptr : link->detailsIf<semantics::HostAssocDetails>();
    if (!use && !host) return *link;
    link = use ? &use->symbol() : &host->symbol();
  }
}

bool isVariable(const Symbol &symbol) {
  return symbol.has<semantics::ObjectEntityDetails>() || symbol.has<semantics::EntityDetails>() ||
         symbol.has<semantics::AssocEntityDetails>() || symbol.HasLocalLocality() ||
         semantics::IsDummy(symbol) || semantics::IsProcedurePointer(symbol);
}

std::string moduleOf(const Scope &scope) {
  if (scope.IsTopLevel()) return {};
  return scope.IsModule() ? scope.GetName()->ToString() : moduleOf(scope.parent());
}

ir::Type Entities::typeOf(const std::optional<evaluate::DynamicType> &type) {
  if (!type || type->IsTypelessIntrinsicArgument() || type->IsAssumedType()) return {};
  switch (type->category()) {
  case common::TypeCategory::Integer: return {ir::Category::Integer, type->kind()};
  case common::TypeCategory::Real: return {ir::Category::Real, type->kind()};
  case common::TypeCategory::Complex: return {ir::Category::Complex, type->kind()};
  case common::TypeCategory::Logical: return {ir::Category::Logical, type->kind()};
  case common::TypeCategory::Character: return {ir::Category::Character, type->kind()};
  default: break;
  }
  const semantics::DerivedTypeSpec *derived = evaluate::GetDerivedTypeSpec(*type);
  // What the types of intrinsic modules hold is each compiler's own affair.
  if (!derived || !derived->GetScope() || isIntrinsicModule(moduleOf(derived->typeSymbol().owner())))
    return {.polymorphic = type->IsPolymorphic()};
  return {ir::Category::Derived, 0, derivedTypeOf(*derived->GetScope()), type->IsPolymorphic()};
}

const ir::DerivedType *Entities::derivedTypeOf(const Scope &scope) {
  if (const auto known = types_.find(&scope); known != types_.end()) return known->second;
  ir::DerivedType &type = program_.types.emplace_back();
  types_[&scope] = &type;

  const Symbol &symbol = *scope.GetSymbol();
  const auto &details = symbol.get<semantics::DerivedTypeDetails>();
  type.name = symbol.name().ToString();
  if (symbol.owner().kind() == Scope::Kind::Module) type.module = moduleOf(symbol.owner());
  type.finalizable = !details.finals().empty();
  type.definedAssignment = bindsAssignment(scope);
  type.parameterized = !details.paramNameOrder().empty();
  for (const parser::CharBlock &name : details.componentNames()) {
    const auto member = scope.find(name);
    if (member == scope.end()) continue;
    type.extends |= member->second->test(Symbol::Flag::ParentComp);
    type.components.push_back(variableOf(*member->second));
  }
  return &type;
}

const ir::Variable *Entities::componentOf(const Symbol &symbol) {
  derivedTypeOf(symbol.owner());
  return variableOf(symbol);
}

ir::Variable *Entities::variableOf(const Symbol &symbol) {
  const Symbol &entity = entityOf(symbol);
  ir::Variable *&variable = variables_[&entity];
  if (!variable) {
    variable = &program_.addVariable({.name = entity.name().ToString()});
    describeObject(*variable, entity);
  }
  // A scope may make volatile what it gets by association.
  variable->isVolatile |= isVolatile(symbol);
  return variable;
}

void Entities::describeObject(ir::Variable &variable, const Symbol &symbol) {
  const Symbol &declared = symbol.GetUltimate();
  const Scope &scope = symbol.owner();
  variable.storage = storageOf(symbol);
  variable.allocatable = semantics::IsAllocatable(declared);
  variable.isCrayPointee = declared.test(Symbol::Flag::CrayPointee);
  variable.pointer = semantics::IsPointer(declared) || variable.isCrayPointee;
  variable.target = declared.attrs().test(Attr::TARGET);
  variable.contiguous = declared.attrs().test(Attr::CONTIGUOUS);
  variable.isVolatile = isVolatile(declared);
  variable.inNamelist = symbol.test(Symbol::Flag::InNamelist);
  variable.isCoarray = declared.Corank() > 0;
  variable.hasAssumedLength = semantics::IsAssumedLengthCharacter(declared);
  variable.opaqueBytes = opaqueBytesOf(declared);
  variable.equivalenced = semantics::FindEquivalenceSet(symbol) != nullptr;
  variable.isPrivate = symbol.attrs().test(Attr::PRIVATE) || scope.IsSubmodule();
  if (variable.storage == ir::Storage::Dummy) {
    variable.intent = intentOf(symbol);
    variable.optional = semantics::IsOptional(symbol);
    variable.value = semantics::IsValue(symbol);
  }
  if (variable.storage == ir::Storage::Common) {
    const Symbol &block = *semantics::FindCommonBlockContaining(symbol);
    variable.commonSymbol = commonSymbolOf(block);
    variable.commonOffset = static_cast<std::int64_t>(symbol.offset());
    variable.isVolatile |= isVolatile(block);
  }
  if (scope.kind() == Scope::Kind::Module || scope.IsDerivedType()) variable.module = moduleOf(scope);

  // These steps can lead back here, so the type and the rank come first.
  const bool isData = !semantics::IsProcedure(declared);
  if (isData && !semantics::IsAssumedRank(declared)) variable.bounds.resize(declared.Rank());
  if (isData) variable.type = typeOf(evaluate::DynamicType::From(declared));
  if (!scope.IsDerivedType()) variable.owner = ownerOf(scope);
  if (isData) describeShape(variable, declared);
}

void Entities::describeShape(ir::Variable &variable, const Symbol &symbol) {
  const auto *object = symbol.detailsIf<semantics::ObjectEntityDetails>();
  Expressions expressions{*this};
  // A kernel carries a callee's initialised variable with it, if nothing stores that.
  constexpr std::size_t largestTable = 65536;
  const bool mayBeTable = variable.storage == ir::Storage::Saved && variable.type.isArithmeticOrLogical() &&
                          !variable.pointer && symbol.size() <= largestTable && !hasSkippedData &&
                          symbol.owner().kind() == Scope::Kind::Subprogram;
  const bool hasInitial =
      variable.storage == ir::Storage::Constant || variable.storage == ir::Storage::Component || mayBeTable;
  if (hasInitial && object && object->init()) variable.initial = expressions.lower(*object->init());

  if (semantics::IsAssumedRank(symbol)) {
    variable.shape = ir::Shape::AssumedRank;
    return;
  }
  if (variable.bounds.empty()) return;
  if (const auto *name = symbol.detailsIf<semantics::AssocEntityDetails>(); name && name->IsAssumedSize()) {
    variable.shape = ir::Shape::AssumedSize;
    variable.bounds[0].lower = ir::integer(1);
    return;
  }
  // An associate name has the bounds of its selector.
  if (!object || semantics::IsAllocatableOrPointer(symbol)) {
    variable.shape = ir::Shape::Deferred;
    return;
  }
  variable.shape = object->IsAssumedShape() ? ir::Shape::AssumedShape : ir::Shape::Explicit;
  for (std::size_t dimension = 0; dimension < variable.bounds.size(); ++dimension) {
    const semantics::ShapeSpec &declared = object->shape()[dimension];
    ir::Bounds &bounds = variable.bounds[dimension];
    bounds.lower = expressions.lower(declared.lbound().GetExplicit());
    if (!bounds.lower) bounds.lower = ir::integer(1);
    bounds.upper = expressions.lower(declared.ubound().GetExplicit());
    if (!declared.ubound().isStar()) continue;
    if (const ir::ExprPtr &values = variable.initial) {
      const auto extent = values->rank > 1 ? values->extents.at(dimension) : std::ssize(values->args);
      bounds.upper = bounds.lower + ir::integer(extent - 1);
    } else {
      variable.shape = ir::Shape::AssumedSize;
    }
  }
}

const ir::Variable *Entities::indexOf(parser::CharBlock name, const ir::Procedure *owner) {
  const ir::Variable *&index = indices_[name.begin()];
  if (!index)
    index = &program_.addVariable(
        {.name = name.ToString(), .type = ir::indexType, .storage = ir::Storage::Index, .owner = owner});
  return index;
}

void Entities::finish() {
  for (ir::Variable &variable : program_.variables) variable.target |= escaped_.contains(&variable);
  // Types can hold each other through allocatable components, hence the repetition.
  for (bool changed = true; changed;) {
    changed = false;
    for (ir::DerivedType &type : program_.types)
      for (const ir::Variable *member : type.components) {
        const ir::DerivedType *inner = member->type.derived;
        if (!inner || member->pointer) continue;
        changed |= (inner->finalizable && !type.finalizable) ||
                   (inner->definedAssignment && !type.definedAssignment);
        type.finalizable |= inner->finalizable;
        type.definedAssignment |= inner->definedAssignment;
      }
  }
}

} // namespace f90cuda::frontend
