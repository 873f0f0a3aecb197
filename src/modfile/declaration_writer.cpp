#include "modfile/declaration_writer.h"

#include "modfile/bindings.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace f90cuda::modfile {
namespace {

std::string lowerCase(std::string_view text) { return llvm::StringRef(text).lower(); }

/// ",target,value" for those of `flags` that it has, where gfortran's flag is the attribute's keyword.
std::string keywords(const Attributes &attributes, std::initializer_list<std::string_view> flags) {
  std::string text;
  for (const std::string_view flag : flags)
    if (attributes.has(flag)) text += "," + lowerCase(flag);
  return text;
}

std::string intentOf(const Attributes &attributes) {
  return attributes.intent() == "UNKNOWN-INTENT" ? "" : ",intent(" + lowerCase(attributes.intent()) + ")";
}

/// A procedure that has a SUBROUTINE or FUNCTION statement of its own.
bool hasOwnInterface(const Symbol &symbol) {
  return symbol.isProcedure() && symbol.type.interface() == 0 && !symbol.attributes.has("PROCEDURE") &&
         (symbol.attributes.hasInterfaceBody() || symbol.attributes.hasDefinition());
}

class DeclarationWriter {
public:
  DeclarationWriter(const SymbolTable &symbols, const std::string &module)
      : symbols_(symbols), writer_(symbols, module) {}

  Declaration declare(const Symbol &symbol) {
    const auto [section, text] = place(symbol);
    if (!writer_.namedLocals.empty())
      throw Inexpressible("it needs '" + symbols_[writer_.namedLocals.front()].name + "' of a procedure");
    return {section, text, std::move(writer_.references)};
  }

private:
  const SymbolTable &symbols_;
  ExpressionWriter writer_;
  std::set<SymbolId> enclosingProcedures_;

  std::pair<Section, std::string> place(const Symbol &symbol) {
    const Attributes &attributes = symbol.attributes;
    const std::string_view flavor = attributes.flavor();
    if (symbol.isType()) return {Section::Types, derivedType(symbol)};
    if (flavor == "NAMELIST") return {Section::Namelists, namelist(symbol)};
    if (flavor == "PARAMETER" && symbol.value)
      return {Section::Objects,
              object(symbol, ",parameter") + "=" + writer_.expression(*symbol.value) + "\n"};
    if (flavor == "VARIABLE") return {Section::Objects, moduleVariable(symbol)};
    if (!symbol.isProcedure()) throw Inexpressible("it is of the kind " + std::string(flavor));
    if (attributes.has("INTRINSIC")) return {Section::Objects, "intrinsic::" + symbol.name + "\n"};
    if (!hasOwnInterface(symbol)) return {Section::ProcedureDeclarations, procedureEntity(symbol)};
    // A separate module procedure is called, and named for the linker, like any other module procedure.
    if (attributes.hasDefinition() || attributes.has("MODULE_PROCEDURE"))
      return {Section::Contained, subprogram(symbol, "")};
    return {Section::Interfaces, procedureEntity(symbol)};
  }

  /// "real(8),attributes::name(shape)"
  std::string object(const Object &object, const std::string &attributes, bool isComponent = false) {
    if (object.attributes.has("CRAY_POINTEE")) throw Inexpressible("it is a Cray pointee");
    const Object &data = writer_.dataOf(object);
    const bool isPointer = data.attributes.has(&data == &object ? "POINTER" : "CLASS_POINTER");
    const bool isAllocatable = data.attributes.has("ALLOCATABLE");
    std::string text = writer_.type(object.type, isComponent && (isPointer || isAllocatable));
    text += isPointer ? ",pointer" : isAllocatable ? ",allocatable" : "";
    text += keywords(object.attributes, {"CONTIGUOUS", "TARGET"}) + attributes;
    return text + "::" + object.name + writer_.shape(*data.shape);
  }

  std::string moduleVariable(const Symbol &symbol) {
    const bool isBound = !symbol.bindingLabel.empty() && !symbol.attributes.has("IN_COMMON");
    const std::string bind = isBound ? "," + bindSpec(symbol.bindingLabel) : "";
    return object(symbol, keywords(symbol.attributes, {"PROTECTED"}) + bind) + "\n";
  }

  std::string namelist(const Symbol &symbol) {
    std::vector<std::string> members;
    members.reserve(symbol.namelist.size());
    for (const SymbolId id : symbol.namelist) members.push_back(writer_.name(symbols_[id]));
    return "namelist/" + symbol.name + "/" + llvm::join(members, ",") + "\n";
  }

  // Procedures.

  static std::string bindOf(const Symbol &procedure) {
    const Attributes &attributes = procedure.attributes;
    if (!attributes.has("IS_BIND_C")) return "";
    const bool hasLabel =
        !isLocal(procedure) && !attributes.has("ABSTRACT") && !attributes.has("PROC_POINTER");
    return hasLabel ? bindSpec(procedure.bindingLabel) : "bind(c)";
  }

