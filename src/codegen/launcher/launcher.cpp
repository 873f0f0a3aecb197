#include "codegen/launcher/launcher.h"

#include "codegen/cpp/statements.h"
#include "codegen/launcher/forecast.h"
#include "codegen/launcher/inspections.h"
#include "codegen/launcher/operands.h"
#include "codegen/launcher/steps.h"

namespace f90cuda::codegen {

using namespace loops;

namespace {

std::string operandOf(const Argument &argument) { return argument.data->variable->name + "Operand"; }
bool passesArray(const Argument &argument) { return isArray(argument.data->variable); }

void requireUsableArrays(const Interface &interface, CodeWriter &out) {
  std::vector<std::string> arrays;
  for (const Argument &argument : interface.arguments)
    if (passesArray(argument)) arrays.push_back("&" + operandOf(argument));
  if (arrays.empty()) return;
  std::vector<std::string> tests{"areUsable(execution, {" + joined(arrays) + "})"};
  for (const Argument &argument : interface.arguments)
    if (argument.isConfined) tests.push_back("confineToMemory(" + operandOf(argument) + ")");
  declineUnless(joined(tests, " && "), "an array is missing, or is used outside its bounds", out);
}

void findPatches(const Interface &interface, CodeWriter &out) {
  out.line("static Kernel patchKernel{&module, \"Patches_kernel\"};");
  out.line("Patches thePatches(execution, patchKernel);");
  for (const Argument &argument : interface.arguments)
    if (argument.data->isPatches())
      declineUnless("thePatches.add(" + operandOf(argument) + ", words + " +
                        std::to_string(argument.firstWord + 1 + 2 * argument.data->variable->rank()) + ")",
                    "its patches are large, or cannot be found or verified", out);
}

void writeBegin(const Interface &interface, bool hasPatches, CodeWriter &out) {
  if (hasPatches) findPatches(interface, out);
  std::vector<std::string> footprints;
  for (const Argument &argument : interface.arguments)
    if (argument.hasFootprint && !argument.data->isPatches()) footprints.push_back("&" + operandOf(argument));
  for (const auto &check : interface.checks)
    if (const auto *read = check.as<HostRead>()) footprints.push_back("&" + read->scalar->name + "Operand");
  out.line((hasPatches ? "if (!thePatches.begin(" : "if (!begin(execution, ") +
           (footprints.empty() ? "" : "{" + joined(footprints) + "}, ") + "work)) return declined;");
}

/// Returns the tests that the copies could be made, for when the place is chosen.
std::vector<std::string> allowCopiedAliases(const Interface &interface, CodeWriter &out) {
  std::vector<std::string> copies;
  for (const auto &[stored, read, copiedIf] : interface.exactAliases) {
    if (!copiedIf) continue;
    const std::string isSame = read->name + "Is" + stored->name;
    out.line("const bool " + isSame + " = " + ExprPrinter::forLauncher().operand(copiedIf) +
             " && takeAsOne(" + read->name + "Operand, " + stored->name + "Operand, work);");
    copies.push_back("(!" + isSame + " || readFromCopy(execution, " + read->name + "Operand))");
  }
  return copies;
}

void writePlacement(const PlannedRegion &planned, const std::string &name, CodeWriter &out) {
  const Plan &plan = planned.plan;
  out.line();
  writeForecast(planned, out);
  requireUsableArrays(planned.interface, out);
  recallInspections(planned.region, out);
  const std::vector<std::string> copies = allowCopiedAliases(planned.interface, out);
  writeBegin(planned.interface, planned.region.host.hasPatches(), out);
  runInspections(planned.region, name, out);
  if (!copies.empty()) declineUnless(joined(copies, " && "), "there is no memory for its temporaries", out);
  const std::string withoutCuda = "the runtime was built without CUDA";
  if (plan.calls<ExclusiveScan>()) declineUnless("scanAvailable(execution)", withoutCuda, out);
  if (plan.calls<Matmul>()) declineUnless("matmulAvailable(execution)", withoutCuda, out);
  if (plan.drawsRandomNumbers()) {
    out.line("RandomStream randomStream;");
    declineUnless("randomAvailable(execution) && randomStream.open()",
                  "the random numbers cannot be reproduced", out);
  }
  if (planned.forecast.needsCheckpoint)
    declineUnless(std::string(planned.forecast.onlyDeviceAbandons ? "!execution.onDevice() || " : "") +
                      "execution.checkpoint()",
                  "there is no memory for a checkpoint", out);
  out.line();
  for (const Argument &argument : planned.interface.arguments)
    if (passesArray(argument))
      out.line("const auto " + argument.data->variable->name + " = " + operandOf(argument) + ".array();");
}

void writeTextStore(const LastingText &text, CodeWriter &out) {
  const std::string length = text.storedLength == 0 ? text.length->name
                                                    : "fortran::min(" + text.length->name + ", Index(" +
                                                          std::to_string(text.storedLength) + "))";
  for (std::size_t number = 0; number < text.constants.size(); ++number)
    out.line("if (" + text.choice->name + " == " + std::to_string(number + 1) + ") storeText(" +
             joined({text.address->name, length, quoted(text.constants[number])}) + ");");
}

void writeCommit(const PlannedRegion &planned, CodeWriter &out) {
  writeSetAside(planned, out);
  if (planned.plan.drawsRandomNumbers()) out.line("randomStream.close();");
  if (planned.region.host.hasPatches()) out.line("thePatches.copyBack();");
  out.line("execution.commit();");
  for (const Argument &argument : planned.interface.arguments)
    if (argument.written && !passesArray(argument))
      out.line(operandOf(argument) + ".store(" + argument.data->variable->name + ");");
  for (const LastingText &text : planned.region.host.lastingTexts) writeTextStore(text, out);
  int word = 0;
  for (const LastingPointer &pointer : planned.region.host.lastingPointers)
    for (const Variable *scalar : {pointer.isAimed, pointer.subscript})
      out.line("words[" + std::to_string(word++) + "] = " + scalar->name + ";");
  out.line("return ran;");
}

} // namespace

void writeLauncher(const PlannedRegion &planned, std::span<const NamedKernel> kernels,
                   const std::string &name, CodeWriter &out) {
  const Region &region = planned.region;
  const Plan &plan = planned.plan;
  defineInspections(region, name, out);
  out.open("F90CUDA_LAUNCHER std::int32_t " + name + "(Index *words)");
  out.line("static Site theSite{" + quoted(region.location.file) + ", " +
           std::to_string(region.location.line) + ", " + std::to_string(region.endLine) + "};");
  out.line("Execution execution(theSite, module);");
  out.line("if (!execution.possible()) return declined;");
  for (const std::string &symbol : region.host.requiredSymbols)
    declineUnless(symbolName(symbol) + " != nullptr",
                  "a procedure that it inlines has changed since it was compiled", out);
  writeOperands(planned, out);
  StatementPrinter().write(plan.reallocations, out);
  writePlacement(planned, name, out);
  out.open("if (execution.onDevice())");
  writeSequence(plan.device, kernels, out);
  out.reopen("else");
  if (plan.cpu.steps.empty()) out.line("return declined;");
  writeSequence(plan.cpu, kernels, out);
  for (const auto &[loop, counters] : planned.tripCounters)
    out.line(counters.trips->name + "History.record(" + counters.starts->name + ", " + counters.trips->name +
             ");");
  out.close();
  writeCommit(planned, out);
  out.close();
  out.line();
}

} // namespace f90cuda::codegen
