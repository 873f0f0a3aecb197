#include "host/write/fortran_names.h"

#include "facts/visibility.h"

#include <stdexcept>
#include <utility>

namespace f90cuda::host {
using namespace facts;
using namespace ir;

std::string FortranNames::borrow(const std::string &module, const std::string &name) {
  constexpr std::size_t longestStem = 48;
  const std::string alias =
      "f90cuda_" + name.substr(0, longestStem) + "_" + std::to_string(borrowed_.size() + 1);
  return borrowed_.try_emplace({module, name}, alias).first->second;
}

std::string FortranNames::variable(const Variable &variable) {
  if (const auto known = adopted_.find(&variable); known != adopted_.end()) return known->second;
  if (std::string name = visibleName(procedure_, variable); !name.empty()) return name;
  if (variable.storage == Storage::Associate || variable.storage == Storage::Index) return variable.name;
  if (!canImport(procedure_, variable))
    throw std::logic_error("'" + variable.name + "' cannot be named in '" + procedure_.name + "'");
  return borrow(variable.module, variable.name);
}

// A module's procedure may get the name from that module, which the IR does not record.
std::string FortranNames::intrinsic(const std::string &name) {
  const auto [entry, isNew] = intrinsics_.try_emplace(name, name);
  // gfortran takes IS_CONTIGUOUS for impure once it has been through a module.
  const bool inModule = !moduleOf(procedure_).empty() && name != "is_contiguous";
  if (!isNew || (!inModule && !declares(procedure_, name))) return entry->second;
  if (declares(procedure_, name) || source_.words.contains(name)) entry->second = "f90cuda_" + name;
  interfaces_.requireIntrinsic(name);
  imports_[interfaces_.moduleName()].insert(entry->second == name ? name : entry->second + " => " + name);
  return entry->second;
}

std::string FortranNames::arrayRoutine(const std::string &name, const std::string &type, int rank) {
  return *imports_[interfaces_.moduleName()].insert(interfaces_.requireArrayRoutine(name, type, rank)).first;
}

std::string FortranNames::entity(const std::string &name) {
  return *imports_[interfaces_.moduleName()].insert(interfaces_.require(name)).first;
}

std::string FortranNames::launcher(const std::string &symbol) {
  return *imports_[interfaces_.moduleName()].insert(interfaces_.requireLauncher(symbol)).first;
}

std::string FortranNames::weight(const std::string &launcher) {
  return *imports_[interfaces_.moduleName()].insert(interfaces_.requireWeight(launcher)).first;
}

std::string FortranNames::marker(const MarkerKey &callee) {
  return entity("markers") + "(" + std::to_string(interfaces_.markerIndex(callee)) + ")";
}

bool FortranNames::isImplicit(const Variable &variable) const {
  return variable.owner == &procedure_ && variable.storage == Storage::Local && variable.rank() == 0 &&
         !adopted_.contains(&variable) && !procedure_.specifiedNames.contains(variable.name);
}

std::string FortranNames::local(const std::string &name, const std::string &type, const std::string &shape) {
  const std::string fullName = "f90cuda_" + name;
  declarations_[fullName] = type + " :: " + fullName + shape;
  return fullName;
}

std::string FortranNames::mold(const DerivedType &type) {
  const std::string name = type.module == moduleOf(procedure_) ? type.name : borrow(type.module, type.name);
  return molds_.try_emplace(name, "f90cuda_mold" + std::to_string(molds_.size() + 1)).first->second;
}

Lines FortranNames::inOwnScope(const Lines &statements, const Lines &declarations) {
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

Lines FortranNames::useStatements() const {
  Lines lines;
  for (const auto &[module, items] : imports_) {
    std::string line = "use " + module + ", only:";
    for (const std::string &item : items) line += (line.back() == ':' ? " " : ", ") + item;
    lines.push_back(line);
  }
  return lines;
}

Lines FortranNames::declarations() const {
  Lines lines;
  for (const auto &[name, declaration] : declarations_) lines.push_back(declaration);
  return lines;
}

} // namespace f90cuda::host
