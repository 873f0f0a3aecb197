#include "codegen/kernel/totals.h"

namespace f90cuda::codegen {

using namespace loops;

namespace {

const std::map<Combine, std::string> symbols = {
    {Combine::Sum, "+"},   {Combine::Product, "*"}, {Combine::Max, "max"}, {Combine::Min, "min"},
    {Combine::And, "&&"},  {Combine::Or, "||"},     {Combine::Xor, "^"},   {Combine::BitAnd, "&"},
    {Combine::BitOr, "|"}, {Combine::BitXor, "^"}};

std::string worst(const Type &type, bool largestWins) {
  return (largestWins ? "lowest<" : "highest<") + typeName(type) + ">()";
}

std::string identity(const Reduction &reduction) {
  const Type &type = reduction.variable->type;
  switch (reduction.combine) {
  case Combine::Max:
  case Combine::Min: return worst(type, reduction.combine == Combine::Max);
  case Combine::Product:
  case Combine::And: return ExprPrinter().expr(number(1, type));
  case Combine::BitAnd: return "-1";
  default: return ExprPrinter().expr(number(0, type));
  }
}

std::string merge(const Reduction &reduction, const std::string &from) {
  const std::string &name = reduction.variable->name;
  const std::string other = from + "." + name;
  if (reduction.combine == Combine::Max || reduction.combine == Combine::Min)
    return "if (" + other + (reduction.combine == Combine::Max ? " > " : " < ") + name + ") " + name + " = " +
           other + ";";
  return name + " = " + name + " " + symbols.at(reduction.combine) + " " + other + ";";
}

bool largestWins(const Selection &selection) {
  return selection.comparison == Op::Greater || selection.comparison == Op::GreaterEqual;
}
bool lastWins(const Selection &selection) {
  return selection.comparison == Op::LessEqual || selection.comparison == Op::GreaterEqual;
}

VariableList fieldsOf(const Selection &selection) {
  VariableList fields = selection.values;
  if (selection.key) fields.insert(fields.begin(), selection.key);
  return fields;
}

std::string numberOf(const Kernel &kernel, const Selection &selection) {
  return std::to_string(&selection - kernel.selections.data() + 1);
}

void writeChoiceType(const Selection &selection, const std::string &number, CodeWriter &out) {
  out.open("struct Choice" + number);
  out.line("Index loopOrder = -1;");
  for (const Variable *field : fieldsOf(selection))
    out.line(typeName(field->type) + " " + field->name + "{};");
  std::string wins = "otherPart.loopOrder > loopOrder";
  if (selection.key) {
    const std::string &key = selection.key->name;
    wins = "otherPart.loopOrder >= 0 && (loopOrder < 0 || otherPart." + key +
           (largestWins(selection) ? " > " : " < ") + key + " || (otherPart." + key + " == " + key +
           " && otherPart.loopOrder" + (lastWins(selection) ? " > " : " < ") + "loopOrder))";
  }
  out.open("F90CUDA_INLINE void merge(const Choice" + number + " &otherPart)");
  out.line("if (" + wins + ") *this = otherPart;");
  out.close();
  out.close(" theChoice" + number + ";");
}

} // namespace

void writeTotalsType(const Kernel &kernel, CodeWriter &out) {
  if (!kernel.hasTotals()) return out.line("using Totals = NoTotals;");
  const bool abandons = hasAbandon(kernel.body);
  out.open("struct Totals");
  for (const Reduction &reduction : kernel.reductions)
    out.line(typeName(reduction.variable->type) + " " + reduction.variable->name + " = " +
             identity(reduction) + ";");
  for (const Selection &selection : kernel.selections)
    writeChoiceType(selection, numberOf(kernel, selection), out);
  if (abandons) out.line("bool wasAbandoned = false;");
  out.open("F90CUDA_INLINE void merge(const Totals &otherPart)");
  for (const Reduction &reduction : kernel.reductions) out.line(merge(reduction, "otherPart"));
  for (const Selection &selection : kernel.selections) {
    const std::string choice = "theChoice" + numberOf(kernel, selection);
    out.line(choice + ".merge(otherPart." + choice + ");");
  }
  if (abandons) out.line("wasAbandoned = wasAbandoned || otherPart.wasAbandoned;");
  out.close();
  if (kernel.isSearch()) {
    std::vector<std::string> tests;
    tests.reserve(kernel.reductions.size());
    for (const Reduction &reduction : kernel.reductions)
      tests.push_back(reduction.variable->name + " != " + identity(reduction));
    out.line("bool isDecided() const { return " + joined(tests, " && ") + "; }");
  }
  out.close(";");
}

void bindReductions(const Kernel &kernel, CodeWriter &out) {
  for (const Reduction &reduction : kernel.reductions)
    out.line(typeName(reduction.variable->type) + " &" + reduction.variable->name + " = totals." +
             reduction.variable->name + ";");
}

void declareSelections(const Kernel &kernel, CodeWriter &out) {
  for (const Selection &selection : kernel.selections) {
    if (selection.found) out.line("bool " + selection.found->name + " = false;");
    if (!selection.key) continue;
    out.line(typeName(selection.key->type) + " " + selection.key->name + " = " +
             worst(selection.key->type, largestWins(selection)) + ";");
    for (const Variable *value : selection.values)
      out.line(typeName(value->type) + " " + value->name + "{};");
  }
}

void offerSelections(const Kernel &kernel, const ExprPrinter &printer, CodeWriter &out) {
  ExprPtr order;
  for (const BandLoop &loop : kernel.band)
    order = order ? order * reference(loop.trips) + tripOf(loop.range) : tripOf(loop.range);
  for (const Selection &selection : kernel.selections) {
    std::vector<std::string> fields{printer.expr(order)};
    for (const Variable *field : fieldsOf(selection)) fields.push_back(field->name);
    out.line((selection.found ? "if (" + selection.found->name + ") " : "") + "totals.theChoice" +
             numberOf(kernel, selection) + ".merge({" + joined(fields) + "});");
  }
}

void applyTotals(const Kernel &kernel, CodeWriter &out) {
  if (hasAbandon(kernel.body)) out.line("if (totals.wasAbandoned) return abandonRegion(execution);");
  for (const Reduction &reduction : kernel.reductions) out.line(merge(reduction, "totals"));
  for (const Selection &selection : kernel.selections) {
    const std::string choice = "totals.theChoice" + numberOf(kernel, selection);
    std::string test = choice + ".loopOrder >= 0";
    if (selection.key)
      test += " && " + choice + "." + selection.key->name + (largestWins(selection) ? " >" : " <") +
              (lastWins(selection) ? "= " : " ") + selection.key->name;
    out.open("if (" + test + ")");
    for (const Variable *field : fieldsOf(selection))
      out.line(field->name + " = " + choice + "." + field->name + ";");
    out.close();
  }
}

std::string simdPragma(const Kernel &kernel) {
  std::string pragma = "#pragma omp simd";
  for (const Reduction &reduction : kernel.reductions)
    pragma += " reduction(" + symbols.at(reduction.combine) + " : " + reduction.variable->name + ")";
  return pragma;
}

} // namespace f90cuda::codegen
