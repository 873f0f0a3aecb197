#include "regions/describe.h"

#include "analysis/thresholds.h"
#include "support/strings.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// The names that are the user's own, each once.
class NameList {
public:
  explicit NameList(const HostView &host) : host_(host) {}

  void add(const Variable *variable) {
    if (!host_.has(variable)) return;
    const std::string name = host_.quote(variable);
    if (std::ranges::count(names_, name) == 0) names_.push_back(name);
  }

  std::string between(const std::string &before, const std::string &after = "") const {
    return names_.empty() ? "" : before + support::joined(names_) + after;
  }

private:
  const HostView &host_;
  std::vector<std::string> names_;
};

/// Whether only the loops that test its subscripts beforehand can give the region up.
bool abandonsOnlyInTests(const Body &body) {
  int others = 0;
  walk(body, [&](const Stmt &stmt) {
    others += stmt.is<Abandon>() && hasErrorBranch(stmt) ? 1 : 0;
    if (stmt.is<Do>() && stmt.get<Do>().isPreparation)
      walk(stmt.get<Do>().body, [&](const Stmt &inner) { others -= inner.is<Abandon>() ? 1 : 0; });
  });
  return hasErrorBranch(body) && others == 0;
}

} // namespace

std::string describe(const Region &region, const Plan &plan, const ExprPtr &work, bool hasInner) {
  const HostView &host = region.host;
  NameList parallel(host), serial(host), reduced(host), integerBins(host), realBins(host);
  int kernels = 0;
  const char *sharedRows = "";
  bool draws = false;
  bool abandons = false;
  for (const Kernel *kernel : plan.launchesIn(plan.device.steps)) {
    if (!kernel) continue;
    const auto *teams = kernel->schedule.as<Teams>();
    kernels += !teams || constantOf(teams->isChosen) == 1 ? 1 : 0;
    for (const BandLoop &loop : kernel->band) (loop.parallel ? parallel : serial).add(loop.range.index);
    for (const Reduction &reduction : kernel->reductions) reduced.add(reduction.variable);
    for (const Selection &selection : kernel->selections) reduced.add(selection.key);
    for (const Variable *array : kernel->scattered)
      (array->type.isFloating() ? realBins : integerBins).add(array);
    if (kernel->schedule.is<Rows>())
      sharedRows = kernel->reductions.empty() ? ", with threads sharing the inner loop"
                                              : ", with threads sharing the inner reduction";
    draws = draws || kernel->schedule.is<Drawing>();
    abandons = abandons || hasErrorBranch(kernel->body);
  }
  std::string text = parallel.between(" over ") + serial.between(", with ", " in order inside each thread") +
                     reduced.between(", reducing ") + integerBins.between(", adding into ") +
                     realBins.between(", adding into ", " in an order that may differ from run to run");
  text += sharedRows;
  if (plan.calls<ExclusiveScan>()) text += ", as a prefix sum";
  if (plan.schedules<Fronts>()) text += ", a diagonal at a time";
  if (plan.schedules<Teams>()) text += ", with teams of threads sharing the inner loops";
  if (plan.schedules<Levels>()) text += ", by levels that a device finds at run time";
  if (host.hasPatches()) text += ", on a device's copy of all the patches";
  if (draws) text += ", each thread jumping ahead to its random numbers";
  if (kernels > 1) text += ", as " + std::to_string(kernels) + " kernels";
  const bool testsSubscripts = abandonsOnlyInTests(region.body);
  if (abandons && !testsSubscripts) text += "; if an error branch is taken, it is undone and runs as written";
  if (constantOf(work).value_or(leastWorkForThreads) < leastWorkForThreads)
    text += "; it is too small for threads, and only follows its data to a GPU";
  else if (const auto width = constantOf(plan.parallelism); width.value_or(narrowLoop) < narrowLoop)
    text += "; it is only " + std::to_string(width.value_or(0)) + " iterations wide, too few to fill a GPU";
  if (hasInner) return text + "; if a test at run time rules that out, the loops inside it do";
  return region.preconditions.mayFail || testsSubscripts ? text + ", if a test at run time allows" : text;
}

} // namespace f90cuda::regions
