#include "facts/visibility.h"

#include "ir/intrinsics.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::facts {
using namespace ir;
namespace {

/// The same storage, of the same type and shape, in another declaration of a COMMON block.
bool isSameInCommon(const Variable &a, const Variable &b) {
  const auto sameBounds = [](const Bounds &x, const Bounds &y) {
    return equal(x.lower, y.lower) && equal(x.upper, y.upper);
  };
  return a.storage == Storage::Common && b.storage == Storage::Common && a.commonSymbol == b.commonSymbol &&
         a.commonOffset == b.commonOffset && a.type == b.type && a.pointer == b.pointer &&
         a.type.category != Category::Character && std::ranges::equal(a.bounds, b.bounds, sameBounds);
}

/// Whether the procedure can declare an object of a polymorphic designator's declared type.
bool canDeclareLike(const Procedure &procedure, const Expr &object) {
  const DerivedType &type = *object.type.derived;
  if (type.module.empty() || type.parameterized || procedure.pure) return false;
  if (type.module == moduleOf(procedure)) return !declares(procedure, type.name);
  // The type is public if something was declared with it outside its module.
  const Variable &declared = *(object.op == Op::Index ? *object.args[0] : object).variable;
  return declared.storage != Storage::Associate && (declared.owner || declared.module != type.module);
}

/// Whether a BLOCK or an ASSOCIATE gives the name to something else.
bool isHiddenInConstruct(const Procedure &procedure, const Variable &variable, const std::string &name) {
  const auto hides = [&](const Variable *other) { return other != &variable && other->name == name; };
  return contains(procedure.body, [&](const Stmt &stmt) {
    return std::ranges::any_of(stmt.locals, hides) ||
           std::ranges::any_of(stmt.associations, hides, &Association::name);
  });
}

} // namespace

const std::string &moduleOf(const Procedure &procedure) {
  return procedure.host && procedure.module.empty() ? moduleOf(*procedure.host) : procedure.module;
}

bool declares(const Procedure &procedure, const std::string &name) {
  return procedure.declaredNames.contains(name) || (procedure.host && declares(*procedure.host, name));
}

std::string visibleName(const Procedure &procedure, const Variable &variable) {
  if (const auto known = procedure.spellings.find(&variable); known != procedure.spellings.end())
    return known->second;
  if (variable.owner == &procedure) return variable.name;
  if (variable.storage == Storage::Common)
    for (const Variable *local : procedure.locals)
      if (isSameInCommon(*local, variable)) return local->name;
  const bool ofOwnModule =
      !variable.owner && !variable.module.empty() && variable.module == moduleOf(procedure);
  const std::string outer = procedure.host ? visibleName(*procedure.host, variable)
                            : ofOwnModule  ? variable.name
                                           : "";
  return procedure.declaredNames.contains(outer) ? "" : outer;
}

bool canImport(const Procedure &procedure, const Variable &variable) {
  return !variable.owner && !variable.module.empty() && !variable.isPrivate &&
         variable.module != moduleOf(procedure);
}

bool isAccessible(const Procedure &procedure, const Variable &member) {
  return !member.isPrivate || member.module.empty() || member.module == moduleOf(procedure);
}

bool isParentComponent(const Type &parent, const Variable &member) {
  return parent.derived && parent.derived->extends && parent.derived->components.front() == &member;
}

bool canName(const Procedure &procedure, const ExprPtr &designator) {
  if (!designator) return true;
  const Expr &node = *designator;
  if (node.op == Op::Call || node.op == Op::Unknown) return false;
  if (calls(node, Intrinsic::SameTypeAs) && !canDeclareLike(procedure, *node.args[0])) return false;
  if (node.op == Op::Variable) {
    const Variable &variable = *node.variable;
    if (variable.storage == Storage::Temporary || variable.storage == Storage::Associate ||
        variable.storage == Storage::Index)
      return variable.owner == &procedure || procedure.spellings.contains(&variable);
    const std::string name = visibleName(procedure, variable);
    const bool own = variable.owner == &procedure || procedure.spellings.contains(&variable);
    return name.empty() ? canImport(procedure, variable)
                        : own || !isHiddenInConstruct(procedure, variable, name);
  }
  if (node.op == Op::Component) {
    if (!isAccessible(procedure, *node.variable)) return false;
    ExprPtr parent = node.args[0];
    while (parent->op == Op::Component && isParentComponent(parent->args[0]->type, *parent->variable))
      parent = parent->args[0];
    return canName(procedure, parent);
  }
  return std::ranges::all_of(node.args, [&](const ExprPtr &arg) { return canName(procedure, arg); });
}

} // namespace f90cuda::facts
