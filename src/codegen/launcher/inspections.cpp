#include "codegen/launcher/inspections.h"

#include "codegen/cpp/statements.h"
#include "codegen/launcher/operands.h"

namespace f90cuda::codegen {

using namespace loops;

namespace {

using Writer = std::function<void(const Inspection &, const std::string &number)>;

void forEachInspection(const Region &region, const Writer &write) {
  int number = 0;
  for (const Inspection &inspection : region.preconditions.inspections)
    write(inspection, std::to_string(++number));
}

std::string inputsOf(const Inspection &inspection, bool withTypes) {
  std::vector<std::string> texts;
  texts.reserve(inspection.inputs.size());
  for (const Variable *input : inspection.inputs) texts.push_back(withTypes ? declared(*input) : input->name);
  return joined(texts);
}

} // namespace

void defineInspections(const Region &region, const std::string &launcher, CodeWriter &out) {
  forEachInspection(region, [&](const Inspection &inspection, const std::string &number) {
    out.open("static bool Inspect" + number + launcher + "(" + inputsOf(inspection, true) + ")");
    for (const Variable *variable : variablesIn(inspection.code))
      if (isScalar(variable) && !has(inspection.inputs, variable)) out.line(declared(*variable) + "{};");
    std::vector<std::string> verdicts;
    const auto declare = [&](const std::string &type, const Variable *array, const std::string &more) {
      out.line(type + "<" + std::to_string(array->rank()) + "> " + array->name + "({" + boundsOf(*array) +
               "}" + more + ");");
      verdicts.push_back(array->name + (has(inspection.keptLast, array) ? ".endsAsLast()" : ".holds()"));
    };
    for (const Variable *array : inspection.scratch)
      declare("Stamps", array, ", " + inspection.iteration->name);
    for (const Variable *array : inspection.bounded) declare("BoundsTest", array, "");
    StatementPrinter printer;
    printer.exprs.inLauncher = false;
    printer.write(inspection.code, out);
    out.line("return " + joined(verdicts, " && ") + ";");
    out.close();
    out.line();
  });
}

void recallInspections(const Region &region, CodeWriter &out) {
  forEachInspection(region, [&](const Inspection &inspection, const std::string &number) {
    out.line("static Inspections theInspections" + number + ";");
    out.line("const Index theInputs" + number + "[] = {" + inputsOf(inspection, false) +
             (inspection.inputs.empty() ? "0};" : "};"));
    declineUnless("theInspections" + number + ".mayPass(theInputs" + number +
                      (inspection.isCheap ? ", true)" : ", false)"),
                  "its work arrays are not known to be stored before they are read", out);
  });
}

void runInspections(const Region &region, const std::string &launcher, CodeWriter &out) {
  forEachInspection(region, [&](const Inspection &inspection, const std::string &number) {
    const std::string cache = "theInspections" + number;
    declineUnless(cache + ".hasPassed() || " + cache + ".record(Inspect" + number + launcher + "(" +
                      inputsOf(inspection, false) + "))",
                  "its work arrays are not known to be stored before they are read", out);
  });
}

} // namespace f90cuda::codegen
