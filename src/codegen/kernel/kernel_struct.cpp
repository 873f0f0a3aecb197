#include "codegen/kernel/kernel_struct.h"

#include "codegen/kernel/methods.h"
#include "codegen/kernel/relay.h"
#include "codegen/kernel/totals.h"

namespace f90cuda::codegen {

using namespace loops;

namespace {

struct Member {
  std::string declaration;
  std::string value; ///< In the launcher's terms.
};

bool hasNarrowForm(const Kernel &kernel) {
  const auto *map = kernel.schedule.as<DeviceMap>();
  return map && map->hasNarrowForm;
}

Member streamMember(const Variable &array, const Kernel &kernel) {
  const auto &streams = kernel.schedule.get<DeviceMap>().streams;
  const ExprPtr &element =
      std::ranges::find(streams, &array, [](const StreamUse &use) { return rootOf(use.element); })->element;
  const Range &range = kernel.band[0].range;
  const auto addressAt = [&](const ExprPtr &index) {
    return ExprPrinter::forLauncher().address(substitute(element, range.index, index));
  };
  return {"Stream<" + typeName(array.type) + "> " + array.name + "Stream",
          "{" + addressAt(range.first) + ", " + addressAt(range.first + range.step) + "}"};
}

void addSharedArray(const Variable &array, bool isWritten, const NamedKernel &named,
                    std::vector<Member> &members) {
  const std::string &name = array.name;
  const bool takesOffset = hasNarrowForm(named.kernel) && array.rank() > 1;
  members.push_back({arrayType(isWritten ? "Array" : "Input", array, packingOf(array, named.host),
                               takesOffset ? "Offset" : "Index") +
                         " " + name,
                     takesOffset && !named.kernel.schedule.get<DeviceMap>().hasWideForm
                         ? "{withNarrowOffsets(" + name + ")}"
                     : isWritten ? name
                                 : "{" + name + "}"});
  if (!named.kernel.checks(&array)) return;
  const std::string operand = name + "Operand";
  members.push_back({"Reach " + name + "Reads", "reachOf(" + operand + ", " + operand + ".reads)"});
  if (isWritten)
    members.push_back({"Reach " + name + "Writes", "reachOf(" + operand + ", " + operand + ".writes)"});
}

void addCapture(const Capture &capture, const NamedKernel &named, std::vector<Member> &members) {
  using enum Capture::Kind;
  const Variable &variable = *capture.variable;
  const std::string &name = variable.name;
  switch (capture.kind) {
  case Value: return members.push_back({declared(variable), name});
  case EntryValue: return members.push_back({declared(variable) + "OnEntry", name});
  case Table: return;
  case Input:
  case Output: return addSharedArray(variable, capture.kind == Output, named, members);
  case Stream: return members.push_back(streamMember(variable, named.kernel));
  case WorkerCopies:
    return members.push_back(
        {arrayType("WorkerArray", variable, {privateStride(named.kernel)}) + " " + name + "Copies",
         name + "Operand.perWorker()"});
  }
}

std::vector<Member> membersOf(const NamedKernel &named) {
  const Kernel &kernel = named.kernel;
  std::vector<Member> members;
  for (const Capture &capture : kernel.captures) addCapture(capture, named, members);
  if (const auto *nest = kernel.schedule.as<CpuNest>())
    for (const Variable *array : nest->tallied)
      members.push_back({"const Tally<" + typeName(array->type) + "> *" + array->name + "Tally",
                         "&" + array->name + "Tally"});
  if (kernel.relay) members.push_back({"Baton<" + named.relayedType + "> theBaton", "theRelay.baton()"});
  if (kernel.limitsTrips()) members.push_back({"int *stopFlag", "stopFlag"});
  if (kernel.inLockstep() && kernel.usesWorkers()) members.push_back({"int mostLanes", "workers.lanes"});
  if (const auto *map = kernel.schedule.as<DeviceMap>(); map && map->leadingStore)
    members.push_back({"Index rowLead", rootOf(map->leadingStore)->name + ".rowLead(" +
                                            ExprPrinter::forLauncher().subscripts(map->leadingStore) + ")"});
  if (kernel.band.size() > 1 && (!kernel.selections.empty() || !kernel.schedule.is<DeviceMap, CpuNest>()))
    for (const BandLoop &loop : kernel.band) members.push_back({declared(*loop.trips), loop.trips->name});
  return members;
}

/// Of the widest form that it has.
std::string typeOf(const NamedKernel &named) {
  if (!hasNarrowForm(named.kernel)) return named.name;
  return named.name + (named.kernel.schedule.get<DeviceMap>().hasWideForm ? "<Index>" : "<int>");
}

void writeMapEntryPoints(const NamedKernel &named, const DeviceMap &map, CodeWriter &out) {
  const std::string bounds = map.limitsRegisters ? "threadsPerBlock, 4" : "threadsPerBlock";
  const auto writeEntry = [&](const std::string &suffix, const std::string &type) {
    out.line("extern \"C\" __global__ void __launch_bounds__(" + bounds + ")");
    out.open(named.name + suffix + "(const " + type + " body, const Grid grid, const Workspace space)");
    out.line(std::string(named.kernel.relay ? "relayKernel" : "mapKernel") + "(body, grid, space);");
    out.close();
  };
  writeEntry("_kernel", typeOf(named));
  if (map.hasWideForm && !narrowCondition(named.kernel).empty()) writeEntry("_narrow", named.name + "<int>");
}

} // namespace

void writeStruct(const NamedKernel &named, CodeWriter &out) {
  const Kernel &kernel = named.kernel;
  if (kernel.relay && kernel.relay->isFirst) writeRelayedType(named, out);
  out.line("// " + quoted(kernel.location.file) + ", line " + std::to_string(kernel.location.line));
  out.open((hasNarrowForm(kernel) ? "template <class Offset> struct " : "struct ") + named.name);
  for (const Member &member : membersOf(named)) out.line(member.declaration + ";");
  writeTotalsType(kernel, out);
  IterationWriter iteration(kernel, named.host, out);
  match(kernel.schedule.node,
        [&](const OneOf<DeviceMap, CpuNest, Rows, Histogram, Drawing, Fronts, Levels, Teams> auto &schedule) {
          writeMethods(schedule, iteration);
        });
  if (kernel.relay) writeRelayMethods(named, out);
  out.close(";");
  out.line();
}

std::string construction(const NamedKernel &named) {
  std::vector<std::string> values;
  for (const Member &member : membersOf(named)) values.push_back(member.value);
  return typeOf(named) + "{" + joined(values) + "}";
}

void writeEntryPoints(const NamedKernel &named, CodeWriter &out) {
  const auto writeMacro = [&](const std::string &kind) {
    out.line("F90CUDA_" + kind + "(" + named.name + ")");
  };
  out.line("#ifdef __CUDACC__");
  match(
      named.kernel.schedule.node, [&](const DeviceMap &map) { writeMapEntryPoints(named, map, out); },
      [&](const Rows &rows) { writeMacro(rows.isUniform ? "UNIFORM_ROWS_KERNELS" : "ROWS_KERNELS"); },
      [&](const Histogram &) { writeMacro("HISTOGRAM_KERNEL"); },
      [&](const Drawing &) { writeMacro("DRAWING_KERNEL"); },
      [&](const Fronts &) { writeMacro("WAVEFRONT_KERNEL"); },
      [&](const Teams &) { writeMacro("TEAMS_KERNEL"); },
      [&](const Levels &) { writeMacro("LEVELS_KERNEL"); }, [](const CpuNest &) {});
  out.line("#endif");
  out.line();
}

std::string narrowCondition(const Kernel &kernel) {
  if (!hasNarrowForm(kernel)) return "";
  std::vector<std::string> tests;
  for (const Variable *array : kernel.captured({Capture::Kind::Input, Capture::Kind::Output}))
    if (array->rank() > 1) tests.push_back(array->name + "Operand.hasNarrowOffsets()");
  return joined(tests, " && ");
}

} // namespace f90cuda::codegen
