// An expression is (form type rank ... type-parameters), or () where there is none.
#include "modfile/expression_writer.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace f90cuda::modfile {
namespace {

const std::map<std::string_view, std::string> binaryOperators = {
    {"PLUS", "+"},    {"MINUS", "-"},    {"TIMES", "*"},    {"DIVIDE", "/"},   {"POWER", "**"},
    {"CONCAT", "//"}, {"AND", ".and."},  {"OR", ".or."},    {"EQV", ".eqv."},  {"NEQV", ".neqv."},
    {"EQ", "=="},     {"EQ_SIGN", "=="}, {"NE", "/="},      {"NE_SIGN", "/="}, {"GT", ">"},
    {"GT_SIGN", ">"}, {"GE", ">="},      {"GE_SIGN", ">="}, {"LT", "<"},       {"LT_SIGN", "<"},
    {"LE", "<="},     {"LE_SIGN", "<="}};

const std::map<std::string_view, std::string> unaryOperators = {
    {"UPLUS", "+"}, {"UMINUS", "-"}, {"NOT", ".not."}, {"PARENTHESES", ""}};

/// Those that Flang is known to take with gfortran's arguments. Any other might spoil the whole module.
const std::set<std::string_view> specificationIntrinsics = {
    "abs",  "adjustl", "adjustr", "all",  "any",   "ceiling", "count", "dble",     "dim",   "floor",   "iabs",
    "iand", "index",   "int",     "ior",  "ishft", "lbound",  "len",   "len_trim", "log",   "log10",   "max",
    "max0", "maxval",  "merge",   "min",  "min0",  "minval",  "mod",   "modulo",   "nint",  "product", "real",
    "scan", "shape",   "sign",    "size", "sqrt",  "sum",     "trim",  "ubound",   "verify"};

} // namespace

bool isIdentifier(std::string_view name) {
  return !name.empty() && llvm::isAlpha(name.front()) &&
         std::ranges::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_' || c == '$'; });
}

bool isLocal(const Symbol &symbol) {
  return symbol.module.empty() || symbol.attributes.has("DUMMY") || symbol.attributes.has("RESULT");
}

Entity entityOf(const Symbol &symbol) { return {symbol.module, symbol.name, symbol.isType()}; }

std::string ExpressionWriter::name(const Symbol &symbol, bool mayBeDeclaredLater) {
  if (!isIdentifier(symbol.name) || symbol.module == "(intrinsic)")
    throw Inexpressible("it refers to something that has no name in Flang");
  if (isLocal(symbol)) {
    namedLocals.push_back(symbol.id);
    return symbol.name;
  }
  const Entity entity = entityOf(symbol);
  return references.insert({entity, entity.nameIn(module_), mayBeDeclaredLater}).first->localName;
}

const Object &ExpressionWriter::dataOf(const Object &object) const {
  if (object.type.category() != "CLASS") return object;
  const Symbol &wrapper = symbols_[object.type.derived()];
  if (!wrapper.attributes.has("IS_CLASS") || wrapper.components.empty()) return object;
  return wrapper.components.front();
}

std::string ExpressionWriter::type(const TypeSpec &spec, bool mayBeDeclaredLater) {
  const std::string_view category = spec.category();
  if (category == "ASSUMED") return "type(*)";
  if (category == "DERIVED") return "type(" + name(symbols_[spec.derived()], mayBeDeclaredLater) + ")";
  if (category == "CLASS") {
    const Symbol *declared = &symbols_[spec.derived()];
    if (declared->attributes.has("IS_CLASS") && !declared->components.empty())
      declared = &symbols_[declared->components.front().type.derived()];
    return "class(" +
           (declared->attributes.has("UNLIMITED_POLY") ? "*" : name(*declared, mayBeDeclaredLater)) + ")";
  }
  const std::string kind = std::to_string(spec.kind());
  if (category == "CHARACTER") {
    const std::string unknownLength = spec.hasDeferredLength() ? ":" : "*";
    return "character(" + (spec.length() ? expression(*spec.length()) : unknownLength) + "," + kind + ")";
  }
  if (category != "INTEGER" && category != "REAL" && category != "COMPLEX" && category != "LOGICAL")
    throw Inexpressible("it needs the type " + std::string(category));
  return llvm::StringRef(category).lower() + "(" + kind + ")";
}

