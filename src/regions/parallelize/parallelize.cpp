#include "regions/parallelize/parallelize.h"

#include "analysis/cost.h"
#include "analysis/subscript_slice.h"
#include "regions/parallelize/borrowed_element.h"
#include "regions/parallelize/carried.h"
#include "regions/parallelize/collapse.h"
#include "regions/parallelize/columns.h"
#include "regions/parallelize/error_tests.h"
#include "regions/parallelize/index_lists.h"
#include "regions/parallelize/inspection.h"
#include "regions/parallelize/levels.h"
#include "regions/parallelize/pivots.h"
#include "regions/parallelize/privatize.h"
#include "regions/parallelize/promote.h"
#include "regions/parallelize/row_ranges.h"
#include "regions/parallelize/scans.h"
#include "regions/parallelize/snapshots.h"
#include "regions/parallelize/wavefronts.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// Evaluates the bounds beforehand if a kernel could not do it again.
Body freezeBounds(Stmt &loop, Symbols &symbols) {
  Body before;
  const Changes changes(loop);
  replaceEachExpr(loop, [&](const ExprPtr &bound) {
    if (changes.isPrecomputable(bound)) return bound;
    ExprPtr frozen = symbols.newScalar("bound", bound->type);
    before.push_back(makeAssign(loop.location, frozen, bound));
    return frozen;
  });
  return before;
}

Body withLoop(Body before, const Stmt &loop) {
  before.push_back(loop);
  return before;
}

class Parallelizer {
public:
  explicit Parallelizer(Region &region) : region_(region) {}

  LoopReductions reductions;

  void steps(Body &body) {
    for (std::size_t position = 0; position < body.size();) {
      Stmt &stmt = body[position];
      if (stmt.is<While>()) throw unknownTrips(stmt.location);
      if (auto *choice = stmt.as<If>())
        for (Body &branch : choice->branches) steps(branch);
      // Whatever replaces a loop is looked at in its turn.
      const Body replacement = stmt.is<Do>() && !isShort(stmt) ? improve(stmt) : Body();
      if (replacement.empty())
        ++position;
      else
        body.insert(body.erase(body.begin() + position), replacement.begin(), replacement.end());
    }
  }

private:
  /// Returns what replaces the loop, or nothing if it is ready.
  Body improve(Stmt &stmt) {
    const Loop loop(stmt);
    if (loop->mark == Mark::Serial) throw markedSerial(stmt.location);
    if (Body before = freezeBounds(stmt, region_.symbols); !before.empty())
      return withLoop(std::move(before), stmt);
    const LiveTest isLive = liveOutside(region_, stmt);
    NestAnalysis nest = analyzeNest(region_, loop, isLive, Privatize::HostArraysToo);
    if (const std::optional<Refusal> &doubt = nest.doubt ? nest.doubt : nest.obstacle)
      region_.preconditions.doubts.push_back(*doubt);
    // Iterations after an error exit could have any entries, so those lists are not read beforehand.
    if (nest.scalars.carried.empty() && nest.scattered.empty() && !region_.speculates && !isOrdered(loop))
      if (Body tested = testIndexList(loop, nest, isLive, region_); !tested.empty()) {
        region_.preconditions.mayFail = true;
        return tested;
      }
    if (nest.lacksParallelism()) {
      if (!firstObstacle_) firstObstacle_ = nest.obstacle;
      if (Body replacement = withoutObstacle(loop, nest, isLive);
          !replacement.empty() && --rewritesLeft_ >= 0)
        return replacement;
      if (std::optional<NestAnalysis> inspected = byInspection(loop, nest, isLive))
        nest = std::move(*inspected);
      if (nest.band.empty()) throw refusalOf(loop, nest, isLive);
    }
    for (const Variable *array : nest.mayConflict)
      if (Body replacement = withoutTest(loop, array, isLive); !replacement.empty()) return replacement;
    // The loops of a sweep are independent only if it is a point or two wide.
    if (nest.mayFail && (!nest.mayConflict.empty() || !nest.parallel[0]))
      if (Body replacement = asWavefront(loop, isLive, region_); !replacement.empty()) return replacement;
    region_.preconditions.require(nest.conditions);
    region_.preconditions.mayFail |= nest.mayFail;
    if (region_.speculates)
      if (Body both = testErrorsFirst(nest, isLive, region_); !both.empty()) return both;
    for (const Variable *array : nest.privateArrays)
      if (region_.host.has(array)) privatize(array, stmt, nest, region_);
    Body &body = bodyAtDepth(stmt, nest.band.size());
    if (nest.scalars.mustWatchForNaN)
      if (Body tests = watchForNaN(body, nest.scalars); !tests.empty())
        return withLoop(std::move(tests), stmt);
    const auto isShared = [&](const Variable *array) {
      return !has(nest.scattered, array) && !region_.symbols.isLocalTo(array, loop->id);
    };
    if (nest.isAllParallel() && !isOrdered(loop)) promoteAccumulators(body, isShared, region_.symbols);
    reductions[loop->id] = nest.scalars.reductions;
    for (const Variable *array : nest.scattered) reductions[loop->id].push_back({array, Combine::Sum});
    return {};
  }

