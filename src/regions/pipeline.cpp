#include "regions/pipeline.h"

#include "analysis/checkpoint.h"
#include "analysis/cost.h"
#include "analysis/effort.h"
#include "analysis/polynomial.h"
#include "analysis/scalars.h"
#include "regions/describe.h"
#include "regions/launch/accumulate.h"
#include "regions/launch/allocations.h"
#include "regions/launch/captures.h"
#include "regions/launch/forecast.h"
#include "regions/launch/interface.h"
#include "regions/launch/launches.h"
#include "regions/launch/offer.h"
#include "regions/launch/relay.h"
#include "regions/launch/tuning.h"
#include "regions/parallelize/fuse.h"
#include "regions/parallelize/parallelize.h"
#include "regions/schedule/choose.h"
#include "regions/schedule/early_exits.h"
#include "regions/schedule/flat_loads.h"
#include "regions/schedule/inner_loops.h"
#include "regions/schedule/layout.h"
#include "regions/schedule/loads.h"
#include "regions/schedule/local_bins.h"
#include "regions/schedule/lockstep.h"
#include "regions/schedule/planner.h"
#include "regions/schedule/speculation.h"
#include "regions/schedule/vectorize.h"
#include "regions/simplify/block_numbers.h"
#include "regions/simplify/clamps.h"
#include "regions/simplify/copies.h"
#include "regions/simplify/dead_code.h"
#include "regions/simplify/final_values.h"
#include "regions/simplify/host_reads.h"
#include "regions/simplify/inductions.h"
#include "regions/simplify/merges.h"
#include "regions/simplify/requirements.h"
#include "regions/simplify/settle.h"
#include "regions/simplify/structure_jumps.h"
#include "regions/simplify/temporary_sizes.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

void markLiveness(Region &region, std::span<const ir::Stmt> original, facts::Liveness &liveness) {
  const Changes changes(region.body);
  for (HostData &data : region.host.data) {
    const Variable *root = rootOf(data.designator);
    if (!changes.has(data.variable) || root == region.host.result) continue;
    data.isLiveAfter = liveness.isLiveAfter(original.back(), root);
    if (isArray(data.variable)) data.isLiveElsewhere = liveness.isLiveElsewhere(original, root);
  }
}

bool walksAlongArray(const Access &access) {
  return std::ranges::any_of(access.enclosing, [&](const Enclosing &outer) {
    const auto moves = [&](const ExprPtr &subscript) {
      return constantOf(slope(subscript, outer.index())).value_or(0) != 0;
    };
    return outer.loop() && !hasFewTrips(outer.loop()->range) &&
           std::ranges::any_of(access.subscripts(), moves);
  });
}

/// Whether every array of the host's is known to be tiny, and so the loops along them, whatever their bounds
/// say.
bool hasOnlyTinyArrays(const Region &region) {
  const Changes changes(region.body);
  bool storesAny = false;
  for (const Variable *variable : variablesIn(region.body)) {
    if (isScalar(variable) || !region.host.has(variable)) continue;
    if (!variable->bounds.back().upper ||
        constantOf(sizeOf(variable->bounds)).value_or(INT64_MAX) >= fewIterations)
      return false;
    storesAny = storesAny || changes.has(variable);
  }
  return storesAny && std::ranges::any_of(accessesIn(region.body), [&](const Access &access) {
           return region.host.has(access.array()) && walksAlongArray(access);
         });
}

void refuseIfShort(const Region &region) {
  if (!hasLongLoop(region.body) ||
      ((!region.host.result || region.host.result->allocatable) && hasOnlyTinyArrays(region)))
    throw Refusal(RefusalCode::TooShort, "it is too short to gain from threads");
}

/// A loop that never uses its index, such as one over time, is not parallel whatever its callees do.
void refuseIfNotWorthWaiting(const Region &region) {
  const auto loop = std::ranges::find_if(region.body, &Stmt::is<Do>);
  if (loop == region.body.end() || isShort(*loop) || readsOf(assignedBy(*loop), loop->get<Do>().body) == 0)
    throw Refusal(RefusalCode::TooShort, "it is short, or its iterations are all alike");
}

