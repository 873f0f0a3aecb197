// Kernels and plans as text.
#include "loops/listing.h"

namespace f90cuda::loops {
namespace {

using support::joined;

template <class Enum, std::size_t Count> std::string nameIn(const char *const (&names)[Count], Enum value) {
  return names[static_cast<std::size_t>(value)];
}

template <class Item, class Text>
std::vector<std::string> eachOf(const std::vector<Item> &items, Text textOf) {
  std::vector<std::string> texts;
  texts.reserve(items.size());
  for (const Item &item : items) texts.push_back(textOf(item));
  return texts;
}

/// Sets are ordered by address, which differs from run to run.
VariableList byName(const VariableSet &variables) {
  VariableList sorted(variables.begin(), variables.end());
  std::ranges::sort(sorted, {}, &Variable::name);
  return sorted;
}

std::string indicesAt(const Kernel &kernel, const std::vector<int> &levels) {
  return joined(eachOf(levels, [&](int level) { return kernel.band[level].range.index->name; }));
}

void listPhases(const std::vector<Phase> &phases, Listing &out) {
  for (const Phase &phase : phases)
    match(
        phase.node,
        [&](const EachLane &lanes) {
          out.under("each lane" + notes({{lanes.isSimd, "simd"}}), [&] { list(lanes.body, out); });
        },
        [&](const SharedLoop &loop) {
          out.under("shared do " + controlOf(loop.range), [&] { listPhases(loop.body, out); });
        },
        [&](const SharedIf &choice) {
          out.under("shared if " + toString(choice.condition), [&] { listPhases(choice.taken, out); });
          if (!choice.otherwise.empty()) out.under("else", [&] { listPhases(choice.otherwise, out); });
        });
}

void listMap(const DeviceMap &map, Listing &out) {
  out.line("schedule: device map" + notes({{map.lanes > 1, "lanes " + std::to_string(map.lanes)},
                                           {map.batch > 1, "batch " + std::to_string(map.batch)},
                                           {map.widestBlock > 0, "block " + std::to_string(map.widestBlock)},
                                           {map.diverges, "diverges"},
                                           {map.hasNarrowForm, "32-bit form"},
                                           {!map.hasWideForm, "no 64-bit form"},
                                           {map.limitsRegisters, "few registers"},
                                           {map.bypassesCache, "bypasses the cache"},
                                           {map.isMergeable, "mergeable"}}));
  out.list("streams", eachOf(map.streams, [](const StreamUse &use) {
             return joined(chosen({{use.loaded, "load"}, {use.stored, "store"}}), " and ") + " " +
                    toString(use.element);
           }));
  out.list("prefetches", eachOf(map.prefetches, [](const ExprPtr &element) { return toString(element); }));
  if (map.leadingStore) out.line("aligned on: " + toString(map.leadingStore));
  out.list("wide indices", byName(map.wideIndices));
}

void listSchedule(const Kernel &kernel, Listing &out) {
  match(
      kernel.schedule.node, [&](const DeviceMap &map) { listMap(map, out); },
      [&](const CpuNest &nest) {
        out.line(
            "schedule: cpu nest of " + indicesAt(kernel, nest.order) +
            notes(
                {{nest.isSearch, "search"}, {nest.isSimd, "simd"}, {nest.lockstep.has_value(), "lockstep"}}));
        out.list("tallied", nest.tallied);
      },
      [&](const Rows &rows) {
        out.line("schedule: rows, sharing " + Loop(kernel.body[rows.innerLoop]).index()->name +
                 notes({{rows.isUniform, "uniform"}, {rows.areAdjacent, "adjacent"}}));
        if (rows.redoIf) out.line("redo a row if: " + toString(rows.redoIf));
        out.list("row state", rows.state);
        out.list("lengths from", rows.lengthArrays);
      },
      [&](const Fronts &fronts) {
        out.line("schedule: fronts" + notes({{fronts.skew != 0, "skew " + std::to_string(fronts.skew)},
                                             {fronts.isHeavy, "heavy"}}));
      },
      [&](const Levels &levels) {
        out.line("schedule: levels");
        out.under("inspection", [&] { list(levels.inspection, out); });
      },
      [&](const Teams &teams) { out.line("schedule: teams, about " + toString(teams.width) + " wide"); },
      [&](const Histogram &) { out.line("schedule: histogram"); },
      [&](const Drawing &drawing) { out.line("schedule: drawing " + toString(drawing.draws) + " each"); });
}

void listRoles(const Kernel &kernel, Listing &out) {
  static const char *const combines[] = {"sum", "product", "max",  "min", "and",
                                         "or",  "xor",     "iand", "ior", "ieor"};
  static const char *const captures[] = {"value",  "entry value", "table",        "input",
                                         "output", "stream",      "worker copies"};
  out.list("private", kernel.privates);
  out.list("keep entry value", kernel.keepEntryValue);
  out.list("private arrays", kernel.privateArrays);
  out.list("scattered", kernel.scattered);
  out.list("reductions", eachOf(kernel.reductions, [](const Reduction &total) {
             return nameIn(combines, total.combine) + " " + total.variable->name;
           }));
  for (const Selection &selection : kernel.selections)
    out.line("select " + namesOf(selection.values) + " from the " +
             (selection.key ? "best " + selection.key->name : "last iteration") +
             (selection.found ? " with " + selection.found->name : ""));
  if (kernel.speculation) {
    out.line("speculates" + notes({{kernel.limitsTrips(), "limits trips"}}));
    out.list("checked", kernel.speculation->checkedArrays);
  }
  if (kernel.relay) {
    out.list(kernel.relay->isLast ? "takes from the device" : "keeps on the device", kernel.relay->scalars);
    if (!kernel.relay->conclusion.empty())
      out.under("with its totals", [&] { list(kernel.relay->conclusion, out); });
  }
  out.list("captures", eachOf(kernel.captures, [](const Capture &capture) {
             return nameIn(captures, capture.kind) + " " + capture.variable->name;
           }));
}

void listLaunch(const Launch &launch, Listing &out) {
  out.under("launch " + std::to_string(launch.kernel), [&] {
    for (const auto &[level, most] : launch.mostTrips)
      out.line("trips of level " + std::to_string(level) + " at most those of " + textOf(most.byBounds) +
               " and " + textOf(most.bySpan));
    if (launch.copyBack)
      out.line("or exchange " + launch.copyBack->target->name + " and " + launch.copyBack->temporary->name);
  });
}

void listSteps(const Steps &steps, Listing &out) {
  for (const Step &step : steps)
    match(
        step.node, [&](const Launch &launch) { listLaunch(launch, out); },
        [&](const Routine &routine) { out.line(callOf(routine)); },
        [&](const Stmt &stmt) { list(stmt, out); },
        [&](const Branch &branch) {
          out.under("if " + toString(branch.condition) +
                        notes({{!branch.tested.empty(), "once for each " + namesOf(branch.tested)}}),
                    [&] { listSteps(branch.taken, out); });
          if (!branch.otherwise.empty()) out.under("else", [&] { listSteps(branch.otherwise, out); });
        },
        [&](const Repeat &loop) {
          out.under("do " + controlOf(loop.range), [&] { listSteps(loop.body, out); });
        });
}

void listSequence(const std::string &head, const Sequence &sequence, Listing &out) {
  static const char *const kinds[] = {"table", "shared", "per worker"};
  out.under(head + notes({{sequence.needsStopFlag, "stop flag"}}), [&] {
    out.list("allocate", eachOf(sequence.allocations, [](const Allocation &allocation) {
               return nameIn(kinds, allocation.kind) + " " + allocation.array->name;
             }));
    listSteps(sequence.steps, out);
  });
}

void listPlan(const Plan &plan, Listing &out) {
  for (std::size_t number = 0; number < plan.kernels.size(); ++number)
    list(plan.kernels[number], "kernel " + std::to_string(number), out);
  if (!plan.reallocations.empty()) out.under("first", [&] { list(plan.reallocations, out); });
  listSequence("on a device", plan.device, out);
  listSequence("on the cpu", plan.cpu, out);
  out.line("parallelism " + toString(plan.parallelism));
  if (constantOf(plan.wideEnough).value_or(0) != 1) out.line("wide enough if " + toString(plan.wideEnough));
}

void listInterface(const Interface &interface, Listing &out) {
  for (const Argument &argument : interface.arguments)
    out.line(argument.data->variable->name +
             (argument.data->byAddress() ? " by address" : " at word " + std::to_string(argument.firstWord)) +
             notes({{argument.written, "written"},
                    {argument.mayMove, "may move"},
                    {argument.family != 0, "family " + std::to_string(argument.family)},
                    {argument.isConfined, "confined"}}));
  for (const InquirySource &source : interface.inquiries)
    out.line(source.inquiry.variable->name +
             (source.array ? " from " + source.array->name : " at word " + std::to_string(source.word)));
  for (const ExactAlias &alias : interface.exactAliases)
    out.line(alias.read->name + " may be " + alias.stored->name +
             notes({{alias.copiedIf != nullptr, "copied"}}));
  for (const auto &check : interface.checks)
    match(
        check.node, [&](const Requirement &test) { out.line("test " + toString(test.condition)); },
        [&](const HostRead &read) { out.line("read " + read.scalar->name); });
}

} // namespace

void list(const Kernel &kernel, const std::string &head, Listing &out) {
  out.under(head, [&] {
    listSchedule(kernel, out);
    for (const BandLoop &loop : kernel.band)
      out.line((loop.parallel ? "parallel " : "serial ") + controlOf(loop.range) +
               notes({{!loop.rectangular, "not rectangular"}}));
    if (kernel.fastestFirst.size() > 1) out.line("fastest first: " + indicesAt(kernel, kernel.fastestFirst));
    listRoles(kernel, out);
    out.under("body", [&] { list(kernel.body, out); });
    if (kernel.inLockstep())
      out.under("in lockstep", [&] { listPhases(kernel.schedule.get<CpuNest>().lockstep->phases, out); });
  });
}

std::string toString(const Kernel &kernel) {
  Listing out;
  list(kernel, "kernel", out);
  return out.text();
}

std::string toString(const PlannedRegion &planned) {
  Listing out;
  list(planned.region, out);
  if (planned.plan.parallelism) listPlan(planned.plan, out);
  if (!planned.plan.parallelism)
    for (const ir::Operand &operand : planned.interface.operands)
      out.line("offer " + toString(operand.words[0]) + notes({{operand.isWritten, "written"}}));
  if (!planned.interface.arguments.empty())
    out.under("interface", [&] { listInterface(planned.interface, out); });
  if (const Forecast &forecast = planned.forecast; !forecast.footprints.empty())
    out.under("forecast" + notes({{true, "launches " + toString(forecast.launches)},
                                  {forecast.needsCheckpoint, "checkpoint"},
                                  {!forecast.usesDoubles, "no doubles"},
                                  {forecast.vectorizes, "vectorizes"},
                                  {forecast.mayBeHeld, "may be held"},
                                  {forecast.gainsOnOneCore, "gains on one core"},
                                  {forecast.hasSearch, "search"}}),
              [&] { list(forecast.footprints, out); });
  return out.text();
}

} // namespace f90cuda::loops
