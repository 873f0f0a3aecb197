// Plans the rows of rows.h on a device, remembers the plans, and launches them.
#include "device_memory.h"
#include "f90cuda/launch/parts.h"
#include "f90cuda/scan.h"
#include "launch_blocks.h"
#include "rows_cut.h"
#include "rows_planner.h"

#include <algorithm>
#include <array>
#include <string>

namespace f90cuda {

extern Module rowsModule;

namespace {

struct BodyKernel {
  BodyKernel(const RowsKernels &kernels, const char *suffix)
      : name(std::string(kernels.name) + suffix), kernel{kernels.module, name.c_str()} {}
  std::string name;
  Kernel kernel;
};

struct Identity {
  std::uint64_t key = 0;
  Index rows = 0;
  RowSchedule schedule = RowSchedule::Auto;
  bool operator==(const Identity &) const = default;
};

struct CachedPlan {
  Identity identity;
  RowPlan plan;
  DeviceMemory memory;
};

} // namespace

struct RowsState {
  BodyKernel measure, thread, team, share, join;
  /// The latest first. One routine may serve many matrices in turn, as in multigrid.
  std::array<CachedPlan, 32> plans;
};

namespace {

RowsState &stateOf(RowsKernels &kernels) {
  if (kernels.state == nullptr)
    kernels.state = new RowsState{{kernels, "_measure"}, {kernels, "_thread"}, {kernels, "_team"},
                                  {kernels, "_share"},   {kernels, "_join"},   {}};
  return *kernels.state;
}

Index residentBlocks(Execution &execution, BodyKernel &body) {
  // Few, so that the small inputs of tests are spread as large ones are on a GPU.
  constexpr Index blocksOfSim = 4;
  return execution.place() == Place::Sim ? blocksOfSim
                                         : execution.residentBlocks(body.kernel, threadsPerBlock);
}

RowStatistics measure(Execution &execution, const RowsJob &job, MeasureOnSim measureOnSim, Index *work) {
  if (execution.place() == Place::Sim) return measureOnSim(job.body, job.rows, work);
  BodyKernel &body = stateOf(job.kernels).measure;
  launchBlocks(execution, body.kernel,
               std::min(partsNeeded(job.rows, threadsPerBlock), residentBlocks(execution, body)), 0,
               Opaque{job.body}, job.rows, work, execution.workspace());
  return awaitTotals<RowStatistics>(execution);
}

RowPlan planTeams(Execution &execution, const RowsJob &job, UniformRows shape) {
  RowPlan plan{chooseTeams(job, shape, residentBlocks(execution, stateOf(job.kernels).team))};
  if (plan.teams.pieces > 1 && execution.place() == Place::Gpu) {
    void *partials = execution.workspace().partials;
    plan.pieces = {partials, partials, nullptr, static_cast<int>(job.rows), plan.teams.pieces};
  }
  return plan;
}

/// Adds shares to `cached`, unless there is no memory for them.
void planShares(Execution &execution, const RowsJob &job, MeasureOnSim measureOnSim, Index entries,
                CachedPlan &cached) {
  const Index totalWork = entries + job.rows * rowOverhead;
  const Index work = chooseShareWork(totalWork, residentBlocks(execution, stateOf(job.kernels).share));
  const Index shares = partsNeeded(totalWork, work);
  if (work > INT32_MAX / 4 || !execution.canRun(rowsModule) || !scanAvailable(execution)) return;

  const std::size_t cutAt = (shares + 1) * sizeof(RowBoundary), startsAt = cutAt + shares * sizeof(CutRow);
  const std::size_t restsAt = startsAt + shares * job.totalsBytes;
  DeviceMemory &memory = cached.memory;
  if (!memory.reserve(execution, restsAt + shares * job.totalsBytes)) return;
  auto *workBefore = static_cast<Index *>(execution.scratch((job.rows + 2) * sizeof(Index)));
  if (workBefore == nullptr) return;
  measure(execution, job, measureOnSim, workBefore);
  exclusiveScan(execution, workBefore, job.rows);

  const RowCutter cutter{workBefore,
                         job.rows,
                         work,
                         shares,
                         memory.at<RowBoundary>(),
                         memory.at<CutRow>(cutAt),
                         reinterpret_cast<int *>(workBefore + job.rows + 1)};
  execution.zero(cutter.cutCount, sizeof(int));
  static Kernel cutRows{&rowsModule, "cutRows"};
  if (execution.place() == Place::Sim)
    forEachScrambled(shares + 1, [&](Index number) { cutter.place(number); });
  else
    launchBlocks(execution, cutRows, partsNeeded(shares + 1, threadsPerBlock), 0, cutter);
  int cutCount = 0;
  execution.read(&cutCount, cutter.cutCount, sizeof cutCount);

  cached.plan.shares = {cutter.boundaries, static_cast<int>(shares), static_cast<int>(work)};
  cached.plan.pieces = {memory.at<void>(startsAt), memory.at<void>(restsAt), cutter.cut, cutCount};
}

void launchTeams(Execution &execution, const RowsJob &job, const RowPlan &plan) {
  RowsState &state = stateOf(job.kernels);
  RowTeams teams = plan.teams;
  RowPieces pieces = plan.pieces;
  const Index blocks = partsNeeded(job.rows << teams.logLanes, threadsPerBlock);
  if (plan.choice().schedule == RowSchedule::Thread)
    return launchBlocks(execution, state.thread.kernel, blocks, 0, Opaque{job.body}, job.rows);
  const unsigned slots = teams.adjacent == Adjacent::Rows ? threadsPerBlock : threadsPerBlock / 32;
  const LaunchShape shape{{static_cast<unsigned>(blocks), static_cast<unsigned>(teams.pieces), 1},
                          {threadsPerBlock, 1, 1},
                          static_cast<unsigned>(slots * job.totalsBytes)};
  void *arguments[] = {job.body, &teams, &pieces};
  execution.launch(state.team.kernel, shape, arguments);
}

} // namespace

RowPlan planUniformRows(Execution &execution, const RowsJob &job, UniformRows uniform) {
  return planTeams(execution, job, uniform);
}

const RowPlan &planRows(Execution &execution, const RowsJob &job, std::uint64_t key,
                        MeasureOnSim measureOnSim) {
  RowsState &state = stateOf(job.kernels);
  auto &plans = state.plans;
  const Identity identity{key, job.rows, job.schedule};
  auto *found = std::ranges::find(plans.begin(), plans.end() - 1, identity, &CachedPlan::identity);
  std::rotate(plans.begin(), found, found + 1);
  CachedPlan &cached = plans.front();
  if (cached.identity == identity) return cached.plan;

  cached.identity = identity;
  cached.plan = {{job.rows}};
  if (job.schedule == RowSchedule::Thread) return cached.plan;
  const RowStatistics statistics = measure(execution, job, measureOnSim, nullptr);
  cached.plan = planTeams(execution, job, {(statistics.entries + job.rows / 2) / job.rows});
  if (job.schedule == RowSchedule::Entry ||
      (job.schedule == RowSchedule::Auto &&
       needsShares(statistics, cached.plan.teams, residentBlocks(execution, state.team))))
    planShares(execution, job, measureOnSim, statistics.entries, cached);
  return cached.plan;
}

void launchRows(Execution &execution, const RowsJob &job, const RowPlan &plan) {
  if (execution.place() == Place::Sim) return execution.countSimulatedLaunch();
  RowsState &state = stateOf(job.kernels);
  if (plan.shares.count > 0)
    launchBlocks(execution, state.share.kernel, partsNeeded(plan.shares.count, threadsPerBlock / 32), 0,
                 Opaque{job.body}, plan.shares, plan.pieces);
  else
    launchTeams(execution, job, plan);
  if (plan.pieces.cutCount > 0)
    launchBlocks(execution, state.join.kernel,
                 std::min<Index>(plan.pieces.cutCount, residentBlocks(execution, state.join)), 0,
                 Opaque{job.body}, plan.pieces);
}

} // namespace f90cuda
