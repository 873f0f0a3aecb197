#include "facts/thread_variables.h"

#include "facts/definitions.h"
#include "facts/statement_effects.h"
#include "ir/intrinsics.h"
#include "ir/walk.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace f90cuda::facts {
using namespace ir;
namespace {

bool isNameLetter(char letter) { return llvm::isAlnum(letter) || letter == '_'; }

void collectPrivateUses(const std::vector<ThreadConstruct> &constructs, const Variable &variable,
                        std::set<const Stmt *> &found) {
  for (const ThreadConstruct &construct : constructs) {
    const auto lists = [&](const Clause &clause) {
      return clause.name == "private" && llvm::is_contained(llvm::split(clause.argument, ','), variable.name);
    };
    if (construct.directive.takesLoop() && std::ranges::any_of(construct.directive.clauses, lists))
      walk(construct.statements.front().body, [&](const Stmt &stmt) { found.insert(&stmt); });
    else
      collectPrivateUses(construct.inner, variable, found);
  }
}

} // namespace

void VariableUse::addHead(const Stmt &stmt, const AdoptionContext &context) {
  const StatementEffects effects = effectsOf(stmt, {context.aliases, context.procedure});
  for (const auto *designators : {&effects.modified, &effects.rebound})
    for (const ExprPtr &designator : *designators) {
      const Variable *root = rootOf(designator);
      for (auto alias = context.aliases.selectors.find(root); alias != context.aliases.selectors.end();
           alias = context.aliases.selectors.find(root))
        root = rootOf(alias->second);
      if (root && root->storage != Storage::Index) modified.insert(root);
    }
  if (stmt.kind == Kind::Do) indices.insert(stmt.ranges.front().index);
  hasCalls |= effects.opaque || !effects.calls.empty() || !effects.finalized.empty();
  const auto see = [&](const ExprPtr &node) {
    if (node->op == Op::Variable) mentioned.insert(node->variable);
    if (node->op == Op::ImpliedDo && node->variable->storage != Storage::Index)
      indices.insert(node->variable);
    seesThreads |= node->op == Op::Call || node->op == Op::Unknown ||
                   (node->op == Op::Variable && node->variable->isVolatile) ||
                   (node->op == Op::Intrinsic && infoOf(*node).family == IntrinsicFamily::HostOnly &&
                    infoOf(*node).effect != ArgumentEffect::Inquires);
  };
  forEachExpr(stmt, [&](const ExprPtr &expr) { walk(expr, see); });
  if (!isIndivisible(stmt)) return;
  walkExprs(stmt.body, see);
  walkExprs(stmt.otherwise, see);
}

void VariableUse::add(std::span<const Stmt> statements, const AdoptionContext &context) {
  for (const Stmt &stmt : statements) {
    addHead(stmt, context);
    if (isIndivisible(stmt)) continue;
    add(stmt.body, context);
    add(stmt.otherwise, context);
  }
}

const Variable *variableNamed(const Procedure &procedure, const std::string &name) {
  if (name.empty() || !std::ranges::all_of(name, isNameLetter))
    throw ThreadingObstacle{"'" + name + "' in a clause is not a plain name"};
  const Variable *found = nullptr;
  for (const auto &[variable, spelling] : procedure.spellings) {
    if (spelling != name || variable->storage == Storage::Index ||
        (variable->owner && variable->owner->kind == ProcedureKind::StatementFunction))
      continue;
    if (found || variable->storage == Storage::Associate)
      throw ThreadingObstacle{"'" + name + "' in a clause may mean several things"};
    found = variable;
  }
  return found;
}

Variables listedIn(const ThreadDirective &directive, std::initializer_list<std::string_view> clauses,
                   const Procedure &procedure) {
  Variables listed;
  for (const Clause &clause : directive.clauses) {
    if (std::ranges::count(clauses, clause.name) == 0) continue;
    const std::size_t colon = clause.name == "reduction" ? clause.argument.find(':') : std::string::npos;
    for (const llvm::StringRef name : llvm::split(llvm::StringRef(clause.argument).substr(colon + 1), ','))
      if (const Variable *variable = variableNamed(procedure, name.str())) listed.insert(variable);
  }
  return listed;
}

Variables mappedScalars(const ThreadDirective &directive, const Procedure &procedure) {
  Variables mapped;
  for (const auto &[name, argument] : directive.clauses) {
    if (name != "map" && name != "copy" && name != "copyout") continue;
    int depth = 0;
    std::string item;
    for (const char letter : argument + ',') {
      depth += (letter == '(' ? 1 : 0) - (letter == ')' ? 1 : 0);
      if (depth > 0 || (letter != ',' && letter != ':')) {
        item += letter;
        continue;
      }
      if (letter == ',' && std::ranges::all_of(item, isNameLetter))
        mapped.insert(variableNamed(procedure, item));
      item.clear();
    }
  }
  return mapped;
}

Variables readBy(const Clause &clause, const Procedure &procedure) {
  Variables read;
  for (llvm::StringRef rest = clause.argument; !rest.empty();) {
    const llvm::StringRef name = rest.take_while(isNameLetter);
    rest = rest.drop_front(std::max<std::size_t>(name.size(), 1));
    if (name.empty()) continue;
    const Variable *variable = variableNamed(procedure, name.str());
    if (rest.starts_with("(") || rest.starts_with("%") || (variable && variable->rank() > 0))
      throw ThreadingObstacle{"the clause '" + clause.name + "' has more than scalars in it"};
    if (variable) read.insert(variable);
  }
  return read;
}

bool isOnlyPrivate(const Variable &variable, const AdoptionContext &context) {
  if (variable.storage != Storage::Local || variable.owner != &context.procedure || variable.inNamelist ||
      isSeenByInternalProcedures(&variable))
    return false;
  std::set<const Stmt *> privateUses;
  collectPrivateUses(context.constructs, variable, privateUses);
  return !contains(context.procedure.body, [&](const Stmt &stmt) {
    bool uses = false;
    forEachExpr(stmt, [&](const ExprPtr &expr) { uses = uses || mentions(expr, &variable); });
    return uses && !privateUses.contains(&stmt);
  });
}

} // namespace f90cuda::facts
