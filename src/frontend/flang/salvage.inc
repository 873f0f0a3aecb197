// Keeps from Flang the parts of a file that it refuses and gfortran accepts, so that the rest is translated.
#include "frontend/flang/statement_table.h"
#include "frontend/flang/tree_walk.h"
#include "frontend/intrinsics.h"
#include "frontend/unsupported.h"

namespace f90cuda::frontend {
namespace {

/// What Flang said in earlier attempts, by the place in its text of the file, which is the same each time.
using SemanticErrors = std::map<std::ptrdiff_t, std::string>;
/// The execution parts that were emptied, with the reasons.
using Withheld = std::map<const parser::Block *, std::string>;

/// Finds the last statement of a part of the tree, and any ENTRY.
struct Ending : TreeVisitor {
  using TreeVisitor::enter;
  void statement(parser::CharBlock source, std::optional<parser::Label> /*label*/) override { last = source; }
  bool enter(const parser::Expr & /*expr*/) override { return false; }
  bool enter(const parser::EntryStmt & /*entry*/) override { return hasEntry = true; }
  parser::CharBlock last;
  bool hasEntry = false;
};

/// Empties each procedure that has an error among its executable statements. Its interface stays.
class Withholder {
public:
  Withholder(parser::CharBlock text, const SemanticErrors &knownErrors) : text_(text), errors_(knownErrors) {}

  template <typename Item> void visitAll(const std::list<Item> &items) {
    for (const Item &item : items) dispatch(item.u, [&](const auto &unit) { this->visit(unit); });
  }

  Withheld withheld;

private:
  template <typename Unit> void visit(const Unit &unit) {
    if constexpr (isOneOf<Unit, parser::Module, parser::Submodule>) {
      if (const auto &contained = std::get<2>(unit.t)) visitAll(std::get<1>(contained->t));
    } else if constexpr (!isDirective<Unit> && !std::is_same_v<Unit, parser::BlockData>) {
      const auto &[head, declarations, statements, contained, end] = unit.t;
      Ending before;
      descendEach(before, head, declarations);
      if (!before.last.empty()) passed_ = before.last.end();
      consider(statements.v, (contained ? std::get<0>(contained->t).source : end.source).begin());
      if (contained) visitAll(std::get<1>(contained->t));
      passed_ = end.source.end();
    }
  }

  void consider(const parser::Block &statements, const char *end) {
    const auto error = errors_.lower_bound(passed_ - text_.begin());
    if (error == errors_.end() || error->first >= end - text_.begin()) return;
    Ending execution;
    descend(statements, execution);
    if (execution.hasEntry) return; // Other units may call it.
    const_cast<parser::Block &>(statements).clear();
    withheld[&statements] = error->second;
  }

  parser::CharBlock text_;
  const SemanticErrors &errors_;
  const char *passed_ = text_.begin();
};

/// Takes the INTRINSIC attribute from the names that only gfortran knows, as if they had not been declared.
class GnuDeclarations : public TreeVisitor {
public:
  using TreeVisitor::enter;
  bool enter(const parser::Expr & /*expr*/) override { return false; }

  bool enter(const parser::IntrinsicStmt &declaration) override {
    const_cast<parser::IntrinsicStmt &>(declaration).v.remove_if([&](const parser::Name &name) {
      if (isGnu(name)) names_.push_back(name.source);
      return isGnu(name);
    });
    return false;
  }

  bool enter(const parser::TypeDeclarationStmt &declaration) override {
    auto &[type, attributes, entities] = const_cast<parser::TypeDeclarationStmt &>(declaration).t;
    const auto nameOf = [](const parser::EntityDecl &entity) -> const parser::Name & {
      return std::get<0>(entity.t);
    };
    const auto isIntrinsic = [](const parser::AttrSpec &spec) {
      return std::holds_alternative<parser::Intrinsic>(spec.u);
    };
    if (std::ranges::all_of(entities, isGnu, nameOf) && attributes.remove_if(isIntrinsic) > 0)
      for (const parser::EntityDecl &entity : entities) names_.push_back(nameOf(entity).source);
    return false;
  }

  /// Refuses the file if a name may now mean an entity that the declaration was hiding.
  void check(const semantics::SemanticsContext &context, const StatementTable &table) const {
    for (const parser::CharBlock name : names_) {
      const Scope &scope = context.FindScope(name);
      const Symbol *symbol = scope.FindSymbol(name);
      const Scope &owner = symbol ? symbol->GetUltimate().owner() : scope;
      if (scope.kind() == Scope::Kind::Module || (&owner != &scope && !owner.IsGlobal()))
        throw UnsupportedFile{table[table.find(name)].location,
                              "Flang lacks the intrinsic '" + name.ToString() + "'"};
    }
  }

private:
  static bool isGnu(const parser::Name &name) { return isGnuOnlyIntrinsic(name.ToString()); }

  std::vector<parser::CharBlock> names_;
};

} // namespace
} // namespace f90cuda::frontend
