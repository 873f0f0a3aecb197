// The CPU keeps each nest as it is, for its caches. A device gets it split and reordered until neighbouring
// threads use neighbouring elements.
#include "transform/plan.h"

#include "analysis/cost.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "transform/distribute.h"
#include "transform/early_exits.h"
#include "transform/kernel.h"
#include "transform/parallelize.h"
#include "transform/promote.h"
#include "transform/simplify.h"
#include "transform/speculation.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;
using namespace analysis;

namespace {

constexpr int deepestSplit = 4;

Stmt launchOf(Plan &plan, Kernel kernel) {
  const Location location = kernel.location;
  plan.kernels.push_back(std::move(kernel));
  return {.kind = Kind::Block,
          .location = location,
          .value = intrinsic("launch", indexType, {integer(std::ssize(plan.kernels) - 1)})};
}

bool touchesArrays(const Stmt &stmt) {
  return std::ranges::any_of(variablesIn({stmt}),
                             [](const Variable *variable) { return variable->rank() > 0; });
}

/// Whether the launcher can do it itself, reading an element or two at most.
bool suitsLauncher(const Stmt &stmt) {
  if (stmt.kind == Kind::Do) return !touchesArrays(stmt);
  if (stmt.kind == Kind::Assign) return stmt.target->op == Op::Variable;
  return true;
}

class Planner {
public:
  explicit Planner(Draft &draft) : draft_(draft), region_(draft.body) {}

  Plan run() {
    plan_.device = steps(draft_.body, false);
    plan_.cpu = steps(draft_.body, true);
    plan_.parallelism = integer(2);
    plan_.wideEnough = logical(true);
    walk(plan_.device, [&](const Stmt &step) {
      if (const Kernel *kernel = launchedBy(plan_, step)) measure(*kernel);
    });
    walk(draft_.body, [&](const Stmt &step) {
      if (step.kind == Kind::Block) plan_.parallelism = maximum(plan_.parallelism, estimate(step.body));
    });
    return std::move(plan_);
  }

private:
  ExprPtr estimate(const Body &body) const {
    return estimateWork(body, [&](const ExprPtr &expr) { return region_.precomputable(expr); });
  }

  void measure(const Kernel &kernel) {
    constexpr std::int64_t fillsAGpu = 1 << 15;
    constexpr std::int64_t tripsPerIteration = 16;
    ExprPtr iterations = integer(kernel.schedule == Schedule::Rows ? fewIterations : 1);
    Body first = kernel.body;
    for (auto loop = kernel.band.rbegin(); loop != kernel.band.rend(); ++loop) {
      const ExprPtr trips = tripCount(loop->range);
      if (loop->parallel)
        iterations = iterations * (region_.precomputable(trips) ? trips : integer(fewIterations));
      replaceVariable(first, loop->range.index, loop->range.first);
    }
    plan_.parallelism = maximum(plan_.parallelism, iterations);
    if (kernel.schedule == Schedule::Rows || !hasLongLoop(kernel.body)) return;
    const ExprPtr innerTrips = binary(Op::Divide, estimate(first), integer(operationsOf(kernel.body) + 1));
    const ExprPtr needed =
        minimum(binary(Op::Divide, innerTrips, integer(tripsPerIteration)), integer(fillsAGpu));
    plan_.wideEnough = binary(Op::And, plan_.wideEnough, binary(Op::GreaterEqual, iterations, needed));
  }

  Body steps(const Body &body, bool forCpu) {
    Body result;
    for (const Stmt &stmt : body) {
      if (stmt.kind == Kind::Do && !isShort(stmt)) {
        append(result, nest(stmt, forCpu));
      } else if (!suitsLauncher(stmt)) {
        if (jumpsOut({stmt})) throw Refusal("a jump leaves a loop early");
        result.push_back(
            launchOf(plan_, makeSerialKernel(draft_, {stmt}, liveOutside(draft_, stmt), forCpu)));
      } else if (stmt.kind == Kind::If) {
        result.push_back(conditional(stmt.location, stmt.condition, steps(stmt.body, forCpu),
                                     steps(stmt.otherwise, forCpu)));
      } else {
        if (stmt.kind != Kind::Block)
          walkExprs({stmt}, [](const ExprPtr &node) {
            if (isRandomDraw(*node)) throw Refusal("it takes a few random numbers on their own");
          });
        result.push_back(stmt);
        if (stmt.kind == Kind::Block) result.back().body.clear();
      }
    }
    return result;
  }

  Body nest(const Stmt &loop, bool forCpu) {
    if (const auto shared = sharedSteps_.find(&loop); shared != sharedSteps_.end()) return shared->second;
    const LiveTest isLive = liveOutside(draft_, loop);
    const Verdict verdict = judge(draft_, loop, isLive, Privatize::TemporariesOnly);
    if (verdict.band.empty()) throw Refusal(verdict.obstacle);
    Body result = schedule(verdict, isLive, forCpu, 0);
    const Kernel *kernel = launchedBy(plan_, result[0]);
    if (kernel && kernel->schedule != Schedule::Map && kernel == &plan_.kernels.back() &&
        !holdsSearch(draft_, loop.body))
      sharedSteps_[&loop] = result;
    return result;
  }

