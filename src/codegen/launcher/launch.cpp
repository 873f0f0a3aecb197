#include "codegen/launcher/launch.h"

#include "codegen/kernel/relay.h"
#include "codegen/kernel/totals.h"
#include "codegen/launcher/intervals.h"
#include "codegen/launcher/operands.h"

namespace f90cuda::codegen {

using namespace loops;

namespace {

std::string exactly(const ExprPtr &expr) { return ExprPrinter::forLauncher().expr(expr); }

void declareTrips(const Launch &launch, const Kernel &kernel, CodeWriter &out) {
  for (std::size_t level = 0; level < kernel.band.size(); ++level) {
    const BandLoop &loop = kernel.band[level];
    const auto most = launch.mostTrips.find(level);
    out.line("const Index " + loop.trips->name + " = " +
             (most == launch.mostTrips.end()
                  ? exactly(tripCount(loop.range))
                  : "fortran::min(interval::mostTrips(" + textOf(most->second.byBounds) +
                        "), interval::mostTrips(" + textOf(most->second.bySpan) + "))") +
             ";");
  }
}

/// The names of the trips of the parallel loops among `levels`.
std::vector<std::string> tripsOf(const std::vector<int> &levels, const Kernel &kernel) {
  std::vector<std::string> names;
  for (const int level : levels)
    if (kernel.band[level].parallel) names.push_back(kernel.band[level].trips->name);
  return names;
}

std::string shapeOf(const Rows &rows, const Kernel &kernel) {
  if (rows.isUniform)
    return "UniformRows{" + exactly(tripCount(kernel.body[rows.innerLoop].get<Do>().range)) +
           (rows.areAdjacent ? ", Adjacent::Rows}" : "}");
  // The runtime keeps what it has learnt of the rows' lengths under this number.
  return keyOf(rows.lengthArrays);
}

/// Everything that decides which rows read which. The runtime keeps their levels under this number.
std::string patternOf(const Levels &levels, const Kernel &kernel) {
  VariableList inputs = variablesIn(levels.inspection);
  const VariableList given = kernel.captured({Capture::Kind::Input, Capture::Kind::Value});
  std::erase_if(inputs, [&](const Variable *variable) { return !has(given, variable); });
  return "mixValue(" + keyOf(inputs) + ", " + exactly(kernel.band[0].range.first) + ")";
}

std::string writtenPart(const Variable &array) {
  return array.name + "Operand.firstWritten(), " + array.name + "Operand.countWritten()";
}

/// Declares what the call needs, and returns the call.
std::string prepareCall(const NamedKernel &named, CodeWriter &out) {
  const Kernel &kernel = named.kernel;
  const std::string body = construction(named);
  const std::vector<std::string> trips = tripsOf(kernel.fastestFirst, kernel);
  const std::string bodyAndCount = body + ", " + joined(trips, " * ");
  const auto declareKernel = [&](const std::string &variable, const std::string &suffix) {
    out.line("static Kernel " + variable + "{&module, " + quoted(named.name + suffix) +
             (named.mergedNumber ? ", &mergedKernel, " + std::to_string(*named.mergedNumber) : "") + "};");
  };
  return match<std::string>(
      kernel.schedule.node,
      [&](const CpuNest &nest) {
        const std::vector<std::string> nested = tripsOf(nest.order, kernel);
        for (const Variable *array : nest.tallied)
          out.line("const Tally " + array->name + "Tally(execution, " + writtenPart(*array) + ", " +
                   joined(nested, " * ") + ");");
        return (nest.isSearch ? "runSearch<" : "runThreads<") + named.name + "::Totals>(execution, {" +
               joined(nested) + "}, " + body + (nest.isSearch ? ", searchedShare)" : ")");
      },
      [&](const DeviceMap &map) {
        const std::string isNarrow = map.hasWideForm ? narrowCondition(kernel) : "";
        declareKernel("theKernel", "_kernel");
        if (!isNarrow.empty()) declareKernel("narrowKernel", "_narrow");
        return (kernel.relay ? "theRelay.run(" : "runMap(execution, ") +
               (isNarrow.empty() ? "" : isNarrow + " ? narrowKernel : ") + "theKernel, " + body + ", {" +
               joined(trips) + (kernel.usesWorkers() ? "}, workers)" : "})");
      },
      [&](const Rows &rows) {
        out.line("static RowsKernels theKernel{&module, " + quoted(named.name) + "};");
        return "runRows(execution, theKernel, " + bodyAndCount + ", " + shapeOf(rows, kernel) + ")";
      },
      [&](const Fronts &) {
        declareKernel("theKernel", "_kernel");
        std::vector<std::string> nested;
        nested.reserve(kernel.band.size());
        for (const BandLoop &loop : kernel.band) nested.push_back(loop.trips->name);
        return "runWavefront(execution, theKernel, " + body + ", {" + joined(nested) + "})";
      },
      [&](const Levels &levels) {
        declareKernel("theKernel", "_kernel");
        return "runLevels(execution, theKernel, levelPlans, " + bodyAndCount + ", " +
               patternOf(levels, kernel) + ")";
      },
      [&](const Teams &teams) {
        declareKernel("theKernel", "_kernel");
        return "runTeams(execution, theKernel, " + bodyAndCount + ", " + exactly(teams.most) + ", " +
               exactly(teams.width) + ")";
      },
      [&](const Histogram &) {
        declareKernel("theKernel", "_kernel");
        return "runHistogram(execution, theKernel, " + bodyAndCount + ", " +
               writtenPart(*kernel.scattered[0]) + ")";
      },
      [&](const Drawing &drawing) {
        declareKernel("theKernel", "_kernel");
        return "runDrawing(execution, theKernel, randomStream, " + bodyAndCount + ", " +
               exactly(drawing.draws) + ")";
      });
}

} // namespace

void writeLaunch(const Launch &launch, const NamedKernel &named, CodeWriter &out) {
  const Kernel &kernel = named.kernel;
  out.open();
  declareTrips(launch, kernel, out);
  const std::string call = prepareCall(named, out);
  const bool returnsTotals =
      kernel.hasTotals() && !kernel.schedule.is<Rows>() && (!kernel.relay || kernel.relay->isLast);
  if (launch.copyBack) {
    std::vector<std::string> trips;
    trips.reserve(kernel.band.size());
    for (const BandLoop &loop : kernel.band) trips.push_back(loop.trips->name);
    out.open("if (!exchangeMemory(execution, " + launch.copyBack->target->name + "Operand, " +
             launch.copyBack->temporary->name + "Operand, " + joined(trips, " * ") + "))");
  }
  if (kernel.schedule.is<Levels>())
    declineUnless(call, "too few of its rows are independent, or their pattern keeps changing", out);
  else
    out.line((returnsTotals ? "const auto totals = " : "") + call + ";");
  if (launch.copyBack) out.close();
  if (const auto *nest = kernel.schedule.as<CpuNest>())
    for (const Variable *array : nest->tallied) out.line(array->name + "Tally.addUp();");
  if (kernel.relay && kernel.relay->isLast) collectRelayed(*kernel.relay, out);
  if (returnsTotals) applyTotals(kernel, out);
  out.close();
}

} // namespace f90cuda::codegen
