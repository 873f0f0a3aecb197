#include "regions/parallelize/wavefronts.h"

#include "analysis/cost.h"
#include "analysis/order.h"
#include "analysis/polynomial.h"
#include "analysis/privacy.h"
#include "analysis/scalar_flow.h"
#include "regions/parallelize/collapse.h"

#include <ranges>

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

constexpr std::size_t deepestWavefront = 3;
/// Two allows for neighbours two points away on the diagonals.
constexpr int steepestSkew = 2;

bool haveSameValues(const Range &one, const Range &other) {
  const bool isReversed = constantOf(one.step) != constantOf(other.step);
  return areEqual(one.first, isReversed ? other.last : other.first) &&
         areEqual(one.last, isReversed ? other.first : other.last);
}

class WavefrontFinder {
public:
  WavefrontFinder(Loop loop, const LiveTest &isLive, Region &region)
      : isLive_(isLive), region_(region), inNest_(loop), inRegion_(region.body), unified_(loop.stmt()) {}

  Body run() {
    if (!findNests() || !passesOnlyInvariants()) return {};
    if (!isPerfect_) unifyIndices();
    Stmt fused = fuse();
    const NestAnalysis nest = analyzeNest(region_, Loop(fused), isLive_, Privatize::HostArraysToo);
    if (nest.band.size() != band_.size() || nest.draws ||
        !std::ranges::all_of(nest.privateArrays, isLocalArray) || nest.scalars.mustWatchForNaN ||
        (!isPerfect_ && !keepsPrivates(nest)))
      return {};
    const std::vector<Access> accesses = accessesIn(unified_);
    std::vector<std::vector<Access>> shared;
    for (const Variable *array : variablesIn(unified_))
      if (isArray(array) && inNest_.has(array) && !has(nest.privateArrays, array))
        shared.push_back(accessesTo(array, accesses));
    if (!std::ranges::all_of(band_, [&](const Range &range) { return movesStores(range.index, shared); }))
      return {};
    for (int skew = 0; skew <= steepestSkew; ++skew)
      if (const ExprPtr test = keepsOrderWhen(skew, shared)) {
        region_.preconditions.require(test);
        Wavefront &wavefront =
            fused.get<Do>().wavefront.emplace(Wavefront{static_cast<int>(band_.size()), skew});
        for (const std::vector<Access> &own : shared) wavefront.arrays.push_back(own[0].array());
        return {fused};
      }
    return {};
  }

private:
  Body &between() { return bodyAtDepth(unified_, outer_); }
  std::size_t innerDepth() const { return band_.size() - outer_; }
  Body &pointsOf(Stmt &nest) const { return bodyAtDepth(nest, innerDepth()); }

  /// The outer loops hold scalar assignments, and nests with the same bounds. One of those has a recurrence.
  bool findNests() {
    const std::vector<Loop> outer = rectangularNest(Loop(unified_));
    if (outer.empty() || outer.size() > deepestWavefront) return false;
    isPerfect_ = outer.size() == deepestWavefront || !hasLongLoop(outer.back()->body) ||
                 !std::ranges::all_of(outer.back()->body, [](const Stmt &stmt) {
                   return stmt.is<Do>() ? !isShort(stmt) : asScalarAssign(stmt) != nullptr;
                 });
    outer_ = outer.size() - (isPerfect_ ? 1 : 0);
    if (outer_ == 0) return false;
    std::vector<std::vector<Loop>> nests;
    std::size_t depth = deepestWavefront - outer_;
    for (const Stmt &stmt : between())
      if (stmt.is<Do>()) depth = std::min(depth, nests.emplace_back(rectangularNest(Loop(stmt))).size());
    if (depth == 0 || std::ranges::any_of(between(), jumpsOut)) return false;
    const auto lead =
        std::ranges::find_if(nests, [&](const std::vector<Loop> &nest) { return recurs(nest[depth - 1]); });
    if (lead == nests.end()) return false;
    for (const Loop level : std::span(outer).first(outer_)) band_.push_back(level->range);
    for (const Loop level : std::span(*lead).first(depth)) band_.push_back(level->range);
    return std::ranges::all_of(
               band_,
               [&](const Range &range) { return inRegion_.isPrecomputable(range) && !hasFewTrips(range); }) &&
           std::ranges::all_of(nests, [&](const std::vector<Loop> &nest) {
             return std::ranges::equal(std::span(nest).first(depth), std::span(band_).subspan(outer_),
                                       haveSameValues, [](Loop level) { return level->range; });
           });
  }

  /// Whether a trip reads what one of the few before it has stored.
  static bool recurs(Loop loop) {
    const Range &range = loop->range;
    const std::vector<Access> accesses = accessesIn(loop->body);
    for (const Access &store : accesses)
      for (int back = 1; back <= steepestSkew && store.write && mentions(store.element, range.index);
           ++back) {
        const ExprPtr earlier =
            substitute(store.element, range.index, reference(range.index) - integer(back) * range.step);
        // The components may come from different loops.
        const auto isAlike = [](const ExprPtr &one, const ExprPtr &other) {
          return constantOf(one) || constantOf(other) || areEqual(one, other);
        };
        if (std::ranges::any_of(accesses, [&](const Access &read) {
              return !read.write && read.array() == store.array() && mentions(read.element, range.index) &&
                     std::ranges::equal(read.subscripts(), subscriptsOf(earlier), isAlike);
            }))
          return true;
      }
    return false;
  }

