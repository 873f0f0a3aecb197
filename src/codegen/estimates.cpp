#include "codegen/estimates.h"

#include "analysis/cost.h"
#include "codegen/footprints.h"
#include "ir/walk.h"
#include "transform/checkpoint.h"

#include <algorithm>

namespace f90cuda::codegen {

using namespace ir;
using namespace transform;

namespace {

/// Null stands for a library routine.
std::vector<const Kernel *> launchesIn(const Plan &plan, const Body &steps) {
  std::vector<const Kernel *> kernels;
  walk(steps, [&](const Stmt &step) {
    if (step.kind == Kind::Block) kernels.push_back(launchedBy(plan, step));
  });
  return kernels;
}

} // namespace

void writeEstimates(const Draft &draft, const Plan &plan, bool mayBeHeld, CodeWriter &out) {
  const std::vector<const Kernel *> onDevice = launchesIn(plan, plan.device);
  const std::vector<const Kernel *> onCpu = launchesIn(plan, plan.cpu);
  CppPrinter printer;
  printer.inLauncher = true;
  std::vector<std::string> fields{".parallelism = double(" + printer.expr(plan.parallelism) + ")",
                                  ".launches = " + std::to_string(onDevice.size())};
  if (needsCheckpoint(draft)) fields.emplace_back(".mayAbandon = true");
  if (!analysis::usesDoubles(draft.body)) fields.emplace_back(".usesDoubles = false");
  if (analysis::vectorizes(draft.body)) fields.emplace_back(".vectorizes = true");
  if (mayBeHeld) fields.emplace_back(".mayBeHeld = true");
  if (std::ranges::any_of(onCpu, [](const Kernel *kernel) { return kernel && kernel->inLockstep; }))
    fields.emplace_back(".gainsOnOneCore = true");
  out.line("Work work{" + joined(fields) + "};");
  for (const auto &[loop, counters] : draft.tripCounters)
    out.line("static TripHistory " + counters.trips->name + "History;");
  const bool sharesRows = std::ranges::any_of(
      onDevice, [](const Kernel *kernel) { return kernel && kernel->schedule == Schedule::Rows; });
  writeFootprints(draft, sharesRows, out);
  if (std::ranges::none_of(plan.kernels, &Kernel::isSearch)) return;
  out.line("static double searchedShare = 1;");
  if (onCpu.size() > 1) return;
  out.line("work.operations *= searchedShare;");
  out.line("work.bytes *= searchedShare;");
}

} // namespace f90cuda::codegen
