#include "codegen/launcher/forecast.h"

#include "codegen/cpp/expressions.h"
#include "codegen/launcher/intervals.h"

namespace f90cuda::codegen {

using namespace loops;

namespace {

std::string exactly(const ExprPtr &expr) { return ExprPrinter::forLauncher().expr(expr); }

/// For a number that may depend on elements.
std::string onHost(const ExprPtr &expr) {
  ExprPrinter printer = ExprPrinter::forLauncher();
  printer.readsOnHost = true;
  return "double(" + printer.expr(expr) + ")";
}

std::string typicalTrips(const Variable &counter, const std::string &limit) {
  return counter.name + "History.typical(" + limit + ")";
}

std::string textOf(const Repetitions &times) {
  std::string text = times.loopCount.empty() ? "1" : times.loopCount;
  for (const Variable *counter : times.whileTrips)
    text += " * " + (counter ? typicalTrips(*counter, "") : std::to_string(times.guessedTrips));
  return times.share == 1 ? text : text + " * " + std::to_string(times.share);
}

void writeTouches(const Touches &touches, CodeWriter &out) {
  static const char *const uses[] = {"Read", "Write", "Overwrite", "ReadBack"};
  std::set<std::string> written;
  for (const Touch &touch : touches.list) {
    std::vector<std::string> ranges;
    ranges.reserve(touch.subscripts.size());
    for (const auto &subscript : touch.subscripts)
      ranges.push_back(
          match<std::string>(subscript.node, [](const OneOf<AffineInterval, IntervalExpr> auto &values) {
            return codegen::textOf(values);
          }));
    const std::string line = touch.array->name + "Operand." + (touch.isSure ? "surely" : "perhaps") +
                             "(Use::" + uses[static_cast<std::size_t>(touch.use)] + ", {" + joined(ranges) +
                             "});";
    if (written.insert(line).second) out.line(line);
  }
}

/// In operations. Blocked products keep their factors in SIMD registers.
constexpr auto matmulTermCost = "0.25";

void writeWork(const AddWork &work, CodeWriter &out) {
  const auto add = [&](const std::string &account, int amount) {
    if (amount > 0)
      out.line("work." + account + " += " + std::to_string(amount) + " * " + textOf(work.times) + ";");
  };
  add("bytes", work.bytes);
  add("operations", work.operations);
  add("privateBytes", work.privateBytes);
  add("testBytes", work.testBytes);
  add("scatteredSums", work.scatteredSums);
  add("temporaryBytes", work.temporaryBytes);
  add("kernelOperations", work.kernelOperations);
  if (work.isMatmulTerm)
    out.line("work.operations += " + joined({matmulTermCost, textOf(work.times)}, " * ") + ";");
}

void writeMatmulWork(const AddMatmulWork &work, CodeWriter &out) {
  const std::string rows = onHost(work.rows), columns = onHost(work.columns), depth = onHost(work.depth);
  const std::string times = textOf(work.times);
  out.line("work.operations += " + joined({matmulTermCost, rows, columns, depth, times}, " * ") + ";");
  out.line("work.temporaryBytes += " + std::to_string(work.elementBytes) + " * (" + rows + " * " + columns +
           " + (" + rows + " + " + columns + ") * " + depth + ") * " + times + ";");
  out.line("work.losesOnThreads |= isTooDeepForThreads(" + joined({rows, columns, depth}) + ");");
}

void writeNarrow(const Narrow &part, CodeWriter &out) {
  std::string values = part.whole;
  if (part.least) values = "interval::atLeast(" + values + ", " + exactly(part.least) + ")";
  if (part.most) values = "interval::atMost(" + values + ", " + exactly(part.most) + ")";
  out.line("const Interval " + part.name + " = " + values + ";");
}

void write(const Footprints &footprints, CodeWriter &out);

void writeLoop(const OverLoop &loop, CodeWriter &out) {
  const std::string bounds = codegen::textOf(loop.bounds);
  out.open("if (const Interval " + loop.values + " = interval::loop(" + bounds + "); !" + loop.values +
           ".empty())");
  std::string trips = "interval::typicalTrips(" + bounds + ")";
  if (loop.tripCounter) trips = typicalTrips(*loop.tripCounter, trips);
  if (!loop.times.isOnce()) trips = textOf(loop.times) + " * " + trips;
  out.line("const double " + loop.count + " = " + (loop.exactCount ? onHost(loop.exactCount) : trips) + ";");
  if (loop.isSharedByThreads)
    out.line("work.parallelism = fortran::max(work.parallelism, " + loop.count + ");");
  write(loop.body, out);
  out.close();
}

void writeWhen(const When &when, CodeWriter &out) {
  std::vector<std::string> tests;
  tests.reserve(when.tests.size());
  for (const auto &test : when.tests)
    tests.push_back(match<std::string>(
        test.node, [](const ExprPtr &condition) { return "(" + exactly(condition) + ")"; },
        [](const IsNotEmpty &part) { return "!" + part.interval + ".empty()"; }));
  out.open("if (" + joined(tests, " && ") + ")");
  write(when.body, out);
  out.close();
}

void write(const Footprints &footprints, CodeWriter &out) {
  for (const FootprintStep &step : footprints)
    match(
        step.node, [&](const Touches &touches) { writeTouches(touches, out); },
        [&](const AddWork &work) { writeWork(work, out); },
        [&](const AddMatmulWork &work) { writeMatmulWork(work, out); },
        [&](const OverLoop &loop) { writeLoop(loop, out); },
        [&](const Narrow &part) { writeNarrow(part, out); }, [&](const When &when) { writeWhen(when, out); });
}

} // namespace

void writeForecast(const PlannedRegion &planned, CodeWriter &out) {
  const Forecast &forecast = planned.forecast;
  std::vector<std::string> fields{".parallelism = double(" + exactly(planned.plan.parallelism) + ")",
                                  ".launches = int(" + exactly(forecast.launches) + ")"};
  if (forecast.needsCheckpoint) fields.emplace_back(".mayAbandon = true");
  if (!forecast.usesDoubles) fields.emplace_back(".usesDoubles = false");
  if (forecast.vectorizes) fields.emplace_back(".vectorizes = true");
  if (forecast.mayBeHeld) fields.emplace_back(".mayBeHeld = true");
  if (forecast.gainsOnOneCore) fields.emplace_back(".gainsOnOneCore = true");
  if (forecast.needsDevice) fields.emplace_back(".needsDevice = true");
  if (forecast.onlyDeviceAbandons) fields.emplace_back(".onlyDeviceAbandons = true");
  out.line("Work work{" + joined(fields) + "};");
  if (planned.plan.schedules<Levels>()) {
    out.line("static LevelPlans levelPlans;");
    out.line("levelPlans.estimate(work);");
  }
  for (const auto &[loop, counters] : planned.tripCounters)
    out.line("static TripHistory " + counters.trips->name + "History;");
  write(forecast.footprints, out);
  for (const Variable *array : forecast.scattered) out.line(array->name + "Operand.isScattered = true;");
  if (forecast.hasSearch) out.line("static double searchedShare = 1;");
  if (!forecast.isAllSearch) return;
  out.line("work.operations *= searchedShare;");
  out.line("work.bytes *= searchedShare;");
}

} // namespace f90cuda::codegen
