#include "modfile/bindings.h"

#include <llvm/ADT/StringRef.h>

#include <array>

namespace f90cuda::modfile {

std::set<std::string> Binding::specifics() const {
  std::set<std::string> names;
  for (std::size_t i = 1; i < target().size(); i += 2) names.insert(target()[i].string());
  return names;
}

std::vector<std::pair<std::string, Binding>> bindingsOf(const Symbol &type) {
  const Sexpr &parts = *type.typeBound;
  std::vector<std::pair<std::string, Binding>> bindings;
  if (parts.empty()) return bindings;
  for (const Sexpr &entry : parts[1].items()) bindings.emplace_back(genericSpec(entry[0].string()), entry[1]);
  for (const Sexpr &entry : parts[2].items())
    bindings.emplace_back("operator(." + entry[0].string() + ".)", entry[1]);
  for (const Sexpr &entry : parts[3].items())
    bindings.emplace_back(operatorSpec(entry[0].integer()), entry[1]);
  return bindings;
}

std::string operatorSpec(std::size_t number) {
  // Comparisons come twice, because gfortran tells == from .EQ.
  constexpr std::array symbols{"+",    "-",     "+",      "-",  "*",  "/",  "**",   "//", ".and.",
                               ".or.", ".eqv.", ".neqv.", "==", "/=", ">",  ">=",   "<",  "<=",
                               "==",   "/=",    ">",      ">=", "<",  "<=", ".not."};
  static_assert(symbols.size() == definedOperator);
  if (number == definedOperator + 1) return "assignment(=)";
  if (number >= symbols.size()) throw BadModuleFile();
  return std::string("operator(") + symbols[number] + ")";
}

std::string genericSpec(const std::string &name) {
  llvm::StringRef rest = name;
  if (!rest.consume_front("_dtio_")) return name;
  const auto [form, direction] = rest.split('_');
  return direction.str() + "(" + form.str() + ")";
}

} // namespace f90cuda::modfile
