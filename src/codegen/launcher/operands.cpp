#include "codegen/launcher/operands.h"

#include "codegen/cpp/expressions.h"
#include "ir/print.h"

namespace f90cuda::codegen {

using namespace loops;

namespace {

void writeScalar(const Variable &scalar, const std::string &label, const std::string &address, bool isWritten,
                 CodeWriter &out) {
  out.line("ScalarOperand<" + typeName(scalar.type) + "> " + scalar.name + "Operand(execution, " +
           quoted(label) + ", " + address + (isWritten ? ", true);" : ", false);"));
  out.line(declared(scalar) + " = " + scalar.name + "Operand.load();");
}

std::string wordAt(int number) { return "words[" + std::to_string(number) + "]"; }

/// From the start of `route`, whose anchor is in `word`.
std::string addressAlong(const std::vector<std::int64_t> &offsets, const ir::Route &route, int word) {
  std::vector<std::string> texts;
  texts.reserve(offsets.size());
  for (const std::int64_t offset : offsets) texts.push_back(std::to_string(offset));
  return "addressAlong(" + (route.anchor ? wordAt(word) : "Index(" + symbolName(route.symbol) + ")") + ", {" +
         joined(texts) + "})";
}

std::string described(const ir::RoutedDimension &dimension, const ir::Route &route, int word) {
  return "DescribedDimension(" + addressAlong(dimension.descriptor, route, word) + ", " +
         std::to_string(dimension.dimension) + ", " + std::to_string(dimension.bytes) + ")";
}

/// What the guard would have passed for an array. Returns their name.
std::string writeWords(const HostData &data, const ir::Route &route, int word, CodeWriter &out) {
  const ExprPrinter printer = ExprPrinter::forLauncher();
  const Variable &array = *data.variable;
  const std::string first = array.name + "Address";
  out.line("const Index " + first + " = " + addressAlong(route.offsets, route, word) + ";");
  std::vector<std::string> words{first}, neighbours, last{first};
  for (int number = 0; number < array.rank(); ++number) {
    const ir::RoutedDimension &dimension = data.dimensions[number];
    if (dimension.descriptor.empty()) {
      words.push_back(printer.expr(array.bounds[number].lower) + ", " +
                      printer.expr(array.bounds[number].upper));
      neighbours.push_back(first + " + " + std::to_string(dimension.bytes));
      continue;
    }
    const std::string name = array.name + "Dimension" + std::to_string(number + 1);
    out.line("const auto " + name + " = " + described(dimension, route, word) + ";");
    words.insert(words.end(), {name + ".lower", name + ".upper"});
    neighbours.push_back(joined({first, name + ".stride"}, " + "));
    last.push_back(name + ".reach()");
  }
  if (!data.contiguous) words.insert(words.end(), neighbours.begin(), neighbours.end());
  if (data.mayHaveGaps()) words.push_back(joined(last, " + "));
  out.line("const Index " + array.name + "Words[] = {" + joined(words) + "};");
  return array.name + "Words";
}

void writeArgument(const Argument &argument, const HostView &host, CodeWriter &out) {
  const HostData &data = *argument.data;
  const Variable &variable = *data.variable;
  const int word = argument.firstWord;
  if (isScalar(&variable))
    return writeScalar(variable, host.describe(&variable),
                       data.route ? addressAlong(data.route->offsets, *data.route, word) : wordAt(word),
                       argument.written, out);
  const std::string words =
      data.route ? writeWords(data, *data.route, word, out) : "words + " + std::to_string(word);
  const std::string operand = variable.name + "Operand";
  out.line(arrayType("ArrayOperand", variable, packingOf(variable, host)) + " " + operand + "(" +
           quoted(host.describe(&variable)) + ", Trust::" + spellingOf(data.trust) + ", " + words +
           (data.contiguous ? ", true);" : ", false);"));
  if (data.mayHaveGaps()) {
    const int place = 1 + 2 * variable.rank() + (data.isPatches() ? 2 : 0);
    const std::string test = operand + ".endsAt(" + std::to_string(data.parts.front()->variable->rank()) +
                             ", " + words + " + " + std::to_string(place) + ")";
    // The descriptor of a pointer that the region never uses may hold anything.
    if (data.parts.front()->variable->pointer && !data.isPatches())
      out.line("if (!" + test + ") " + operand + ".forbidUse();");
    else
      declineUnless(test, "a structure constructor has left gaps between an array's columns", out);
  }
  if (argument.family != 0) out.line(operand + ".family = " + std::to_string(argument.family) + ";");
  if (data.joinsViews && !data.isPatches()) out.line(operand + ".markViews();");
  if (data.reshaped) out.line(operand + ".markReshaped();");
}

std::string valueOf(const InquirySource &source) {
  std::string word = wordAt(source.word);
  if (const std::string &symbol = source.inquiry.procedureSymbol; !symbol.empty())
    return word + " != 0 && " + word + " == Index(" + symbolName(symbol) + ")";
  const Op op = source.inquiry.inquiry->op;
  if (const std::optional<ir::Route> &route = source.inquiry.route; route && !source.array)
    return op == Op::Constant ? addressAlong(route->offsets, *route, source.word) + " != 0"
                              : described(source.inquiry.dimension, *route, source.word) +
                                    (op == Op::Extent ? ".extent()" : ".lower");
  if (!source.array) return word;
  if (op == Op::Constant) return source.array->name + "Operand.exists()";
  return source.array->name + (op == Op::Extent ? "Operand.extent(" : "Operand.lower(") +
         std::to_string(source.dimension) + ")";
}

/// A prefix of the data's designator, as in `bodies({1})%position({0})`.
std::string patternOf(const ExprPtr &designator, const HostData &data) {
  if (designator->op == Op::Component)
    return patternOf(designator->args[0], data) + "%" + designator->variable->name;
  int faster = 0;
  for (const ExprPtr &part : data.parts) {
    std::vector<std::string> places(part->variable->rank());
    for (std::string &place : places) place = "{" + std::to_string(faster++) + "}";
    if (designator->op == Op::Index && equal(designator->args[0], part))
      return patternOf(part, data) + "(" + joined(places) + ")";
  }
  return toString(designator);
}

std::string patternOf(const HostData &data, const HostView &host) {
  std::string name = patternOf(data.designator, data);
  if (rootOf(data.designator) != host.result) return name;
  return name.replace(0, host.result->name.size(), host.resultName + "(...)");
}

std::string inUsersTerms(const ExprPtr &expr, const HostView &host) {
  return toString(rewrite(expr, [&](const ExprPtr &node) -> ExprPtr {
    if (node->op != Op::Variable) return nullptr;
    if (const HostData *data = host.find(node->variable)) return data->designator;
    const HostInquiry *asked = host.findInquiry(node->variable);
    return asked && asked->inquiry->op != Op::Constant && asked->procedureSymbol.empty() ? asked->inquiry
                                                                                         : nullptr;
  }));
}

/// The profile shows the test that failed, and the values in it.
void writeRequirement(const ExprPtr &condition, const PlannedRegion &planned, CodeWriter &out) {
  constexpr std::size_t longest = 160;
  constexpr std::size_t mostValues = 6;
  const HostView &host = planned.region.host;
  const std::string text = inUsersTerms(condition, host);
  const std::string reason =
      equal(condition, planned.plan.wideEnough)
          ? "it has too few iterations, so the loops inside it run in parallel instead"
          : "this test failed: " + (text.size() > longest ? text.substr(0, longest) + "..." : text);
  VariableCollector used;
  used.add(condition);
  std::vector<std::string> values;
  for (const Variable *scalar : used.list())
    if (isScalar(scalar) && scalar->type.category != Category::Complex && values.size() < mostValues)
      values.push_back("{" + quoted(inUsersTerms(reference(scalar), host)) + ", double(" + scalar->name +
                       ")}");
  out.line("if (!(" + ExprPrinter::forLauncher().expr(condition) + "))");
  out.line("  return decline(execution, " + quoted(reason) +
           (values.empty() ? "" : ", {" + joined(values) + "}") + ");");
}

} // namespace

std::string symbolName(const std::string &symbol) {
  std::string name = "Symbol_" + symbol;
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
}

std::set<std::string> storageSymbolsOf(const Interface &interface) {
  std::set<std::string> symbols;
  for (const Argument &argument : interface.arguments)
    if (argument.data->route) symbols.insert(argument.data->route->symbol);
  for (const InquirySource &source : interface.inquiries)
    if (source.inquiry.route) symbols.insert(source.inquiry.route->symbol);
  symbols.erase("");
  return symbols;
}

std::string boundsOf(const Variable &array) {
  const ExprPrinter printer = ExprPrinter::forLauncher();
  std::vector<std::string> texts;
  for (const auto &[lower, upper] : array.bounds)
    texts.insert(texts.end(), {printer.expr(lower), printer.expr(upper)});
  return joined(texts);
}

std::string keyOf(const VariableList &inputs) {
  std::string key = "1";
  for (const Variable *input : inputs)
    key = isArray(input) ? "mixVersion(" + key + ", execution, " + input->name + "Operand)"
                         : "mixValue(" + key + ", " + input->name + ")";
  return key;
}

void declineUnless(const std::string &condition, const std::string &reason, CodeWriter &out) {
  out.line("if (!(" + condition + "))");
  out.line("  return decline(execution, " + quoted(reason) + ");");
}

void writeOperands(const PlannedRegion &planned, CodeWriter &out) {
  const Interface &interface = planned.interface;
  const HostView &host = planned.region.host;
  const ExprPrinter printer = ExprPrinter::forLauncher();
  for (const std::string &symbol : storageSymbolsOf(interface))
    declineUnless(symbolName(symbol) + " != nullptr", "a callee's variable has no symbol", out);
  for (const Argument &argument : interface.arguments) writeArgument(argument, host, out);
  for (const auto &[stored, read, copiedIf] : interface.exactAliases)
    if (!copiedIf) out.line(read->name + "Operand.mayBe(" + stored->name + "Operand);");
  for (const InquirySource &source : interface.inquiries)
    out.line("const Index " + source.inquiry.variable->name + " = " + valueOf(source) + ";");
  for (const Variable *scalar : interface.locals) out.line(declared(*scalar) + "{};");
  for (const auto &check : interface.checks)
    match(
        check.node, [&](const Requirement &test) { writeRequirement(test.condition, planned, out); },
        [&](const HostRead &read) {
          const Variable *array = rootOf(read.element);
          writeScalar(*read.scalar, host.describe(array),
                      array->name + "Operand.hostAddress({" + printer.subscripts(read.element) + "})", false,
                      out);
        });
}

void writeSetAside(const PlannedRegion &planned, CodeWriter &out) {
  static const std::map<Category, std::string> categories = {{Category::Integer, "Integer"},
                                                             {Category::Real, "Real"},
                                                             {Category::Complex, "Complex"},
                                                             {Category::Logical, "Logical"}};
  std::vector<std::string> operands;
  for (const Argument &argument : planned.interface.arguments) {
    const Variable &variable = *argument.data->variable;
    if (!argument.written && (isScalar(&variable) || !variable.type.isFloating())) continue;
    std::vector<std::string> fields{quoted(patternOf(*argument.data, planned.region.host)),
                                    "Category::" + categories.at(variable.type.category),
                                    variable.name + "Operand"};
    if (isScalar(&variable)) fields.push_back(variable.name);
    if (argument.mayMove) fields.push_back(std::to_string(argument.firstWord));
    operands.push_back("{" + joined(fields) + "}");
  }
  out.line("if (execution.verifying())");
  out.line("  return setAside(execution" + (operands.empty() ? "" : ", {" + joined(operands) + "}") + ");");
}

} // namespace f90cuda::codegen