bool definesNothing(const Refusal &refusal) {
  return refusal.code == RefusalCode::InputOutput || refusal.code == RefusalCode::Stop;
}

bool isSimple(const Kernel *kernel) {
  return kernel && kernel->schedule.is<DeviceMap>() && kernel->selections.empty() &&
         kernel->scattered.empty() && kernel->isAllParallel() && !hasLongLoop(kernel->body);
}

std::optional<SimpleNest> simpleNestOf(const Region &region, const Plan &plan) {
  const Steps &steps = plan.device.steps;
  if (region.preconditions.mayFail || std::ranges::count_if(steps, &Step::is<Launch, Routine>) != 1)
    return std::nullopt;
  const Kernel *kernel = plan.launchedBy(*std::ranges::find_if(steps, &Step::is<Launch, Routine>));
  if (!isSimple(kernel)) return std::nullopt;
  return SimpleNest{kernel->band.size(), operationsOf(kernel->body)};
}

bool isSimpleRelay(const Region &region, const Plan &plan) {
  return !region.preconditions.mayFail && !needsCheckpoint(region) &&
         std::ranges::all_of(plan.launchesIn(plan.device.steps),
                             [](const Kernel *kernel) { return isSimple(kernel) && kernel->relay; });
}

/// The last look at a parallel plan, before later passes take its loops apart.
void conclude(const Candidate &candidate, CompiledRegion &compiled) {
  Region &region = compiled.planned.region;
  const Plan &plan = compiled.planned.plan;
  compiled.simpleNest = simpleNestOf(region, plan);
  if (candidate.goal == Goal::Fused && !compiled.simpleNest && !isSimpleRelay(region, plan))
    throw Refusal(RefusalCode::NotFusible, "they make neither one simple kernel nor a relay of such");
  compiled.estimate = hostEstimateOf(region, candidate.original);
  const bool mayDecline = region.preconditions.mayFail || constantOf(plan.wideEnough) != 1;
  const bool hasInner = mayDecline && candidate.searchInside && candidate.searchInside();
  // A narrow execution is better left to the inner regions.
  if (hasInner) region.preconditions.require(plan.wideEnough);
  compiled.description =
      describe(region, plan, compiled.estimate.isGuessed ? nullptr : compiled.estimate.work, hasInner);
}

} // namespace

const char *nameOf(Goal goal) {
  switch (goal) {
  case Goal::Parallel: return "in parallel";
  case Goal::Fused: return "fused";
  case Goal::OneThread: return "on one thread";
  case Goal::Waiting: return "for the link";
  }
  return "";
}

