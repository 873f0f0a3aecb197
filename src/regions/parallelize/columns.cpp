#include "regions/parallelize/columns.h"

#include "analysis/accesses.h"
#include "analysis/scalar_flow.h"
#include "analysis/sweeps.h"
#include "regions/parallelize/carried.h"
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

std::optional<BlocksAndColumns> inBand(const NestAnalysis &blocks, const LiveTest &isLive, Region &region) {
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

/// Has each sweep test that a column sets a scalar before reading it, wherever that seems to be meant. False
/// if there is no such scalar.
bool checkSetFirst(Body &body, Region &region) {
  const Changes inRegion(region.body);
  const Sweeps sweeps = sweepsIn(body, inRegion);
  bool isChanged = false;
  modify(body, [&](Stmt &sweep) {
    if (!sweeps.has(sweep)) return;
    const VariableSet exposed = scalarFlow(sweep.get<Do>().body).exposed;
    for (const Variable *scalar : variablesIn(sweep)) {
      const Loop loop(sweep);
      if (!exposed.contains(scalar) || !Changes(loop->body).has(scalar) ||
          region.symbols.isLocalTo(scalar, loop->id) ||
          constantOf(isPrivateWhen(scalar, loop->body, inRegion)) != 0)
        continue;
      const Body checked = assumeSetFirst(loop, scalar, region.symbols);
      if (!checked.empty()) sweep = checked[0];
      isChanged |= !checked.empty();
    }
  });
  return isChanged;
}

} // namespace

Body withColumnsOutermost(Loop levels, const LiveTest &isLive, Region &region) {
  if (!movesThroughArrays(levels)) return {};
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
  if (auto plain = inBand(blocks, isLive, region)) return plain;
  Body body = blocks.body();
  if (!checkSetFirst(body, region)) return std::nullopt;
  const Stmt nest = blocks.around(std::move(body));
  const NestAnalysis checked =
      analyzeNest(region, Loop(nest), isLive, Privatize::TemporariesOnly, blocks.scattered);
  if (checked.band.size() != blocks.band.size() || !checked.isAllParallel()) return std::nullopt;
  std::optional<BlocksAndColumns> result = inBand(checked, isLive, region);
  if (result) result->addsChecks = true;
  return result;
}

} // namespace f90cuda::regions
