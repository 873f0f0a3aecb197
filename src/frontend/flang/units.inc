// Program units: finds the procedures that a file defines, and lowers each one.
#include "frontend/flang/bodies.h"
#include "frontend/intrinsics.h"
#include "frontend/jumps.h"
#include "frontend/unsupported.h"

namespace f90cuda::frontend {
namespace {

bool hasDefinedIo(const Scope &scope) {
  for (const auto &[name, symbol] : scope)
    if (const auto *generic = symbol->detailsIf<semantics::GenericDetails>())
      if (std::holds_alternative<common::DefinedIo>(generic->kind().u)) return true;
  return std::ranges::any_of(scope.children(), hasDefinedIo);
}

void collectNames(const Scope &scope, std::set<std::string> &names) {
  for (const auto &[name, symbol] : scope) {
    const bool isIntrinsic = symbol->GetUltimate().attrs().test(Attr::INTRINSIC);
    if (isIntrinsic && isFlangOnlyIntrinsic(name.ToString()))
      throw UnsupportedProcedure{"'" + name.ToString() + "' is an intrinsic to Flang but not to gfortran"};
    const bool isOwnIntrinsic = isIntrinsic && symbol->GetUltimate().name() == name;
    if (!isOwnIntrinsic && !symbol->has<semantics::HostAssocDetails>()) names.insert(name.ToString());
  }
  for (const Scope &inner : scope.children())
    if (inner.kind() != Scope::Kind::Subprogram && !inner.IsDerivedType()) collectNames(inner, names);
}

/// Finds the first statement of a part of the tree, its statement functions, and any ENTRY.
struct Outline : TreeVisitor {
  using TreeVisitor::enter;
  void statement(parser::CharBlock source, std::optional<parser::Label> /*label*/) override {
    if (first.empty()) first = source;
  }
  bool enter(const parser::Expr & /*expr*/) override { return false; }
  bool enter(const parser::EntryStmt & /*entry*/) override { return hasEntry = true; }
  bool enter(const parser::StmtFunctionStmt &function) override {
    functions.push_back(&partOf<parser::Name>(function));
    return false;
  }
  parser::CharBlock first;
  std::vector<const parser::Name *> functions;
  bool hasEntry = false;
};

/// Fills in a procedure's `specifiedNames` and `externalNames`. The symbols cannot tell these: Flang makes a
/// dummy implicitly EXTERNAL when it is called, whatever was declared.
class SpecifiedNames : public TreeVisitor {
public:
  SpecifiedNames(ir::Procedure &procedure, const Scope &scope) : procedure_(procedure), scope_(scope) {}

  using TreeVisitor::enter;
  bool enter(const parser::StmtFunctionStmt & /*function*/) override { return false; }
  bool enter(const parser::Name &name) override { return add(procedure_.specifiedNames, name); }
  bool enter(const parser::ProcDecl &declaration) override {
    return add(procedure_.externalNames, partOf<parser::Name>(declaration));
  }

  bool enter(const parser::ExternalStmt &declaration) override {
    for (const parser::Name &name : declaration.v) add(procedure_.externalNames, name);
    return true;
  }

  bool enter(const parser::TypeDeclarationStmt &declaration) override {
    const auto &[type, attributes, entities] = declaration.t;
    for (const parser::AttrSpec &attribute : attributes)
      if (std::holds_alternative<parser::External>(attribute.u))
        for (const parser::EntityDecl &entity : entities)
          add(procedure_.externalNames, std::get<0>(entity.t));
    return true;
  }

private:
  /// Components and the dummies of interface bodies belong to other scopes.
  bool add(std::set<std::string> &names, const parser::Name &name) const {
    if (name.symbol && &name.symbol->owner() == &scope_) names.insert(name.ToString());
    return true;
  }

  ir::Procedure &procedure_;
  const Scope &scope_;
};

class Units {
public:
  Units(semantics::SemanticsContext &context, StatementTable &table, const Withheld &withheld,
        ir::Program &program)
      : context_(context), table_(table), withheld_(withheld), entities_(program),
        hasDefinedIo_(hasDefinedIo(context.globalScope())) {}

  void lower(const parser::Program &tree) {
    findAll(tree.v);
    for (const Definition &definition : definitions_) {
      definition.procedure->explicitInterface = true;
      if (const Symbol *symbol = definition.scope->symbol())
        entities_.describeInterface(*definition.procedure, *symbol);
    }
    for (const Definition &definition : definitions_) {
      try {
        lowerBody(definition);
      } catch (const UnsupportedProcedure &obstacle) {
        definition.procedure->obstacle = obstacle.reason;
      }
    }
    shareObstacles();
    entities_.finish();
  }

private:
  struct Definition {
    ir::Procedure *procedure;
    ir::Procedure *outermost; ///< Its host's host, its host, or itself.
    const Scope *scope;
    ir::Procedure *host = nullptr;
    const parser::Block *statements = nullptr; ///< Null for a statement function.
    ir::StatementId end = ir::noStatement;
    bool hasEntry = false;
  };