  Body schedule(const Verdict &verdict, const LiveTest &isLive, bool forCpu, int depth) {
    for (const ExprPtr &condition : verdict.conditions) draft_.require(condition);
    Kernel kernel = makeKernel(draft_, verdict, isLive, forCpu);
    // A part that came before the error branch would have no way to abandon.
    const bool hasChecks = draft_.speculates && depth == 0 && hasAbandon(kernel.body) &&
                           checkSpeculation(draft_, *verdict.band[0], kernel);
    if (hasChecks) kernel.inLockstep = false;
    const bool mayImprove =
        !forCpu && !hasChecks && kernel.schedule == Schedule::Map && depth < deepestSplit &&
        std::ranges::count(verdict.parallel, false) == 0 && verdict.scattered.empty() &&
        std::ranges::any_of(verdict.body(), [&](const Stmt &stmt) { return hidesBetterLoop(verdict, stmt); });
    if (mayImprove) {
      const std::size_t kernels = plan_.kernels.size();
      const std::vector<ExprPtr> requirements = draft_.requirements;
      Body better = split(verdict, isLive, depth);
      const bool gains =
          std::any_of(plan_.kernels.begin() + kernels, plan_.kernels.end(), [&](const Kernel &part) {
            const auto isLongNewcomer = [&](int level) {
              return level >= std::ssize(kernel.band) &&
                     constantOf(tripCount(part.band[level].range)).value_or(fewIterations) >= fewIterations;
            };
            return part.schedule == Schedule::Rows || std::ranges::any_of(part.fastestFirst, isLongNewcomer);
          });
      if (!better.empty() && gains) return better;
      plan_.kernels.resize(kernels);
      draft_.requirements = requirements;
    }
    Body result{launchOf(plan_, std::move(kernel))};
    append(result, finalIndices(verdict.band, isLive));
    return result;
  }

  /// Schedules a nest that has the band of `whole` around part of its body.
  Body part(const Stmt &nest, const Verdict &whole, const LiveTest &isLive, int depth) {
    Verdict verdict = judge(draft_, nest, isLive, Privatize::TemporariesOnly);
    const std::size_t levels = whole.band.size();
    if (verdict.band.size() < levels || verdict.doubtful || !verdict.scattered.empty() ||
        std::count(verdict.parallel.begin(), verdict.parallel.begin() + levels, false) != 0)
      return {};
    if (Body body = verdict.body();
        std::ranges::count(verdict.parallel, false) == 0 &&
        promoteAccumulators(draft_, body, [&](const Variable *array) { return !draft_.hostData(array); }))
      return part(wrapInBand(verdict, std::move(body)), whole, isLive, depth);
    return schedule(verdict, isLive, false, depth + 1);
  }

  Body split(const Verdict &verdict, const LiveTest &isLive, int depth) {
    Body result;
    const Body nests = distribute(draft_, verdict, isLive);
    for (const Stmt &nest : nests) {
      // An array that another part uses cannot become private to this one.
      const LiveTest isLiveAfterPart = [&](const Variable *variable) {
        return isLive(variable) ||
               (variable->rank() > 0 && std::ranges::any_of(nests, [&](const Stmt &other) {
                  return &other != &nest && std::ranges::count(variablesIn({other}), variable) != 0;
                }));
      };
      Body own = part(nest, verdict, isLiveAfterPart, depth);
      if (own.empty()) return {};
      append(result, std::move(own));
    }
    if (!result.empty()) return result;
    // A recurrence between the band and the good loops becomes a loop of launches.
    const Stmt &inner = verdict.body()[0];
    if (verdict.body().size() > 1 || inner.kind != Kind::Do ||
        !Changes(*verdict.band[0]).precomputable(tripCount(inner.ranges[0])) ||
        !verdict.scalars.contests.empty() || !verdict.privateArrays.empty() || jumpsOut(inner.body) ||
        std::ranges::any_of(Changes(*verdict.band[0]).variables(),
                            [&](const Variable *v) { return v->rank() == 0 && isLive(v); }))
      return {};
    Body own = part(wrapInBand(verdict, inner.body), verdict, isLive, depth);
    if (own.empty()) return {};
    return {doLoop(inner.location, inner.ranges[0], std::move(own))};
  }

  Draft &draft_;
  Changes region_;
  Plan plan_;
  std::map<const Stmt *, Body> sharedSteps_;
};

} // namespace

const Kernel *launchedBy(const Plan &plan, const Stmt &step) {
  if (step.kind != Kind::Block || step.value->name != "launch") return nullptr;
  return &plan.kernels[*constantOf(step.value->args[0])];
}

Plan planKernels(Draft &draft) { return Planner(draft).run(); }

Plan planOneThread(Draft &draft) {
  if (contains(draft.body,
               [](const Stmt &stmt) { return stmt.kind == Kind::Block || stmt.kind == Kind::Allocate; }))
    throw Refusal("it is not plain scalar work");
  Plan plan{.parallelism = integer(1)};
  const LiveTest isLive = [&](const Variable *variable) { return draft.isLiveAfter(variable); };
  plan.device = {launchOf(plan, makeSerialKernel(draft, draft.body, isLive, false))};
  return plan;
}

} // namespace f90cuda::transform