  /// "procedure(interface)", "procedure(type)" or "procedure()".
  std::string procedureType(const Object &procedure) {
    if (const SymbolId id = procedure.type.interface(); id != 0) {
      const Symbol &interface = symbols_[id];
      const bool isIntrinsic = interface.module == "(intrinsic)";
      return "procedure(" + (isIntrinsic ? interface.name : writer_.name(interface)) + ")";
    }
    const bool hasType = procedure.type.category() != "UNKNOWN" && !procedure.attributes.has("SUBROUTINE");
    return "procedure(" + (hasType ? writer_.type(procedure.type) : "") + ")";
  }

  /// An external, abstract or dummy procedure, or a procedure pointer.
  std::string procedureEntity(const Symbol &symbol) {
    const Attributes &attributes = symbol.attributes;
    std::string text;
    if (hasOwnInterface(symbol)) {
      text = attributes.has("ABSTRACT") ? "abstract interface\n" : "interface\n";
      text += subprogram(symbol, "import\n") + "end interface\n";
    } else {
      const bool isBound =
          !isLocal(symbol) && !symbol.bindingLabel.empty() && !attributes.has("PROC_POINTER");
      text = procedureType(symbol) + (isBound ? "," + bindSpec(symbol.bindingLabel) : "") +
             "::" + symbol.name + "\n";
    }
    const std::string more = (attributes.has("PROC_POINTER") ? ",pointer" : "") +
                             keywords(attributes, {"OPTIONAL", "PROTECTED"}) + intentOf(attributes);
    for (const llvm::StringRef attribute : llvm::split(more, ','))
      if (!attribute.empty()) text += attribute.str() + "::" + symbol.name + "\n";
    return text;
  }

  /// Declares a dummy or a result, after whatever of `undeclared` its declaration names.
  std::string local(const Symbol &symbol, std::set<SymbolId> &undeclared, const std::set<SymbolId> &all) {
    if (undeclared.erase(symbol.id) == 0) return "";
    const std::size_t firstNamed = writer_.namedLocals.size();
    const Attributes &attributes = symbol.attributes;
    std::string text;
    // A function without a RESULT clause is its own result variable.
    if (symbol.isProcedure() && !enclosingProcedures_.contains(symbol.id))
      text = procedureEntity(symbol);
    else if (enclosingProcedures_.contains(symbol.id))
      text = object(symbol, "") + "\n";
    else
      text = object(symbol, keywords(attributes, {"OPTIONAL", "VALUE", "VOLATILE", "ASYNCHRONOUS"}) +
                                intentOf(attributes)) +
             "\n";
    // With C, Flang lets an element of an array that may be strided stand for an array, as gfortran does.
    if (attributes.skipsArgumentCheck()) text += "!dir$ ignore_tkr(tkrc) " + symbol.name + "\n";

    const std::vector<SymbolId> named(writer_.namedLocals.begin() + firstNamed, writer_.namedLocals.end());
    writer_.namedLocals.resize(firstNamed);
    std::string before;
    for (const SymbolId id : named) {
      if (all.contains(id))
        before += local(symbols_[id], undeclared, all);
      else
        writer_.namedLocals.push_back(id);
    }
    return before + text;
  }

  /// The interfaces, local to a procedure, that its `dummies` are declared with.
  std::set<SymbolId> localInterfaces(const std::vector<SymbolId> &dummies) const {
    std::set<SymbolId> definitions;
    for (const SymbolId id : dummies)
      if (const SymbolId interface = symbols_[id].type.interface();
          interface != 0 && isLocal(symbols_[interface]))
        definitions.insert(interface);
    return definitions;
  }

  std::string subprogram(const Symbol &symbol, const std::string &imports) {
    if (!enclosingProcedures_.insert(symbol.id).second) throw Inexpressible("its interface contains itself");
    const Attributes &attributes = symbol.attributes;
    std::string text = attributes.has("PURE") ? "pure " : attributes.has("ELEMENTAL") ? "impure " : "";
    if (attributes.has("ELEMENTAL")) text += "elemental ";
    if (attributes.has("RECURSIVE")) text += "recursive ";

    std::vector<std::string> names;
    std::vector<SymbolId> locals;
    for (const SymbolId id : symbol.dummies) {
      names.push_back(id == 0 ? "*" : symbols_[id].name);
      if (id != 0) locals.push_back(id);
    }
    const bool isFunction = attributes.has("FUNCTION");
    text += (isFunction ? "function " : "subroutine ") + symbol.name + "(" + llvm::join(names, ",") + ")";
    if (isFunction) {
      const Symbol &result = symbol.result != 0 ? symbols_[symbol.result] : symbol;
      if (!isIdentifier(result.name)) throw Inexpressible("it returns a procedure pointer");
      if (result.name != symbol.name) text += "result(" + result.name + ")";
      locals.push_back(result.name != symbol.name ? result.id : symbol.id);
    }
    text += bindOf(symbol) + "\n" + imports;

    std::set<SymbolId> all = localInterfaces(locals);
    all.insert(locals.begin(), locals.end());
    std::set<SymbolId> undeclared = all;
    for (const SymbolId id : locals) text += local(symbols_[id], undeclared, all);
    enclosingProcedures_.erase(symbol.id);
    return text + "end\n";
  }

