#include "regions/parallelize/snapshots.h"

#include "analysis/hull.h"
#include "analysis/order.h"
#include "analysis/thresholds.h"

#include <ranges>

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// Whether its loops alone would reach the very same elements.
bool canBeRepeated(const Access &read, Changes varying) {
  if (!read.isUnconditional()) return false;
  for (const Enclosing &outer : read.enclosing) {
    if (!varying.isPrecomputable(outer.loop()->range)) return false;
    varying = varying.without(outer.index());
  }
  return varying.isPrecomputable(read.subscripts());
}

ExprPtr inArray(const Variable *array, const ExprPtr &original) {
  return element(reference(array), {original->args.begin() + 1, original->args.end()});
}

Stmt copyFor(const Access &read, const Variable *old, Symbols &symbols) {
  Stmt copy = makeAssign(read.stmt->location, inArray(old, read.element), read.element);
  for (const Enclosing &outer : read.enclosing | std::views::reverse) {
    copy = makeDo(outer.stmt->location, outer.loop()->range, {std::move(copy)}, symbols.newId());
    // Iterations that store the same element store the same value.
    copy.get<Do>().isIndependent = copy.get<Do>().isPreparation = true;
  }
  return copy;
}

/// Adds the copies to `before`, and makes `changed`, which is like `loop`, read them.
bool takeSnapshot(const Variable *array, Loop loop, Body &before, Stmt &changed, Region &region) {
  const Changes changes(loop);
  const std::vector<Access> accesses = accessesTo(array, accessesIn(loop));
  std::vector<Access> reads;
  for (const Access &access : accesses) {
    const auto isIt = [&](const Access &other) { return equal(other.element, access.element); };
    const auto storesIt = [&](const Access &other) { return other.write && isIt(other); };
    const auto readsIt = [&](const Access &other) {
      return other.enclosing == access.enclosing && isIt(other);
    };
    if (std::ranges::none_of(accesses, storesIt) && std::ranges::none_of(reads, readsIt))
      reads.push_back(access);
  }
  const auto isRepeatable = [&](const Access &access) {
    return access.write || canBeRepeated(access, changes);
  };
  if (reads.empty() || reads.size() > mostCopiedReads || !std::ranges::all_of(accesses, isRepeatable) ||
      accesses.size() > mostCopiedReads * mostCopiedReads || mayReadStored(accesses, changes))
    return false;
  std::vector<Bounds> bounds;
  for (int dimension = 0; dimension < array->rank(); ++dimension) {
    const auto [lower, upper] = bounds.emplace_back(hullOf(reads, dimension));
    if (!lower || !Changes(region.body).isPrecomputable(upper - lower) ||
        !Changes(region.body).isPrecomputable(lower))
      return false;
  }
  const Variable *old = &region.symbols.newArray(array->name + "Old", array->type, bounds);
  for (const Access &read : reads) before.push_back(copyFor(read, old, region.symbols));
  rewrite(changed.get<Do>().body, [&](const ExprPtr &node) {
    const auto isIt = [&](const Access &read) { return equal(read.element, node); };
    return std::ranges::any_of(reads, isIt) ? inArray(old, node) : nullptr;
  });
  return true;
}

} // namespace

Body readFromSnapshots(Loop loop, const NestAnalysis &nest, const LiveTest &isLive, Region &region) {
  if (nest.conflicting.empty() || hasJump(loop)) return {};
  Body result;
  Stmt changed = loop.stmt();
  for (const Variable *array : nest.conflicting)
    if (!takeSnapshot(array, loop, result, changed, region)) return {};
  const NestAnalysis after = analyzeNest(region, Loop(changed), isLive, Privatize::HostArraysToo);
  if (after.band.empty() || !after.parallel[0] || after.mayFail) return {};
  result.push_back(std::move(changed));
  return result;
}

} // namespace f90cuda::regions
