#include "regions/schedule/planner.h"

#include "analysis/cost.h"
#include "analysis/effort.h"
#include "regions/parallelize/columns.h"
#include "regions/parallelize/promote.h"
#include "regions/schedule/distribute.h"
#include "regions/schedule/early_exits.h"
#include "regions/schedule/make_kernel.h"
#include "regions/schedule/teams.h"
#include "regions/schedule/untile.h"
#include "regions/schedule/width.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// How often a nest is split again. Each level tries its parts anew.
constexpr int deepestSplit = 4;

Step launchOf(Kernel kernel, Plan &plan) {
  plan.kernels.push_back(std::move(kernel));
  return {{Launch{plan.kernels.size() - 1}}};
}

/// Whether the launcher can do it itself, reading an element or two at most.
bool suitsLauncher(const Stmt &stmt) {
  if (stmt.is<Do>()) return std::ranges::none_of(variablesIn(stmt), isArray);
  return !stmt.is<Assign>() || asScalarAssign(stmt);
}

bool isIncidental(const Stmt &stmt) {
  return contains(
      stmt, [](const Stmt &inner) { return inner.is<Do>() && inner.get<Do>().mark == Mark::Incidental; });
}

void append(Steps &steps, const Steps &more) { steps.insert(steps.end(), more.begin(), more.end()); }

class Planner {
public:
  Planner(Region &region, const KernelPasses &passes)
      : region_(region), passes_(passes), changes_(region.body) {}

  Plan run() {
    addAll(Target::Device, plan_.device.steps);
    if (!plan_.schedules<Levels>() && !region_.host.hasPatches()) addAll(Target::Cpu, plan_.cpu.steps);
    std::ranges::copy_if(region_.body, std::back_inserter(plan_.reallocations),
                         [&](const Stmt &stmt) { return isForeseenReallocation(stmt); });
    measureWidth(plan_, region_.body);
    return std::move(plan_);
  }

private:
  bool isForeseenReallocation(const Stmt &stmt) const {
    const auto *choice = stmt.as<If>();
    return choice && !choice->taken().empty() && choice->taken()[0].is<Reallocate>() &&
           changes_.isPrecomputable(choice->condition);
  }

  /// Empty unless the branch only holds tests whose outcome the runtime can know again.
  VariableList inputsOfTests(const If &choice) const {
    const auto isTest = [](const Stmt &stmt) { return stmt.is<Do>() && stmt.get<Do>().isPreparation; };
    if (!choice.otherwise().empty() || !std::ranges::all_of(choice.taken(), isTest) ||
        !hasAbandon(choice.taken()))
      return {};
    VariableList inputs = variablesIn(choice.taken());
    const Changes own(choice.taken());
    std::erase_if(inputs, [&](const Variable *variable) {
      return own.has(variable) || variable->storage == Storage::Constant;
    });
    const auto isKnown = [&](const Variable *variable) {
      return !changes_.has(variable) &&
             (isArray(variable) ? region_.host.has(variable) : !variable->type.isFloating());
    };
    return std::ranges::all_of(inputs, isKnown) && !region_.host.hasPatches() ? inputs : VariableList{};
  }

  void addAll(Target target, Steps &out) {
    for (const Stmt &stmt : region_.body)
      if (!isForeseenReallocation(stmt)) add(stmt, target, out);
  }

  void add(const Stmt &stmt, Target target, Steps &out) {
    if (stmt.is<Do>() && !isShort(stmt)) {
      append(out, stepsOfNest(Loop(stmt), target));
    } else if (!suitsLauncher(stmt)) {
      if (jumpsOut(stmt)) throw Refusal(RefusalCode::EarlyExit, "a jump leaves a loop early", stmt.location);
      out.push_back(
          launchOf(makeSerialKernel(stmt, liveOutside(region_, stmt), target, region_.symbols), plan_));
    } else if (const auto *choice = stmt.as<If>()) {
      Branch branch{.condition = choice->condition};
      if (target == Target::Device) branch.tested = inputsOfTests(*choice);
      for (const Stmt &inner : choice->otherwise()) add(inner, target, branch.otherwise);
      for (const Stmt &inner : choice->taken()) add(inner, target, branch.taken);
      out.push_back({{std::move(branch)}});
    } else if (const auto *call = stmt.as<LibraryCall>()) {
      out.push_back({{call->routine}});
    } else {
      refuseLoneDraws(stmt);
      out.push_back({{stmt}});
    }
  }