  /// Whether the scalars between the nests can be set again at every point, and no others pass between them.
  bool passesOnlyInvariants() {
    if (isPerfect_) return true;
    Body nests;
    std::ranges::copy_if(between(), std::back_inserter(nests), &Stmt::is<Do>);
    const Changes inNests(nests);
    for (const Stmt &stmt : between()) {
      if (const Assign *assign = asScalarAssign(stmt)) {
        if (!inNests.isInvariant(assign->target) || !inNests.isInvariant(assign->value)) return false;
        setBetween_.push_back(assignedBy(stmt));
        continue;
      }
      for (const ScalarFlow flow = scalarFlow(stmt); const Variable *scalar : flow.exposed)
        if (inNests.has(scalar)) passed_.push_back(scalar);
      if (std::ranges::any_of(perfectNest(Loop(stmt)), [&](Loop level) { return isLive_(level.index()); }))
        return false;
    }
    return true;
  }

  void unifyIndices() {
    for (Range &range : std::span(band_).subspan(outer_))
      range.index = &region_.symbols.newVariable(range.index->name, range.index->type);
    for (Stmt &stmt : between()) {
      if (!stmt.is<Do>()) continue;
      Body nest{stmt};
      for (std::size_t level = 0; level < innerDepth(); ++level)
        substitute(nest, perfectNest(Loop(stmt))[level].index(), reference(band_[outer_ + level].index));
      stmt = std::move(nest[0]);
    }
  }

  Stmt fuse() {
    Stmt fused = unified_;
    if (!isPerfect_) {
      Body body;
      for (Stmt &stmt : between()) append(body, stmt.is<Do>() ? pointsOf(stmt) : Body{stmt});
      for (const Range &range : std::span(band_).subspan(outer_) | std::views::reverse)
        body = {makeDo(fused.location, range, std::move(body), region_.symbols.newId())};
      bodyAtDepth(fused, outer_) = std::move(body);
    }
    fused.get<Do>().wavefront = Wavefront{static_cast<int>(band_.size()), 0, variablesIn(fused)};
    return fused;
  }

  /// What is private in the one nest must have been so in each of those that it was made from.
  bool keepsPrivates(const NestAnalysis &nest) {
    const ScalarRoles &scalars = nest.scalars;
    const auto isTotal = [&](const Variable *scalar) {
      return std::ranges::count(scalars.reductions, scalar, &Reduction::variable) != 0;
    };
    if (!scalars.argMaxes.empty() || !scalars.keepEntryValue.empty() || !nest.keepLast.empty() ||
        std::ranges::any_of(scalars.privates, isLive_) || std::ranges::any_of(setBetween_, isTotal) ||
        !std::ranges::all_of(passed_, isTotal))
      return false;
    for (Stmt &stmt : between())
      for (const Variable *array : nest.privateArrays) {
        if (!stmt.is<Do>() || !has(variablesIn(stmt), array)) continue;
        const Independence own = privacy(array, pointsOf(stmt), false, Changes(unified_), inRegion_);
        if (!own.holds || !own.conditions.empty()) return false;
      }
    return true;
  }

  /// False for a loop over time, whose sweeps are better taken one by one.
  static bool movesStores(const Variable *index, const std::vector<std::vector<Access>> &arrays) {
    return std::ranges::any_of(arrays | std::views::join, [&](const Access &access) {
      return access.write && mentions(access.element, index);
    });
  }

  ExprPtr keepsOrderWhen(int skew, const std::vector<std::vector<Access>> &arrays) const {
    std::vector<ExprPtr> skewed;
    ExprPtr around = integer(0);
    for (const Range &range : band_) {
      skewed.push_back((reference(range.index) - range.first) * range.step + integer(skew) * around);
      around = around + skewed.back();
    }
    ExprPtr all = logical(true);
    for (const std::vector<Access> &accesses : arrays) {
      const ExprPtr test = neverFallWhen(skewed, band_, accesses, Changes(unified_), inRegion_);
      if (!test) return nullptr;
      all = binary(Op::And, all, test);
    }
    return all;
  }

  const LiveTest &isLive_;
  Region &region_;
  const Changes inNest_;
  const Changes inRegion_;
  Stmt unified_;          ///< The original, in which all the nests get the same indices.
  std::size_t outer_ = 0; ///< The loops around those nests.
  bool isPerfect_ = true;
  std::vector<Range> band_;
  VariableList setBetween_;
  VariableList passed_; ///< Scalars that a nest takes from itself or from another.
};

} // namespace

Body asWavefront(Loop loop, const LiveTest &isLive, Region &region) {
  if (loop->wavefront || hasAbandon(loop) || jumpsBack(loop) || jumpsOut(loop->body)) return {};
  return WavefrontFinder(loop, isLive, region).run();
}

} // namespace f90cuda::regions
