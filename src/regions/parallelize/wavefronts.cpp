#include "regions/parallelize/wavefronts.h"

#include "analysis/cost.h"
#include "analysis/order.h"
#include "analysis/privacy.h"
#include "analysis/scalar_flow.h"
#include "regions/parallelize/embedding.h"

#include <ranges>

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

constexpr std::size_t deepestWavefront = 3;
/// Two allows for neighbours two points away on the diagonals.
constexpr int steepestSkew = 2;
/// A limit on the time to compile: each costs another attempt.
constexpr int mostExpansions = 8;

bool isSerial(Loop loop, const Region &region) {
  const NestAnalysis alone =
      analyzeNest(region, loop, [](const Variable *) { return false; }, Privatize::HostArraysToo);
  return alone.band.empty() || !alone.parallel[0] || !alone.mayConflict.empty();
}

/// The longest chain of nested loops over a box that ends in one with a recurrence. Or nothing.
std::vector<Loop> chainFrom(Loop loop, std::size_t depth, const Region &region, const Changes &inRegion) {
  const Range &range = loop->range;
  if (loop->mark == Mark::Serial || hasFewTrips(range) || !inRegion.isPrecomputable(range) ||
      (!hasUnitStep(range) && range.step->op != Op::Variable))
    return {};
  std::vector<Loop> longest;
  for (const Stmt &stmt : loop->body)
    if (stmt.is<Do>() && depth < deepestWavefront)
      if (std::vector<Loop> inner = chainFrom(Loop(stmt), depth + 1, region, inRegion);
          inner.size() > longest.size())
        longest = std::move(inner);
  if (longest.empty() && (depth == 1 || !isSerial(loop, region))) return {};
  longest.insert(longest.begin(), loop);
  return longest;
}

bool isPerfect(const std::vector<Loop> &chain) { return perfectNest(chain[0]).size() >= chain.size(); }

/// False if one is a loop over time, whose sweeps are better taken one by one.
bool allMoveStores(const std::vector<Loop> &chain) {
  const std::vector<Access> accesses = accessesIn(chain[0]);
  return std::ranges::all_of(chain, [&](Loop level) {
    return std::ranges::any_of(accesses, [&](const Access &access) {
      return access.write && mentions(access.element, level.index());
    });
  });
}

/// A test that a skew keeps the order in which the array is used, whichever way a step that is known only at
/// run time goes. Or null.
ExprPtr keepsOrderWhen(int skew, const Variable *array, const Stmt &nest, const std::vector<Range> &band,
                       const Changes &inRegion) {
  if (const auto open = std::ranges::find_if_not(band, hasUnitStep); open != band.end()) {
    ExprPtr both = logical(true);
    for (const int sign : {1, -1}) {
      const ExprPtr step = integer(sign, open->step->type);
      Body known{nest};
      substitute(known, open->step->variable, step);
      std::vector<Range> ranges = band;
      for (Range &range : ranges)
        for (ExprPtr *bound : {&range.first, &range.last, &range.step})
          *bound = substitute(*bound, open->step->variable, step);
      const ExprPtr test = keepsOrderWhen(skew, array, known[0], ranges, inRegion);
      if (!test) return nullptr;
      both = binary(Op::And, both, test);
    }
    return both;
  }
  std::vector<ExprPtr> skewed;
  ExprPtr around = integer(0);
  for (const Range &range : band) {
    skewed.push_back((reference(range.index) - range.first) * range.step + integer(skew) * around);
    around = around + skewed.back();
  }
  return neverFallWhen(skewed, band, accessesTo(array, accessesIn(nest)), Changes(nest), inRegion);
}

class WavefrontFinder {
public:
  WavefrontFinder(Loop loop, const LiveTest &isLive, Region &region)
      : isLive_(isLive), region_(region), inRegion_(region.body), original_(loop.stmt()) {}

  Body run() {
    const std::vector<Loop> chain = chainFrom(Loop(original_), 1, region_, inRegion_);
    if (chain.empty() || !allMoveStores(chain)) return {};
    for (int expansions = 0; expansions <= mostExpansions; ++expansions) {
      obstacle_ = nullptr;
      if (const std::optional<Stmt> sweep = attempt(chain)) return {*sweep};
      if (!obstacle_ || !expand(obstacle_, chain)) break;
    }
    return {};
  }

private:
  std::optional<Stmt> attempt(const std::vector<Loop> &chain) {
    std::optional<Embedding> points;
    std::vector<Range> band;
    band.reserve(chain.size());
    for (const Loop level : chain) band.push_back(level->range);
    Stmt sweep = original_;
    if (!isPerfect(chain)) {
      points = embed(chain, region_.symbols);
      if (!points || !passesOnlyTotals(*points)) return std::nullopt;
      band = points->band;
      sweep = fused(*points);
    }
    Wavefront &wavefront =
        sweep.get<Do>().wavefront.emplace(Wavefront{static_cast<int>(band.size()), 0, variablesIn(sweep)});
    const NestAnalysis nest = analyzeNest(region_, Loop(sweep), isLive_, Privatize::HostArraysToo);
    if (nest.band.size() != band.size() || nest.draws || nest.scalars.mustWatchForNaN ||
        !std::ranges::all_of(nest.privateArrays, isLocalArray) || (points && !keepsPrivates(nest, *points)))
      return std::nullopt;
    const Changes changes(sweep);
    std::erase_if(wavefront.arrays, [&](const Variable *array) {
      return isScalar(array) || !changes.has(array) || has(nest.privateArrays, array);
    });
    std::vector<ExprPtr> tests;
    for (auto array = wavefront.arrays.begin(); array != wavefront.arrays.end();) {
      if (const ExprPtr test =
              keepsOrderWhen(wavefront.skew, *array, points ? points->nest : original_, band, inRegion_)) {
        tests.push_back(test);
        ++array;
        continue;
      }
      // What a skew keeps, a steeper one keeps too.
      if (++wavefront.skew <= steepestSkew) continue;
      obstacle_ = *array;
      return std::nullopt;
    }
    for (const Range &range : band) {
      if (!hasUnitStep(range))
        tests.push_back(
            binary(Op::Equal, intrinsic(Intrinsic::Abs, range.step->type, {range.step}), integer(1)));
      region_.preconditions.mayFail |= !hasUnitStep(range);
      if (points) tests.push_back(binary(Op::Greater, tripCount(range), integer(0)));
    }
    region_.preconditions.require(tests);
    return sweep;
  }