std::string ExpressionWriter::shape(const Sexpr &spec) {
  if (spec.empty()) return "";
  if (spec[1].integer() != 0) throw Inexpressible("it needs a coarray");
  const std::string_view form = spec[2].name();
  if (form == "ASSUMED_RANK") return "(..)";
  std::vector<std::string> dimensions;
  for (std::size_t i = 3; i < spec.size(); i += 2) {
    const std::string lower = expression(spec[i]);
    const std::string upper = expression(spec[i + 1]);
    if (form == "DEFERRED")
      dimensions.emplace_back(":");
    else if (form == "ASSUMED_SHAPE")
      dimensions.push_back(lower + ":");
    else
      dimensions.push_back((lower.empty() ? "" : lower + ":") + (upper.empty() ? "*" : upper));
  }
  return "(" + llvm::join(dimensions, ",") + ")";
}

std::string ExpressionWriter::expression(const Sexpr &expr) {
  if (expr.empty()) return "";
  const std::string_view form = expr[0].name();
  if (form == "CONSTANT") return literal(expr);
  if (form == "OP") return operation(expr);
  if (form == "FUNCTION") return call(expr);
  if (form == "VARIABLE") return designator(expr);
  if (form == "ARRAY") return array(expr);
  if (form == "STRUCTURE") return structure(expr);
  if (form == "NULL") return "null()";
  throw Inexpressible("it has an expression of the form " + std::string(form));
}

/// ... operator operand [operand]
std::string ExpressionWriter::operation(const Sexpr &expr) {
  const auto operand = [&](std::size_t index) { return "(" + expression(expr[index]) + ")"; };
  if (const auto unary = unaryOperators.find(expr[3].name()); unary != unaryOperators.end())
    return unary->second + operand(4);
  const auto binary = binaryOperators.find(expr[3].name());
  if (binary == binaryOperators.end()) throw Inexpressible("it uses a defined operator in a declaration");
  const std::string left = operand(4);
  return left + binary->second + operand(5);
}

/// ... symbol ((keyword argument)...) name resolution intrinsic-or-specific
std::string ExpressionWriter::call(const Sexpr &expr) {
  enum Resolution : std::uint8_t { Intrinsic, Specific };
  std::vector<std::string> arguments;
  bool needsKeywords = false;
  for (const Sexpr &argument : expr[4].items()) {
    const std::string keyword = argument[0].string();
    if (argument[1].empty()) {
      needsKeywords = true;
      continue;
    }
    if (needsKeywords && !isIdentifier(keyword)) throw Inexpressible("it skips an argument in a declaration");
    arguments.push_back((needsKeywords ? keyword + "=" : "") + expression(argument[1]));
  }
  const std::string list = llvm::join(arguments, ",");
  if (expr[6].integer() == Specific) return name(symbols_[expr[7].integer()]) + "(" + list + ")";
  if (expr[6].integer() != Intrinsic) throw Inexpressible("it calls a function indirectly in a declaration");
  const std::string intrinsic = expr[7].string();
  const TypeSpec result(expr[1]);
  if (intrinsic.starts_with("__convert_") && (result.category() == "INTEGER" || result.category() == "REAL"))
    return (result.category() == "REAL" ? "real(" : "int(") + list + "," + std::to_string(result.kind()) +
           ")";
  if (!specificationIntrinsics.contains(intrinsic))
    throw Inexpressible("it calls " + llvm::StringRef(intrinsic).upper() + " in a declaration");
  return intrinsic + "(" + list + ")";
}