  /// The last resort for work arrays. Iterations after an error exit could have any subscripts.
  std::optional<NestAnalysis> byInspection(Loop loop, const NestAnalysis &nest, const LiveTest &isLive) {
    const auto mayBeScratch = [&](const Variable *array) {
      return region_.host.has(array) && isInspectableScratch(array, loop->body, loop);
    };
    const bool surelyRuns =
        std::ranges::any_of(region_.body, [&](const Stmt &top) { return &top == &loop.stmt(); });
    if (!surelyRuns || region_.speculates || isOrdered(loop) ||
        std::ranges::none_of(nest.conflicting, mayBeScratch))
      return std::nullopt;
    NestAnalysis result = analyzeNest(region_, loop, isLive, Privatize::EvenByInspection);
    if (result.band.empty() || !result.isAllParallel() || result.inspected.empty() ||
        !requireInspection(result, region_))
      return std::nullopt;
    // A rewrite from here on would have the loop inspected twice.
    result.mayConflict.clear();
    return result;
  }

  /// After a rewrite, only the first obstacle is sure to be in the user's terms.
  Refusal refusalOf(Loop loop, const NestAnalysis &nest, const LiveTest &isLive) const {
    Refusal refusal = firstObstacle_.value();
    const bool mayHaveOthers = refusal.code == RefusalCode::CarriedScalar || nest.conflicting.size() > 1;
    if (mayHaveOthers && rewritesLeft_ == mostRewrites) refusal.others = obstaclesTo(region_, loop, isLive);
    return refusal;
  }

  /// For a conflict that a test would have to rule out.
  Body withoutTest(Loop loop, const Variable *array, const LiveTest &isLive) {
    if (isOrdered(loop)) return {};
    Body replacement = privatizeElement(loop, array, region_);
    if (replacement.empty()) replacement = splitAtPivots(loop, array, isLive, region_);
    return replacement.empty() ? asOneLoop(loop, array, isLive) : replacement;
  }

  /// For a running total in an array, which passes from each row of a nest to the next.
  Body asOneLoop(Loop loop, const Variable *array, const LiveTest &isLive) {
    const std::vector<Loop> nest = rectangularNest(loop);
    if (nest.size() < 2 || array->rank() > 1 || hasJump(loop) ||
        std::ranges::any_of(nest, [&](Loop level) { return isLive(level.index()); }))
      return {};
    const Stmt flat = collapsed(nest, region_.symbols);
    return promoteCarriedElements(Loop(flat), array, region_.host, region_.symbols);
  }

  Body withoutObstacle(Loop loop, const NestAnalysis &nest, const LiveTest &isLive) {
    Symbols &symbols = region_.symbols;
    Body result;
    const auto yields = [&](Body replacement) { return !(result = std::move(replacement)).empty(); };
    for (const Variable *carried : nest.scalars.carried)
      if (yields(splitScan(loop, carried, region_)) || yields(recomputePrevious(loop, carried, symbols)) ||
          yields(keepBestValue(loop, carried, symbols)))
        return result;
    // A search may keep what it finds in a small array.
    if (!nest.scalars.carried.empty())
      for (const Variable *array : variablesIn(loop->body))
        if (isArray(array) && Changes(loop).has(array) &&
            yields(promoteCarriedElements(loop, array, region_.host, symbols)))
          return result;
    for (const Variable *array : nest.conflicting) {
      if (yields(promoteCarriedElements(loop, array, region_.host, symbols))) return result;
      if (yields(separateRows(loop, array, symbols))) {
        region_.preconditions.mayFail = true;
        return result;
      }
      if (yields(withoutTest(loop, array, isLive))) return result;
    }
    if (yields(withColumnsOutermost(loop, isLive, region_)) ||
        yields(readFromSnapshots(loop, nest, isLive, region_)) ||
        yields(asWavefront(loop, isLive, region_)) || yields(byLevels(loop, nest, isLive, region_)))
      return result;
    for (const Variable *carried : nest.scalars.carried)
      if (yields(assumeSetFirst(loop, carried, symbols))) {
        region_.preconditions.mayFail = true;
        break;
      }
    return result;
  }

  Region &region_;
  std::optional<Refusal> firstObstacle_;  ///< It is in the user's terms, which a later one may not be.
  static constexpr int mostRewrites = 12; ///< One rewrite may undo another.
  int rewritesLeft_ = mostRewrites;
};

} // namespace

LoopReductions parallelize(Region &region) {
  if (jumpsBack(region.body) && std::ranges::any_of(region.body, &Stmt::is<Label>))
    throw unknownTrips(region.location);
  Parallelizer parallelizer(region);
  parallelizer.steps(region.body);
  return std::move(parallelizer.reductions);
}

} // namespace f90cuda::regions