  Steps stepsOfNest(Loop loop, Target target) {
    if (const auto shared = sharedSteps_.find(&loop.stmt()); shared != sharedSteps_.end())
      return shared->second;
    const LiveTest isLive = liveOutside(region_, loop.stmt());
    if (const std::optional<Stmt> flat =
            target == Target::Device && !isOrdered(loop) ? untiled(loop, isLive, region_) : std::nullopt)
      return schedule(analyzeNest(region_, Loop(*flat), isLive, Privatize::TemporariesOnly), isLive, target,
                      0);
    const NestAnalysis nest = analyzeNest(region_, loop, isLive, Privatize::TemporariesOnly);
    if (nest.band.empty()) throw Refusal(*nest.obstacle);
    Steps result = schedule(nest, isLive, target, 0);
    // The runtime runs the other schedules on any target. Only a CpuNest stops a search early, though.
    const Kernel *kernel = plan_.launchedBy(result[0]);
    const Rows *rows = kernel ? kernel->schedule.as<Rows>() : nullptr;
    if (kernel == &plan_.kernels.back() && !kernel->schedule.is<DeviceMap, CpuNest, Teams>() &&
        !holdsSearch(loop->body, region_.searches) && !(rows && rows->isCollapsed))
      sharedSteps_[&loop.stmt()] = result;
    return result;
  }

  /// `whole` is the region's statement, if the nest is another form of all of that.
  Steps schedule(const NestAnalysis &nest, const LiveTest &isLive, Target target, int depth,
                 std::optional<Loop> whole = {}) {
    region_.preconditions.require(nest.conditions);
    if (depth == 0) whole = nest.band[0];
    Kernel kernel =
        passes_({[&] { return makeKernel(nest, isLive, target, region_.symbols); }, nest.band[0], whole});
    const bool mayImprove = kernel.schedule.is<DeviceMap>() && depth < deepestSplit && nest.isAllParallel() &&
                            std::ranges::any_of(
                                nest.body(),
                                [&](const Stmt &stmt) {
                                  return (depth > 0 || !isIncidental(stmt)) && hidesBetterLoop(nest, stmt);
                                });
    const std::optional<BlocksAndColumns> columns =
        mayImprove ? withColumnsInBand(nest, isLive, region_) : std::nullopt;
    std::optional<TeamForm> teams;
    const bool mayHaveTeams =
        depth == 0 && !columns && kernel.schedule.is<DeviceMap>() && hasLongLoop(nest.body());
    const auto tryTeams = [&] {
      teams = teamFormOf(makeKernel(nest, isLive, target, region_.symbols), region_);
    };
    const bool hasWorkArrays = !std::ranges::all_of(nest.privateArrays, isLocalArray);
    if (mayHaveTeams && hasWorkArrays) tryTeams();
    // A part that came before the error branch would have no way to abandon.
    const bool maySplit = mayImprove && !kernel.speculation;
    // Splitting gives the most threads, but sweeps within levels would take launches for each level.
    if (maySplit && nest.scattered.empty() && !(columns && columns->sweepsEachLevel))
      if (Steps parts = trySplit(nest, isLive, depth, teams && teams->hasStages); !parts.empty())
        return parts;
    if (columns) return stepsOfColumns(*columns, nest, isLive, whole);
    if (mayHaveTeams && !hasWorkArrays) tryTeams();
    Steps result = teams
                       ? stepsOfTeams(std::move(teams->kernel), std::move(kernel), maySplit && hasWorkArrays)
                       : stepsOfKernel(std::move(kernel));
    for (Stmt &stmt : finalIndices(nest.band, isLive)) result.push_back({{std::move(stmt)}});
    return result;
  }