  // Derived types.

  /// gfortran gives a component of derived type its type's defaults as if they had been written out.
  bool repeatsDefaults(const Sexpr &value) {
    if (value.empty() || value[0].name() == "NULL") return true;
    if (value[0].name() != "STRUCTURE") return false;
    const Symbol &type = symbols_[TypeSpec(value[1]).derived()];
    if (entityOf(type).isOfIntrinsicModule()) return false;
    ExpressionWriter scratch(symbols_, "");
    for (std::size_t i = 0; i < std::min(value[3].size(), type.components.size()); ++i) {
      const Sexpr &given = value[3][i][0];
      const Sexpr *usual = type.components[i].value;
      if (usual ? scratch.expression(given) != scratch.expression(*usual) : !repeatsDefaults(given))
        return false;
    }
    return true;
  }

  std::string component(const Component &component) {
    const std::string access = component.isPrivate ? ",private" : "";
    std::string text = component.binding ? procedureType(component) + ",pointer" + access +
                                               Binding(*component.binding).passing() + "::" + component.name
                                         : object(component, access, /*isComponent=*/true);
    const Attributes &data = writer_.dataOf(component).attributes;
    if (!component.value || (data.has("ALLOCATABLE") && !component.binding)) return text + "\n";
    if (!component.binding && data.has("POINTER") && (*component.value)[0].name() != "NULL")
      throw Inexpressible("its component '" + component.name + "' has a default target");
    if (component.binding || data.has("POINTER"))
      return text + "=>" + writer_.expression(*component.value) + "\n";
    return text + (repeatsDefaults(*component.value) ? "" : "=" + writer_.expression(*component.value)) +
           "\n";
  }

  std::string boundProcedure(const std::string &name, const Binding &binding) {
    if (binding.isGeneric())
      return "generic" + binding.access() + "::" + name + "=>" + llvm::join(binding.specifics(), ",") + "\n";
    const std::string target = writer_.name(symbols_[binding.target().integer()]);
    const std::string attributes = binding.access() + binding.passing();
    if (binding.isDeferred()) return "procedure(" + target + "),deferred" + attributes + "::" + name + "\n";
    return "procedure" + attributes + (binding.isOverridable() ? "" : ",non_overridable") + "::" + name +
           "=>" + target + "\n";
  }

  std::string boundProcedures(const Symbol &type) {
    if (type.typeBound->empty()) return "";
    std::set<std::string> lines;
    for (const SymbolId id : symbolIds((*type.typeBound)[0]))
      lines.insert("final::" + writer_.name(symbols_[id]) + "\n");
    for (const auto &[name, binding] : bindingsOf(type)) lines.insert(boundProcedure(name, binding));
    return lines.empty() ? "" : "contains\n" + llvm::join(lines, "");
  }

  std::string derivedType(const Symbol &symbol) {
    const Attributes &attributes = symbol.attributes;
    if (attributes.has("PDT_TEMPLATE") || attributes.has("PDT_TYPE"))
      throw Inexpressible("it is a parameterized derived type");
    std::string text =
        "type" + keywords(attributes, {"ABSTRACT"}) + (attributes.has("IS_BIND_C") ? ",bind(c)" : "");
    const Component *parent =
        attributes.extendsType() && !symbol.components.empty() ? &symbol.components[0] : nullptr;
    if (parent) {
      // Flang names the parent component after the name in EXTENDS, so that cannot be an alias.
      writer_.references.insert({entityOf(symbols_[parent->type.derived()]), parent->name});
      text += ",extends(" + parent->name + ")";
    }
    text += "::" + symbol.name + (attributes.has("SEQUENCE") ? "\nsequence\n" : "\n");
    for (const Component &each : symbol.components)
      if (&each != parent && !each.isHidden()) text += component(each);
    return text + boundProcedures(symbol) + "end type\n";
  }
};

} // namespace

Declaration declare(const Symbol &symbol, const SymbolTable &symbols) {
  try {
    Declaration declaration = DeclarationWriter(symbols, symbol.module).declare(symbol);
    const Attributes &attributes = symbol.attributes;
    if (attributes.flavor() != "VARIABLE") return declaration;
    declaration.isVolatile = !keywords(attributes, {"VOLATILE", "ASYNCHRONOUS", "THREADPRIVATE"}).empty();
    declaration.isInCommon = attributes.has("IN_COMMON");
    return declaration;
  } catch (const Inexpressible &whyUnwritable) {
    return {.whyUnwritable = whyUnwritable.what()};
  }
}

std::string bindSpec(const std::string &label) { return "bind(c,name=\"" + label + "\")"; }

} // namespace f90cuda::modfile
