#include "regions/parallelize/columns.h"

#include "analysis/accesses.h"
#include "regions/parallelize/column_form.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// Columns that share anything but their own locals would have met in the original's order.
bool sharesNothing(const NestAnalysis &nest, std::size_t level, const ColumnRoles &roles,
                   const Region &region) {
  const auto isOwn = [&](const Variable *array) {
    return region.symbols.isLocalTo(array, nest.band[level]->id);
  };
  const auto isTotal = [&](const Reduction &each) { return roles.totals.contains(each.variable); };
  return nest.band.size() > level && nest.parallel[level] && !nest.mayFail && nest.scalars.argMaxes.empty() &&
         std::ranges::all_of(nest.scalars.reductions, isTotal) &&
         std::ranges::all_of(nest.privateArrays, isOwn);
}

} // namespace

Body withColumnsOutermost(Loop levels, const LiveTest &isLive, Region &region) {
  const auto movesWithLevel = [&](const Access &access) { return mentions(access.element, levels.index()); };
  if (std::ranges::none_of(accessesIn(levels), movesWithLevel)) return {};
  ColumnRoles roles;
  for (const Changes changes(levels); const Variable *variable : changes.variables()) {
    if (isScalar(variable) && isLive(variable)) return {};
    if (region.symbols.isLocalTo(variable, levels->id)) roles.scratch.insert(variable);
  }
  const std::optional<ColumnForm> form = columnFormOf(levels, roles, region);
  if (!form || std::ranges::none_of(form->loop.get<Do>().body, &Stmt::is<Do>)) return {};
  const NestAnalysis nest = analyzeNest(region, Loop(form->loop), isLive, Privatize::HostArraysToo);
  if (!sharesNothing(nest, 0, roles, region) || !nest.scattered.empty()) return {};
  region.preconditions.require(form->conditions);
  region.preconditions.mayFail |= !form->conditions.empty();
  return {form->loop};
}

std::optional<BlocksAndColumns> withColumnsInBand(const NestAnalysis &blocks, const LiveTest &isLive,
                                                  Region &region) {
  const ScalarRoles &scalars = blocks.scalars;
  if (!scalars.argMaxes.empty() || !scalars.keepEntryValue.empty() ||
      std::ranges::any_of(scalars.privates, isLive))
    return std::nullopt;
  ColumnRoles roles{.scratch = {scalars.privates.begin(), scalars.privates.end()}};
  roles.scratch.insert(blocks.privateArrays.begin(), blocks.privateArrays.end());
  for (const Reduction &reduction : scalars.reductions) roles.totals.insert(reduction.variable);
  std::optional<ColumnForm> form = columnFormOf(blocks.body(), roles, region);
  if (!form) return std::nullopt;
  BlocksAndColumns result{blocks.around({std::move(form->loop)}), form->conditions, form->sweepsEachLevel};
  const NestAnalysis nest =
      analyzeNest(region, Loop(result.nest), isLive, Privatize::TemporariesOnly, blocks.scattered);
  const auto wasScattered = [&](const Variable *array) { return has(blocks.scattered, array); };
  if (!sharesNothing(nest, blocks.band.size(), roles, region) ||
      std::count(nest.parallel.begin(), nest.parallel.begin() + std::ssize(blocks.band), false) != 0 ||
      !std::ranges::all_of(nest.scattered, wasScattered))
    return std::nullopt;
  return result;
}

} // namespace f90cuda::regions