  Steps stepsOfKernel(Kernel kernel) {
    const auto *rows = kernel.schedule.as<Rows>();
    const ExprPtr gaveUp = rows ? rows->gaveUp : nullptr;
    if (!gaveUp) return {launchOf(std::move(kernel), plan_)};
    region_.deviceMayAbandon = true;
    const Location location = kernel.location;
    Steps steps;
    add(makeAssign(location, gaveUp, logical(false)), Target::Device, steps);
    steps.push_back(launchOf(std::move(kernel), plan_));
    add(makeAbandonIf(location, gaveUp), Target::Device, steps);
    return steps;
  }

  /// With `isPlainPoor`, threads of their own would neither coalesce nor keep their work arrays in a cache.
  Steps stepsOfTeams(Kernel teams, Kernel plain, bool isPlainPoor) {
    ExprPtr &isChosen = teams.schedule.get<Teams>().isChosen;
    if (isPlainPoor) isChosen = logical(true);
    Branch choice{.condition = isChosen};
    if (constantOf(isChosen) == 0) return {launchOf(std::move(plain), plan_)};
    choice.taken = {launchOf(std::move(teams), plan_)};
    if (constantOf(choice.condition) == 1) return choice.taken;
    choice.otherwise = {launchOf(std::move(plain), plan_)};
    return {Step{{std::move(choice)}}};
  }

  Steps stepsOfColumns(const BlocksAndColumns &columns, const NestAnalysis &blocks, const LiveTest &isLive,
                       std::optional<Loop> whole) {
    region_.preconditions.require(columns.conditions);
    region_.preconditions.mayFail |= !columns.conditions.empty() || columns.addsChecks;
    region_.deviceMayAbandon |= columns.addsChecks;
    return schedule(
        analyzeNest(region_, Loop(columns.nest), isLive, Privatize::TemporariesOnly, blocks.scattered),
        isLive, Target::Device, deepestSplit, whole);
  }

  /// Keeps the parts only if threads share one more long loop in one of them. If teams would share the
  /// stages of an iteration, no part may leave those to one thread.
  Steps trySplit(const NestAnalysis &nest, const LiveTest &isLive, int depth, bool teamsShareStages) {
    const std::size_t kernels = plan_.kernels.size();
    const Preconditions preconditions = region_.preconditions;
    const bool deviceMayAbandon = region_.deviceMayAbandon;
    Steps steps = split(nest, isLive, depth);
    const bool gains =
        std::any_of(plan_.kernels.begin() + kernels, plan_.kernels.end(), [&](const Kernel &part) {
          const auto isLongNewcomer = [&](int level) {
            return level >= std::ssize(nest.band) && !hasFewTrips(part.band[level].range);
          };
          return part.schedule.is<Rows>() || std::ranges::any_of(part.fastestFirst, isLongNewcomer);
        });
    const auto keepsStages = [&](const Kernel &part) {
      return part.band.size() == nest.band.size() && contains(part.body, [](const Stmt &stmt) {
               return stmt.is<Do>() && !isShort(stmt) && hasLongLoop(stmt.get<Do>().body);
             });
    };
    const bool loses =
        teamsShareStages && std::any_of(plan_.kernels.begin() + kernels, plan_.kernels.end(), keepsStages);
    if (!steps.empty() && gains && !loses) return steps;
    plan_.kernels.resize(kernels);
    region_.preconditions = preconditions;
    region_.deviceMayAbandon = deviceMayAbandon;
    return {};
  }