  Stmt fused(const Embedding &points) const {
    Body body;
    for (const Body &leaf : points.leaves) append(body, leaf);
    for (const Range &range : points.band | std::views::drop(1) | std::views::reverse)
      body = {makeDo(original_.location, range, std::move(body), region_.symbols.newId())};
    return withBody(Loop(original_), std::move(body));
  }

  /// Whether no scalar goes from one leaf to another, or from one point to the next, but for reductions.
  bool passesOnlyTotals(const Embedding &points) {
    const Stmt all = fused(points);
    const Body &body = perfectNest(Loop(all))[points.band.size() - 1]->body;
    const Changes changes(body);
    const ScalarRoles roles = classifyScalars(body, Changes(all), {}, !region_.strictFp);
    for (const Body &leaf : points.leaves)
      for (const VariableSet exposed = scalarFlow(leaf).exposed; const Variable *scalar : variablesIn(leaf)) {
        if (!exposed.contains(scalar)) continue;
        if (has(points.oldIndices, scalar)) return false;
        if (!changes.has(scalar) || has(points.repeatable, scalar) ||
            std::ranges::count(roles.reductions, scalar, &Reduction::variable) != 0)
          continue;
        obstacle_ = scalar;
        return false;
      }
    return std::ranges::none_of(points.oldIndices, isLive_);
  }

  /// What is private in the one nest must have been so in each of those that it was made from.
  bool keepsPrivates(const NestAnalysis &nest, const Embedding &points) {
    const ScalarRoles &scalars = nest.scalars;
    if (!scalars.argMaxes.empty() || !scalars.keepEntryValue.empty() || !nest.keepLast.empty() ||
        std::ranges::any_of(scalars.privates, isLive_))
      return false;
    for (const Body &leaf : points.leaves)
      for (const Variable *array : nest.privateArrays)
        if (has(variablesIn(leaf), array) && !isPrivateIn(leaf, array, Changes(points.nest))) return false;
    return true;
  }

  bool isPrivateIn(const Body &body, const Variable *variable, const Changes &nest) const {
    if (isScalar(variable)) return !scalarFlow(body).exposed.contains(variable);
    const Independence own = privacy(variable, body, false, nest, inRegion_);
    return own.holds && own.conditions.empty();
  }

  /// Gives each row or plane its own copy of what enters it and is passed along it, such as the flux at a
  /// face.
  bool expand(const Variable *variable, const std::vector<Loop> &chain) {
    const bool isIndex =
        contains(original_, [&](const Stmt &stmt) { return stmt.is<Do>() && assignedBy(stmt) == variable; });
    if (isIndex || isLive_(variable) || (region_.preconditions.mayFail && region_.host.isLiveAfter(variable)))
      return false;
    const auto usesIn = [&](Statements statements) {
      int uses = 0;
      walkExprs(statements, [&](const ExprPtr &node) { uses += node->variable == variable ? 1 : 0; });
      return uses;
    };
    std::size_t depth = chain.size() - 1;
    while (depth > 0 && (usesIn(chain[depth - 1]->body) != usesIn(original_) ||
                         !isPrivateIn(chain[depth - 1]->body, variable, Changes(original_))))
      --depth;
    std::vector<Bounds> bounds =
        isArray(variable) ? privateBounds(region_, variable, Loop(original_)) : variable->bounds;
    if (depth == 0 ||
        (isArray(variable) && (!bounds.back().upper || !inRegion_.isPrecomputable(sizeOf(bounds)))))
      return false;
    std::vector<ExprPtr> place;
    for (const Loop level : chain | std::views::take(depth) | std::views::reverse) {
      const Range &range = level->range;
      bounds.push_back({minimum(range.first, range.last), maximum(range.first, range.last)});
      place.push_back(reference(range.index));
    }
    // The statements stay where they are, and so the chain still points at them.
    widen(original_.get<Do>().body, variable,
          &region_.symbols.newArray(variable->name, variable->type, bounds),
          [&](std::vector<ExprPtr> &own) { own.insert(own.end(), place.begin(), place.end()); });
    return true;
  }

  const LiveTest &isLive_;
  Region &region_;
  const Changes inRegion_;
  Stmt original_;
  const Variable *obstacle_ = nullptr; ///< Of the last attempt, if copies of it might help.
};

} // namespace

Body asWavefront(Loop loop, const LiveTest &isLive, Region &region) {
  if (loop->wavefront || hasAbandon(loop) || jumpsBack(loop) || jumpsOut(loop->body)) return {};
  return WavefrontFinder(loop, isLive, region).run();
}

} // namespace f90cuda::regions
