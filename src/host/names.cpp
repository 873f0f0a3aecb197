#include "host/names.h"

#include "host/host.h"
#include "ir/walk.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace f90cuda::host {
using namespace ir;
namespace {

const std::string &moduleOf(const Procedure &procedure) {
  return procedure.host && procedure.module.empty() ? moduleOf(*procedure.host) : procedure.module;
}

bool declares(const Procedure &procedure, const std::string &name) {
  return procedure.declaredNames.contains(name) || (procedure.host && declares(*procedure.host, name));
}

/// The same storage, of the same type and shape, in another declaration of a COMMON block.
bool isSameInCommon(const Variable &a, const Variable &b) {
  const auto sameBounds = [](const Bounds &x, const Bounds &y) {
    return equal(x.lower, y.lower) && equal(x.upper, y.upper);
  };
  return a.storage == Storage::Common && b.storage == Storage::Common && a.commonSymbol == b.commonSymbol &&
         a.commonOffset == b.commonOffset && a.type == b.type && a.pointer == b.pointer &&
         a.type.category != Category::Character && std::ranges::equal(a.bounds, b.bounds, sameBounds);
}

/// The name under which the variable is visible without another USE; empty if there is none.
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
  if (node.op == Op::Intrinsic && node.name == "same_type_as" && !canDeclareLike(procedure, *node.args[0]))
    return false;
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

std::string Names::borrow(const std::string &module, const std::string &name) {
  constexpr std::size_t longestStem = 48;
  const std::string alias =
      "f90cuda_" + name.substr(0, longestStem) + "_" + std::to_string(borrowed_.size() + 1);
  return borrowed_.try_emplace({module, name}, alias).first->second;
}

std::string Names::variable(const Variable &variable) {
  if (const auto known = adopted_.find(&variable); known != adopted_.end()) return known->second;
  if (std::string name = visibleName(procedure_, variable); !name.empty()) return name;
  if (variable.storage == Storage::Associate || variable.storage == Storage::Index) return variable.name;
  if (!canImport(procedure_, variable))
    throw std::logic_error("'" + variable.name + "' cannot be named in '" + procedure_.name + "'");
  return borrow(variable.module, variable.name);
}

// A module's procedure may get the name from that module, which the IR does not record.
std::string Names::intrinsic(const std::string &name) {
  const auto [entry, isNew] = intrinsics_.try_emplace(name, name);
  // gfortran takes IS_CONTIGUOUS for impure once it has been through a module.
  const bool inModule = !moduleOf(procedure_).empty() && name != "is_contiguous";
  if (!isNew || (!inModule && !declares(procedure_, name))) return entry->second;
  if (declares(procedure_, name) || source_.words.contains(name)) entry->second = "f90cuda_" + name;
  support_.requireIntrinsic(name);
  imports_[support_.moduleName()].insert(entry->second == name ? name : entry->second + " => " + name);
  return entry->second;
}

std::string Names::entity(const std::string &name) {
  return *imports_[support_.moduleName()].insert(support_.require(name)).first;
}

std::string Names::launcher(const std::string &symbol) {
  return *imports_[support_.moduleName()].insert(support_.requireLauncher(symbol)).first;
}

std::string Names::marker(const MarkerKey &callee) {
  return entity("markers") + "(" + std::to_string(support_.markerIndex(callee)) + ")";
}

bool Names::isImplicit(const Variable &variable) const {
  return variable.owner == &procedure_ && variable.storage == Storage::Local && variable.rank() == 0 &&
         !adopted_.contains(&variable) && !procedure_.specifiedNames.contains(variable.name);
}

std::string Names::local(const std::string &name, const std::string &type, const std::string &shape) {
  const std::string fullName = "f90cuda_" + name;
  declarations_[fullName] = type + " :: " + fullName + shape;
  return fullName;
}

std::string Names::mold(const DerivedType &type) {
  const std::string name = type.module == moduleOf(procedure_) ? type.name : borrow(type.module, type.name);
  return molds_.try_emplace(name, "f90cuda_mold" + std::to_string(molds_.size() + 1)).first->second;
}

Lines Names::inOwnScope(const Lines &statements, const Lines &declarations) {
  if (borrowed_.empty() && molds_.empty() && declarations.empty()) return statements;
  Lines lines{"block"};
  for (const auto &[entity, alias] : std::exchange(borrowed_, {}))
    lines.push_back("  use " + entity.first + ", only: " + alias + " => " + entity.second);
  for (const auto &[type, name] : std::exchange(molds_, {}))
    lines.push_back("  class(" + type + "), allocatable :: " + name);
  for (const Lines *part : {&declarations, &statements})
    for (const std::string &statement : *part) lines.push_back("  " + statement);
  lines.emplace_back("end block");
  return lines;
}

Lines Names::useStatements() const {
  Lines lines;
  for (const auto &[module, items] : imports_) {
    std::string line = "use " + module + ", only:";
    for (const std::string &item : items) line += (line.back() == ':' ? " " : ", ") + item;
    lines.push_back(line);
  }
  return lines;
}

Lines Names::declarations() const {
  Lines lines;
  for (const auto &[name, declaration] : declarations_) lines.push_back(declaration);
  return lines;
}

} // namespace f90cuda::host