  /// Schedules a nest that has the band of `whole` around part of its body.
  Steps stepsOfPart(const Stmt &part, const NestAnalysis &whole, const LiveTest &isLive, int depth) {
    if (!Effort::allowsSearch()) return {};
    const NestAnalysis nest = analyzeNest(region_, Loop(part), isLive, Privatize::TemporariesOnly);
    const std::size_t levels = whole.band.size();
    if (nest.band.size() < levels || nest.mayFail || !nest.scattered.empty() ||
        std::count(nest.parallel.begin(), nest.parallel.begin() + levels, false) != 0)
      return {};
    const auto isTemporary = [&](const Variable *array) { return !region_.host.has(array); };
    if (Body body = nest.body();
        nest.isAllParallel() && promoteAccumulators(body, isTemporary, region_.symbols))
      return stepsOfPart(nest.around(std::move(body)), whole, isLive, depth);
    return schedule(nest, isLive, Target::Device, depth + 1);
  }

  Steps split(const NestAnalysis &nest, const LiveTest &isLive, int depth) {
    const Body parts = distribute(nest, isLive, region_);
    if (parts.empty()) return loopOfLaunches(nest, isLive, depth);
    Steps result;
    for (const Stmt &part : parts) {
      // An array that another part uses cannot become private to this one.
      const LiveTest isLiveAfterPart = [&](const Variable *variable) {
        const auto uses = [&](const Stmt &other) {
          return &other != &part && has(variablesIn(other), variable);
        };
        return isLive(variable) || (isArray(variable) && std::ranges::any_of(parts, uses));
      };
      const Steps own = stepsOfPart(part, nest, isLiveAfterPart, depth);
      if (own.empty()) return {};
      append(result, own);
    }
    return result;
  }

  /// For a recurrence between the band and the good loops.
  Steps loopOfLaunches(const NestAnalysis &nest, const LiveTest &isLive, int depth) {
    const auto *inner = nest.body().size() == 1 ? nest.body()[0].as<Do>() : nullptr;
    const Changes changes(nest.band[0]);
    if (!inner || !changes.isPrecomputable(tripCount(inner->range)) || !nest.scalars.argMaxes.empty() ||
        !nest.privateArrays.empty() || jumpsOut(inner->body) ||
        std::ranges::any_of(changes.variables(), [&](const Variable *v) { return isScalar(v) && isLive(v); }))
      return {};
    Steps own = stepsOfPart(nest.around(inner->body), nest, isLive, depth);
    if (own.empty()) return {};
    return {Step{{Repeat{inner->range, std::move(own)}}}};
  }

  Region &region_;
  const KernelPasses &passes_;
  const Changes changes_;
  Plan plan_;
  std::map<const Stmt *, Steps> sharedSteps_;
};

/// A precomputable test that one thread has little to do.
ExprPtr isLittleWork(const Body &body) {
  const Changes changes(body);
  bool isBounded = !body.empty() && !holds<Abandon, While, LibraryCall, Reallocate>(body) && !jumpsBack(body);
  const ExprPtr work = estimateWork(
      body, [&](const ExprPtr &span) { return isBounded = isBounded && changes.isPrecomputable(span); },
      Estimate::Most);
  return isBounded ? binary(Op::LessEqual, work, integer(mostWorkForOneThread)) : logical(false);
}

} // namespace

Plan planKernels(Region &region, const KernelPasses &passes) {
  Plan plan = Planner(region, passes).run();
  if (std::ranges::any_of(region.preconditions.requirements,
                          [](const ExprPtr &condition) { return constantOf(condition) == 0; }))
    throw Refusal(RefusalCode::NeverHolds, "what it needs to run in parallel never holds");
  return plan;
}

Plan planOneThread(Region &region) {
  const ExprPtr isLittle = isLittleWork(region.body);
  if (constantOf(isLittle) == 0)
    throw Refusal(RefusalCode::NotShort, "it is not a little work on scalars and elements");
  region.preconditions.require(isLittle);
  Plan plan{.parallelism = integer(1), .wideEnough = logical(true)};
  const LiveTest isLive = [&](const Variable *variable) { return region.host.isLiveAfter(variable); };
  plan.device.steps = {launchOf(makeSerialKernel(region.body, isLive, Target::Device, region.symbols), plan)};
  return plan;
}

} // namespace f90cuda::regions
