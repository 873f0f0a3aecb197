#include "modfile/contents.h"

#include "modfile/bindings.h"
#include "modfile/declaration_writer.h"

#include <llvm/ADT/StringExtras.h>

namespace f90cuda::modfile {
namespace {

/// The lists that make up a file.
enum Part : std::uint8_t {
  Operators,
  DefinedOperators,
  Generics,
  Commons,
  Equivalences,
  Reductions,
  Symbols,
  Names
};

/// Checks the first line, and returns the rest.
std::string_view skipHeader(llvm::StringRef text) {
  auto [header, rest] = text.split('\n');
  if (!header.consume_front("GFORTRAN module version '"))
    throw BadModuleFile("is not a module file of gfortran's");
  const std::string version = header.split('\'').first.str();
  if (version != "15" && version != "16")
    throw BadModuleFile("has module version " + version + ", which is not that of gfortran 8 to 16");
  return rest;
}

/// Whether it is something that a module declares, other than a generic, and not of gfortran's own making.
bool isEntity(const Symbol &symbol) {
  const Attributes &attributes = symbol.attributes;
  const bool isOnlyGeneric = attributes.has("GENERIC") && !attributes.isClassifiedProcedure() &&
                             !attributes.hasInterfaceBody() && !attributes.has("EXTERNAL");
  return !isLocal(symbol) && isIdentifier(symbol.name) && symbol.module != "(intrinsic)" &&
         attributes.flavor() != "MODULE" && !isOnlyGeneric;
}

void addDeclaration(const Entity &entity, const Declaration &declaration, Contents &contents) {
  const auto [entry, isNew] = contents.declarations.try_emplace(entity, declaration);
  if (!isNew && entry->second.text != declaration.text)
    entry->second.whyUnwritable = "it has two different declarations";
  entry->second.isVolatile |= declaration.isVolatile;
}

void addGeneric(const std::string &name, const std::string &module, const std::vector<SymbolId> &specifics,
                const SymbolTable &symbols, Contents &contents) {
  for (const SymbolId id : specifics) {
    if (!symbols[id].isProcedure()) continue; // A type counts as a specific of its own constructor.
    contents.generics[name].module = module;
    contents.generics[name].specifics.insert(entityOf(symbols[id]));
  }
}

/// The procedure that a type's specific binding, or else its parent's, stands for.
const Symbol *boundProcedure(const Symbol &type, const std::string &binding, const SymbolTable &symbols) {
  const Symbol *ancestor = &type;
  for (std::size_t depth = 0; depth < symbols.all().size(); ++depth) {
    if (!ancestor->typeBound->empty())
      for (const Sexpr &entry : (*ancestor->typeBound)[1].items())
        if (entry[0].string() == binding) return &symbols[Binding(entry[1]).target().integer()];
    if (!ancestor->attributes.extendsType() || ancestor->components.empty()) break;
    ancestor = &symbols[ancestor->components.front().type.derived()];
  }
  return nullptr;
}

/// gfortran repeats type-bound operators among the module's own, where Flang would find them twice.
void removeTypeBoundOperators(const Symbol &type, const SymbolTable &symbols, Contents &contents) {
  for (const auto &[name, binding] : bindingsOf(type)) {
    const auto generic = contents.generics.find(name);
    if (isIdentifier(name) || generic == contents.generics.end()) continue;
    for (const std::string &specific : binding.specifics())
      if (const Symbol *procedure = boundProcedure(type, specific, symbols))
        generic->second.specifics.erase(entityOf(*procedure));
    if (generic->second.specifics.empty()) contents.generics.erase(generic);
  }
}

void readGenerics(const Sexpr &file, const SymbolTable &symbols, Contents &contents) {
  for (std::size_t i = 0; i < file[Operators].size(); ++i) {
    const std::vector<SymbolId> specifics = symbolIds(file[Operators][i]);
    // This list leaves out the number that stands for all defined operators.
    if (!specifics.empty())
      addGeneric(operatorSpec(i < definedOperator ? i : i + 1), "", specifics, symbols, contents);
  }
  for (const Sexpr &list : file[DefinedOperators].items())
    addGeneric("operator(." + list[0].string() + ".)", "", symbolIds(list, 2), symbols, contents);
  for (const Sexpr &list : file[Generics].items())
    addGeneric(genericSpec(list[0].string()), list[1].string(), symbolIds(list, 2), symbols, contents);
  for (const auto &[id, symbol] : symbols.all())
    if (symbol.isType()) removeTypeBoundOperators(symbol, symbols, contents);
}

/// (name first-member flags is-bound binding-label)
void readCommon(const Sexpr &list, const SymbolTable &symbols, Contents &contents) {
  constexpr int threadPrivate = 2;
  SharedStorage common{.isCommon = true};
  std::vector<std::string> names;
  for (SymbolId id = list[1].integer(); id != 0; id = symbols[id].nextInCommon) {
    if (names.size() > symbols.all().size()) throw BadModuleFile();
    common.members.push_back(entityOf(symbols[id]));
    names.push_back(symbols[id].name);
    if ((list[2].integer() & threadPrivate) != 0)
      contents.declarations[common.members.back()].isVolatile = true;
  }
  const std::string block = "/" + (list[0].string() == "__BLNK__" ? "" : list[0].string()) + "/";
  common.text = "common" + block + llvm::join(names, ",") + "\n";
  if (list[3].integer() != 0) common.text += bindSpec(list[4].string()) + "::" + block + "\n";
  if (!names.empty()) contents.sharedStorage.insert(std::move(common));
}

/// (set-name designator set-name designator...)
void readEquivalence(const Sexpr &list, const SymbolTable &symbols, Contents &contents) {
  SharedStorage equivalence;
  for (std::size_t i = 1; i < list.size(); i += 2)
    equivalence.members.push_back(entityOf(symbols[list[i][3].integer()]));
  if (equivalence.members.empty()) return;
  try {
    ExpressionWriter writer(symbols, equivalence.members.front().module);
    std::vector<std::string> objects;
    for (std::size_t i = 1; i < list.size(); i += 2) objects.push_back(writer.expression(list[i]));
    equivalence.text = "equivalence(" + llvm::join(objects, ",") + ")\n";
  } catch (const Inexpressible &) {
    equivalence.text.clear();
  }
  contents.sharedStorage.insert(std::move(equivalence));
}

/// `list` repeats: name is-ambiguous symbol.
void readNames(const Sexpr &list, const SymbolTable &symbols, Contents &contents) {
  for (std::size_t i = 0; i < list.size(); i += 3) {
    const std::string name = llvm::StringRef(list[i].string()).lower();
    const Symbol &symbol = symbols[list[i + 2].integer()];
    if (!isIdentifier(name)) continue;
    if (!isEntity(symbol) && !symbol.name.empty()) continue;
    if (list[i + 1].integer() != 0 || symbol.name.empty())
      contents.unusableNames.insert(name);
    else
      contents.exports.emplace(name, entityOf(symbol));
  }
}

} // namespace

bool Entity::isOfIntrinsicModule() const {
  return module == "iso_c_binding" || module == "iso_fortran_env" || module == "ieee_arithmetic" ||
         module == "ieee_exceptions" || module == "ieee_features";
}

Contents readContents(std::string_view text) {
  const Sexpr file = Sexpr::parse(skipHeader(text));
  if (file.size() != Names + 1) throw BadModuleFile();
  const SymbolTable symbols(file[Symbols]);
  Contents contents;
  for (const auto &[id, symbol] : symbols.all())
    if (isEntity(symbol) && !entityOf(symbol).isOfIntrinsicModule())
      addDeclaration(entityOf(symbol), declare(symbol, symbols), contents);
  readGenerics(file, symbols, contents);
  for (const Sexpr &list : file[Commons].items()) readCommon(list, symbols, contents);
  for (const Sexpr &list : file[Equivalences].items()) readEquivalence(list, symbols, contents);
  readNames(file[Names], symbols, contents);
  return contents;
}

void gather(const std::string &module, const Contents &from, Contents &into) {
  for (const auto &[entity, declaration] : from.declarations)
    if (entity.module == module)
      addDeclaration(entity, declaration, into);
    else
      into.declarations.try_emplace(entity, declaration);
  for (const auto &[name, generic] : from.generics)
    for (const Entity &specific : generic.specifics)
      if (specific.module == module && (generic.module == module || generic.module.empty()))
        into.generics[name].specifics.insert(specific);
  into.sharedStorage.insert(from.sharedStorage.begin(), from.sharedStorage.end());
}

} // namespace f90cuda::modfile
