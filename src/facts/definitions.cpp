#include "facts/definitions.h"

#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::facts {

using namespace ir;

namespace {

/// The procedure, and those of its internal procedures that it uses.
std::set<const Procedure *> familyOf(const Procedure &procedure) {
  std::set<const Procedure *> family{&procedure};
  for (std::vector<const Procedure *> left{&procedure}; !left.empty();) {
    const Procedure *member = left.back();
    left.pop_back();
    walkExprs(member->body, [&](const ExprPtr &node) {
      if (node->procedure && node->procedure->host == &procedure && family.insert(node->procedure).second)
        left.push_back(node->procedure);
    });
  }
  return family;
}

bool isOpaque(const Procedure *procedure) { return !procedure->hasBody || !procedure->obstacle.empty(); }

bool headMentions(const Stmt &stmt, const Variable *variable) {
  bool found = false;
  forEachExpr(stmt, [&](const ExprPtr &expr) { found = found || mentions(expr, variable); });
  return found;
}

bool mayDefine(const Stmt &stmt, const Variable *variable) {
  const auto isIt = [&](const ExprPtr &expr) { return rootOf(expr) == variable; };
  const auto isPassed = [&](const Expr &node) {
    if (node.op == Op::Unknown) return true;
    if (node.op == Op::ImpliedDo) return node.variable == variable;
    if (node.op != Op::Call) return false;
    if (!node.procedure) return true;
    const auto &dummies = node.procedure->dummies;
    for (std::size_t number = 0; number < node.args.size(); ++number) {
      const Variable *dummy = number < dummies.size() ? dummies[number] : nullptr;
      if (isIt(node.args[number]) && !(dummy && (dummy->intent == Intent::In || dummy->value))) return true;
    }
    return false;
  };
  const bool isIntrinsicCall = stmt.kind == Kind::Call && stmt.value->op != Op::Call;
  const bool isOnlyRead = !isIntrinsicCall && stmt.kind != Kind::Unknown && stmt.kind != Kind::Block &&
                          stmt.kind != Kind::SelectType;
  bool defines =
      isIt(stmt.target) || std::ranges::count(stmt.ranges, variable, &Range::index) != 0 ||
      std::ranges::any_of(stmt.writes, [&](const ExprPtr &item) { return mentions(item, variable); }) ||
      (!isOnlyRead && headMentions(stmt, variable));
  forEachExpr(stmt, [&](const ExprPtr &expr) { defines = defines || contains(expr, isPassed); });
  return defines;
}

/// `isNew` says that the pointer has been given another target since.
bool usesOldTarget(const Body &body, const Variable *pointer, const Stmt *setter, bool isNew) {
  for (const Stmt &stmt : body) {
    bool holdsSetter = false;
    walk(stmt, [&](const Stmt &inner) { holdsSetter = holdsSetter || &inner == setter; });
    if (holdsSetter || stmt.label != 0) isNew = false;
    if (&stmt == setter) continue;
    if (stmt.kind == Kind::PointerAssign && stmt.target->variable == pointer &&
        !mentions(stmt.value, pointer)) {
      isNew = true;
    } else if (stmt.kind != Kind::Nullify && !isNew &&
               (headMentions(stmt, pointer) || usesOldTarget(stmt.body, pointer, setter, false) ||
                usesOldTarget(stmt.otherwise, pointer, setter, false))) {
      return true;
    }
  }
  return false;
}

} // namespace

bool keepsInitialValue(const Variable &variable) {
  if (variable.storage != Storage::Saved || !variable.initial || variable.target || variable.equivalenced ||
      variable.inNamelist || variable.isVolatile)
    return false;
  return std::ranges::none_of(familyOf(*variable.owner), [&](const Procedure *member) {
    return isOpaque(member) ||
           contains(member->body, [&](const Stmt &stmt) { return mayDefine(stmt, &variable); });
  });
}

bool isSeenByInternalProcedures(const Variable *variable) {
  return std::ranges::any_of(familyOf(*variable->owner), [&](const Procedure *member) {
    return member != variable->owner && (isOpaque(member) || contains(member->body, [&](const Stmt &stmt) {
                                           return headMentions(stmt, variable);
                                         }));
  });
}

bool mayUseTargetFrom(const Stmt &setter, const Variable *pointer) {
  return usesOldTarget(pointer->owner->body, pointer, &setter, false);
}

std::vector<const Procedure *> proceduresWithAddressTaken(const Program &program) {
  std::vector<const Procedure *> taken;
  for (const Procedure &procedure : program.procedures)
    walkExprs(procedure.body, [&](const ExprPtr &node) {
      const Procedure *named = node->op == Op::ProcedureName ? node->procedure : nullptr;
      if (named && !isOpaque(named) && !named->symbol.empty() && std::ranges::count(taken, named) == 0)
        taken.push_back(named);
    });
  return taken;
}

} // namespace f90cuda::facts