/// ... symbol (selector...)
std::string ExpressionWriter::designator(const Sexpr &expr) {
  std::string text = name(symbols_[expr[3].integer()]);
  for (const Sexpr &selector : expr[4].items()) {
    const std::string_view form = selector[0].name();
    if (form == "ARRAY") {
      text += subscripts(selector[1]);
    } else if (form == "COMPONENT") {
      const std::string component = componentName(selector[2].integer());
      if (component != "_data") text += "%" + component;
    } else if (form == "SUBSTRING") {
      text += "(" + expression(selector[1]);
      text += ":" + expression(selector[2]) + ")";
    } else {
      text += "%" + llvm::StringRef(selector[1].name()).lower();
    }
  }
  return text;
}

std::string ExpressionWriter::componentName(std::int64_t id) {
  for (const auto &[typeId, symbol] : symbols_.all())
    for (const Component &component : symbol.components)
      if (component.id == id && (!component.isHidden() || component.name == "_data")) return component.name;
  throw Inexpressible("it refers to a hidden component");
}

/// (FULL rank ...), (ELEMENT rank subscript...) or (SECTION rank first last stride... dimension-form...)
std::string ExpressionWriter::subscripts(const Sexpr &list) {
  constexpr int range = 2;
  if (list[0].name() == "FULL") return "";
  const bool isSection = list[0].name() == "SECTION";
  const std::size_t rank = list[1].integer();
  std::vector<std::string> items;
  for (std::size_t i = 0; i < rank; ++i) {
    std::string &item = items.emplace_back(expression(list[2 + (isSection ? 3 * i : i)]));
    if (!isSection || list[2 + 3 * rank + i].integer() != range) continue;
    item += ":" + expression(list[3 + 3 * i]);
    if (!list[4 + 3 * i].empty()) item += ":" + expression(list[4 + 3 * i]);
  }
  return "(" + llvm::join(items, ",") + ")";
}

/// ... ((value implied-do)...) (extent...)
std::string ExpressionWriter::array(const Sexpr &expr) {
  std::vector<std::string> values;
  for (const Sexpr &element : expr[3].items()) {
    if (!element[1].empty()) throw Inexpressible("it has an implied DO");
    values.push_back(expression(element[0]));
  }
  const TypeSpec element(expr[1]);
  std::string prefix;
  if (element.category() == "DERIVED")
    prefix = name(symbols_[element.derived()]) + "::";
  else if (element.category() != "CHARACTER" || element.length())
    prefix = type(element) + "::";
  else if (values.empty())
    prefix = "character(0," + std::to_string(element.kind()) + ")::";
  std::string list = "[" + prefix + llvm::join(values, ",") + "]";
  if (expr[2].integer() < 2) return list;
  if (expr[4].empty()) throw Inexpressible("it has an array of unknown shape");
  std::vector<std::string> extents;
  for (const Sexpr &extent : expr[4].items()) extents.push_back(extent.string());
  return "reshape(" + list + ",[" + llvm::join(extents, ",") + "])";
}

/// ... ((value ())...), one for each component
std::string ExpressionWriter::structure(const Sexpr &expr) {
  const Symbol &derived = symbols_[TypeSpec(expr[1]).derived()];
  if (Entity entity = entityOf(derived); entity.module == "iso_c_binding") {
    // The only constant C pointers are the null ones, and Flang's have other components.
    entity = {entity.module, derived.name == "c_ptr" ? "c_null_ptr" : "c_null_funptr"};
    return references.insert({entity, entity.nameIn(module_)}).first->localName;
  }
  if (entityOf(derived).isOfIntrinsicModule())
    throw Inexpressible("it has a constant of type '" + derived.name + "'");
  std::vector<std::string> values;
  for (std::size_t i = 0; i < std::min(expr[3].size(), derived.components.size()); ++i) {
    const Component &component = derived.components[i];
    const Sexpr &value = expr[3][i][0];
    if (!component.isHidden() && !value.empty() && !dataOf(component).attributes.has("ALLOCATABLE"))
      values.push_back(component.name + "=" + expression(value));
  }
  return name(derived) + "(" + llvm::join(values, ",") + ")";
}

} // namespace f90cuda::modfile