  template <typename Item> void findAll(const std::list<Item> &items, ir::Procedure *host = nullptr) {
    for (const Item &item : items) dispatch(item.u, [&](const auto &unit) { this->find(unit, host); });
  }

  template <typename Unit> void find(const Unit &unit, ir::Procedure *host) {
    if constexpr (isOneOf<Unit, parser::Module, parser::Submodule>) {
      checkDeclarations(partOf<parser::SpecificationPart>(unit));
      if (const auto &contained = std::get<2>(unit.t)) findAll(std::get<1>(contained->t));
    } else if constexpr (!isDirective<Unit> && !std::is_same_v<Unit, parser::BlockData>) {
      const auto &[head, declarations, statements, contained, end] = unit.t;
      checkDeclarations(declarations);
      const Scope &scope = semantics::GetProgramUnitContaining(context_.FindScope(end.source));
      ir::Procedure &procedure = entities_.declare(scope);
      Outline header;
      Outline specification;
      Outline execution;
      descend(head, header);
      descend(declarations, specification);
      descend(statements, execution);
      SpecifiedNames names{procedure, scope};
      descend(declarations, names);
      procedure.savesAll = scope.hasSAVE();

      const ir::StatementId last = table_.find(end.source);
      procedure.endLabel = table_[last].label;
      procedure.end = contained ? table_.find(std::get<0>(contained->t).source) : last;
      procedure.firstExecutable = idOf(execution.first, procedure.end);
      procedure.header = idOf(header.first, ir::noStatement);
      procedure.first = header.first.empty()
                            ? std::min(idOf(specification.first, last), procedure.firstExecutable)
                            : procedure.header + 1;
      procedure.location = table_[header.first.empty() ? procedure.first : procedure.header].location;

      ir::Procedure *outermost = host ? host : &procedure;
      definitions_.push_back(
          {&procedure, outermost, &scope, host, &statements.v, last, specification.hasEntry});
      for (const parser::Name *name : specification.functions)
        addStatementFunction(*name, procedure, *outermost);
      if (contained) findAll(std::get<1>(contained->t), &procedure);
    }
  }

  void addStatementFunction(const parser::Name &name, ir::Procedure &host, ir::Procedure &outermost) {
    const ir::StatementId head = table_.find(name.source);
    const Scope *scope = name.symbol ? name.symbol->scope() : nullptr;
    if (!scope)
      throw UnsupportedFile{table_[head].location, "the name '" + name.ToString() + "' was not resolved"};
    ir::Procedure &function = entities_.declare(*scope);
    function.location = table_[head].location;
    definitions_.push_back({&function, &outermost, scope, &host, nullptr, head});
  }

  ir::StatementId idOf(parser::CharBlock text, ir::StatementId otherwise) const {
    return text.empty() ? otherwise : table_.find(text);
  }

  /// A named constant would carry Flang's value into any procedure, and into other files.
  void checkDeclarations(const parser::SpecificationPart &declarations) const {
    const std::string name = disagreementIn(declarations);
    if (name.empty()) return;
    Outline outline;
    descend(declarations, outline);
    throw UnsupportedFile{table_[table_.find(outline.first)].location,
                          "a declaration depends on the value of '" + name + "'"};
  }

  void lowerBody(const Definition &definition) {
    ir::Procedure &procedure = *definition.procedure;
    Bodies bodies{entities_, table_, procedure, *definition.scope, hasDefinedIo_};
    collectNames(*definition.scope, procedure.declaredNames);
    if (const auto reason = withheld_.find(definition.statements); reason != withheld_.end())
      throw UnsupportedProcedure{reason->second};
    if (definition.hasEntry) throw UnsupportedProcedure{"it has an ENTRY"};
    bodies.declarations(procedure.locals, procedure.specifications);
    if (definition.statements) {
      procedure.body = bodies.executionPart(*definition.statements, definition.end);
      checkJumps(procedure.body);
    } else {
      procedure.body.push_back(bodies.definition(*definition.scope->symbol(), definition.end));
      for (const auto &[variable, name] : procedure.spellings)
        if (variable->owner != &procedure) definition.host->spellings.emplace(variable, name);
    }
    procedure.hasBody = true;
  }

  /// A host and the procedures in it share variables with no call in between, so all or none are lowered.
  void shareObstacles() {
    std::map<const ir::Procedure *, const ir::Procedure *> causes;
    for (const Definition &definition : definitions_)
      if (!definition.procedure->obstacle.empty()) causes.emplace(definition.outermost, definition.procedure);
    for (const Definition &definition : definitions_) {
      const auto cause = causes.find(definition.outermost);
      if (cause == causes.end()) continue;
      ir::Procedure &procedure = *definition.procedure;
      if (procedure.obstacle.empty())
        procedure.obstacle = "it shares variables with '" + cause->second->name + "', which is left as it is";
      procedure.hasBody = false;
      procedure.body.clear();
    }
  }

  semantics::SemanticsContext &context_;
  StatementTable &table_;
  const Withheld &withheld_;
  Entities entities_;
  bool hasDefinedIo_;
  std::vector<Definition> definitions_;
};

} // namespace
} // namespace f90cuda::frontend
