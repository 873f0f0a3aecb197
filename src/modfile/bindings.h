// Type-bound procedures, and the names of generics, in gfortran's module files.
#pragma once

#include "modfile/symbols.h"

#include <set>

namespace f90cuda::modfile {

/// (access overriding passing GENERIC-or-SPECIFIC component-or-not passed-name passed-position target)
class Binding {
public:
  explicit Binding(const Sexpr &list) : list_(list) {}

  std::string access() const { return list_[0].name() == "PRIVATE" ? ",private" : ""; }
  bool isDeferred() const { return list_[1].name() == "DEFERRED"; }
  bool isOverridable() const { return list_[1].name() != "NON_OVERRIDABLE"; }
  bool isGeneric() const { return list_[3].name() == "GENERIC"; }
  const Sexpr &target() const { return list_[7]; }
  /// The names of a generic's bindings. Sorted, because gfortran reverses them whenever it reads them.
  std::set<std::string> specifics() const;
  std::string passing() const {
    if (list_[2].name() == "NOPASS") return ",nopass";
    return list_[5].string().empty() ? "" : ",pass(" + list_[5].string() + ")";
  }

private:
  const Sexpr &list_;
};

/// Those that the type declares itself, each with its name or "operator(+)" and the like.
std::vector<std::pair<std::string, Binding>> bindingsOf(const Symbol &type);

/// In gfortran's numbering of operators.
constexpr std::size_t definedOperator = 25;

/// "operator(+)" or "assignment(=)", from gfortran's number.
std::string operatorSpec(std::size_t number);
/// The name itself, or "read(formatted)" and its like for gfortran's names of defined input and output.
std::string genericSpec(const std::string &name);

} // namespace f90cuda::modfile
