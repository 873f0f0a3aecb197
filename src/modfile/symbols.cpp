#include "modfile/symbols.h"

#include "modfile/intrinsic_names.h"

#include <llvm/ADT/StringRef.h>

namespace f90cuda::modfile {
namespace {

const Sexpr *unlessEmpty(const Sexpr &list) { return list.empty() ? nullptr : &list; }

/// gfortran tells a type from the generic of the same name by a capital letter.
std::string lowerCase(const Sexpr &name) { return llvm::StringRef(name.string()).lower(); }

/// (id name type shape kind-expression type-parameters attributes access default [binding])
Component readComponent(const Sexpr &list, bool arePrivate) {
  Component component{
      {lowerCase(list[1]), Attributes(list[6]), TypeSpec(list[2]), &list[3], unlessEmpty(list[8])},
      list[0].integer()};
  component.isPrivate = list[7].name() == "PRIVATE" || (arePrivate && list[7].name() != "PUBLIC");
  if (component.attributes.has("PROC_POINTER")) component.binding = &list[9];
  return component;
}

Symbol readSymbol(const Sexpr &name, const std::string &module, const Sexpr &details) {
  std::size_t position = 0;
  const auto next = [&]() -> const Sexpr & { return details[position++]; };
  const Attributes attributes(next());
  const Sexpr &components = next();
  const bool arePrivate = !components.empty() && next().name() == "PRIVATE";
  Symbol symbol{{lowerCase(name), attributes, TypeSpec(next())}};
  // The components of the tables behind polymorphism are written in another form, and are never needed.
  if (!attributes.has("VTYPE"))
    for (const Sexpr &component : components.items())
      symbol.components.push_back(readComponent(component, arePrivate));
  next(); // The namespace of the dummies.
  symbol.nextInCommon = next().integer();
  symbol.dummies = symbolIds(next());
  if (attributes.flavor() == "PARAMETER") symbol.value = unlessEmpty(next());
  symbol.shape = &next();
  symbol.result = next().integer();
  if (attributes.has("CRAY_POINTEE")) next();
  symbol.typeBound = &next();
  next(); // Type parameters.
  symbol.namelist = symbolIds(next());
  symbol.module = module == "__iso_c_binding" ? "iso_c_binding" : module;
  const bool isFromIntrinsicModule = next().integer() != 0;
  if (isFromIntrinsicModule && attributes.flavor() != "MODULE")
    symbol.name = intrinsicName(symbol.module, next().integer()).value_or(symbol.name);
  return symbol;
}

} // namespace

bool Attributes::has(std::string_view flag) const {
  for (std::size_t i = 7; i < list_->size(); ++i)
    if ((*list_)[i].name() == flag) return true;
  return false;
}

const Sexpr *TypeSpec::length() const {
  const Sexpr &holder = (*list_)[6];
  return holder.empty() ? nullptr : unlessEmpty(holder[0]);
}

SymbolTable::SymbolTable(const Sexpr &list) {
  for (std::size_t i = 0; i < list.size(); i += 6) {
    Symbol symbol = readSymbol(list[i + 1], list[i + 2].string(), list[i + 5]);
    symbol.id = list[i].integer();
    symbol.bindingLabel = list[i + 3].string();
    symbols_.emplace(list[i].integer(), std::move(symbol));
  }
}

const Symbol &SymbolTable::operator[](SymbolId id) const {
  const auto found = symbols_.find(id);
  if (found == symbols_.end()) throw BadModuleFile();
  return found->second;
}

std::vector<SymbolId> symbolIds(const Sexpr &list, std::size_t first) {
  std::vector<SymbolId> ids;
  for (std::size_t i = first; i < list.size(); ++i) ids.push_back(list[i].integer());
  return ids;
}

} // namespace f90cuda::modfile