CompiledRegion compile(const Candidate &candidate, facts::Liveness &liveness, PassLog &log) {
  const Effort effort;
  CompiledRegion compiled;
  PlannedRegion &planned = compiled.planned;
  Region &region = planned.region;
  Plan &plan = planned.plan;
  Symbols &symbols = region.symbols;
  const HostView &host = region.host;
  const Goal goal = candidate.goal;
  std::vector<Refusal> *passedOver = candidate.source.passedOver;
  PassRunner pass(log, planned,
                  "line " + std::to_string(candidate.original[0].location.line) + ", " + nameOf(goal));

  pass("lower", [&] { region = lower(candidate.source); });
  region.endLine = candidate.endLine;
  pass("liveness", [&] { markLiveness(region, candidate.original, liveness); });

  pass("temporary-sizes", [&] { boundTemporaries(region.body); });
  pass("merges", [&] { spellMergesAsIfs(region.body); });
  pass("structure-jumps", [&] { structureJumps(region.body); });
  pass("clamps", [&] { spellClampsAsExtrema(region.body); });
  pass("known-values", [&] { substituteKnownValues(region); });
  pass("inductions", [&] { replaceInductions(region.body, symbols); });
  pass("block-numbers", [&] { countBlocks(region.body, symbols); });
  pass.stage = Stage::Settled;
  pass("settle", [&] { settle(region, passedOver); });
  // Without a statement that defines something, the rest could seem to have dependences that it has not.
  if (passedOver && !std::ranges::all_of(*passedOver, definesNothing)) return compiled;
  if (goal == Goal::Waiting) {
    refuseIfNotWorthWaiting(region);
    pass("offer", [&] { compiled.offer = makeOffer(region, candidate.indicesAround, planned.interface); });
    return compiled;
  }
  pass("dead-code", [&] {
    removeDeadCode(region.body, [&](const Variable *scalar) { return host.isLiveAfter(scalar); });
    structureJumps(region.body);
  });
  if (goal == Goal::Parallel) pass("final-values", [&] { sinkFinalValues(region.body); });
  pass("copies", [&] { foldCopies(region); });
  pass("static-locals", [&] { requireStaticLocalsAreScratch(region); });
  pass("countable-trips", [&] { requireCountableTrips(region); });

  if (goal == Goal::Parallel) refuseIfShort(region);
  if (goal == Goal::Fused) pass("fuse", [&] { fuse(region); });
  if (goal != Goal::OneThread) {
    LoopReductions reductions;
    pass("parallelize", [&] { reductions = parallelize(region); });
    pass("watch-order", [&] {
      if (!watchOrder(region, reductions) && goal == Goal::Fused)
        throw Refusal(RefusalCode::NotFusible, "redoing a sum in its original order would take a checkpoint");
    });
  }
  if (region.skippedOpenACC)
    throw Refusal(RefusalCode::InnerOpenACC, "an OpenACC directive runs inside it", *region.skippedOpenACC);
  if (passedOver) return compiled;

  // The planner calls this for each nest, once for a device and once for the CPU.
  const KernelPasses kernelPasses = [&](const KernelRequest &request) {
    Kernel kernel;
    const Changes nest(request.nest);
    pass("make-kernel", kernel, [&] { kernel = request.make(); });
    pass("flatten-loads", kernel, [&] { flattenLoads(kernel.body, nest, host); });
    pass("choose-schedule", kernel, [&] { chooseSchedule(kernel, nest, region); });
    if (kernel.schedule.is<CpuNest>()) {
      pass("stop-searches", kernel, [&] { stopSearchesEarly(kernel, region); });
      pass("count-trips", kernel, [&] { countTrips(kernel, planned.tripCounters, symbols); });
      pass("vectorize", kernel, [&] { markVectorLoops(kernel); });
      pass("lockstep", kernel, [&] { tryLockstep(kernel, nest, region); });
    }
    const DeviceMap *map = kernel.schedule.as<DeviceMap>();
    if (map) pass("local-bins", kernel, [&] { keepLocalBins(kernel, host, symbols); });
    if (map) pass("layout", kernel, [&] { chooseLayout(kernel, nest); });
    if (map && !hasJump(kernel.body)) {
      pass("hoist-loads", kernel, [&] { loadOutsideLoops(kernel, host, symbols); });
      if (map->streams.empty()) {
        pass("share-loads", kernel, [&] { loadOutsideShortLoops(kernel, host, symbols); });
        pass("load-early", kernel, [&] { loadEarly(kernel, symbols); });
        pass("prefetch", kernel, [&] { choosePrefetches(kernel); });
      }
      pass("align", kernel, [&] { alignOnStore(kernel, nest); });
    }
    if (region.speculates && request.whole && hasAbandon(kernel.body))
      pass("speculate", kernel, [&] { checkSpeculation(kernel, request.nest, *request.whole, region); });
    return kernel;
  };
  pass("plan",
       [&] { plan = goal == Goal::OneThread ? planOneThread(region) : planKernels(region, kernelPasses); });
  pass("relay", [&] { relayTotals(plan); });
  if (goal != Goal::OneThread) conclude(candidate, compiled);

  pass("interface", [&] { planned.interface = makeInterface(region, plan); });
  pass("pipeline-loops", [&] { pipelineInnerLoops(plan, symbols); });
  pass("captures", [&] { findCaptures(plan); });
  pass("tune", [&] { tuneDeviceMaps(plan, host); });
  pass("allocations", [&] { planAllocations(plan); });
  pass("launches", [&] { completeLaunches(plan, host); });
  pass("accumulate", [&] { accumulateScatteredSums(plan, host); });
  pass("forecast", [&] { planned.forecast = forecastOf(region, plan, planned.tripCounters); });
  return compiled;
}

} // namespace f90cuda::regions
