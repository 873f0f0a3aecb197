#include "regions/schedule/untile.h"

#include "analysis/nests.h"
#include "analysis/polynomial.h"
#include "regions/schedule/tile_copies.h"

#include <ranges>

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

bool coversTile(const Range &points, const Range &tiles) {
  ExprPtr last = points.last;
  ExprPtr beyond = integer(0);
  // The end may also be written as min(first + tile, n + 1) - 1.
  while (isTransparent(*last) || (last->op == Op::Subtract && constantOf(last->args[1]))) {
    if (last->op == Op::Subtract) beyond = beyond + last->args[1];
    last = last->args[0];
  }
  if (constantOf(points.step) != 1 || !areEqual(points.first, reference(tiles.index)) ||
      !calls(*last, Intrinsic::Min) || last->args.size() != 2)
    return false;
  const ExprPtr endOfTile = reference(tiles.index) + tiles.step - integer(1);
  return std::ranges::any_of(std::array{0, 1}, [&](int arg) {
    return areEqual(last->args[arg] - beyond, endOfTile) &&
           areEqual(last->args[1 - arg] - beyond, tiles.last);
  });
}

/// Takes the loops over tiles out of `levels`, and returns their steps.
std::vector<ExprPtr> joinTiles(std::vector<Stmt> &levels, const Changes &inRegion) {
  std::vector<ExprPtr> steps;
  for (auto outer = levels.begin(); outer != levels.end();) {
    const Range tiles = outer->get<Do>().range;
    const auto inner = std::find_if(
        outer + 1, levels.end(), [&](const Stmt &level) { return coversTile(level.get<Do>().range, tiles); });
    if (inner == levels.end() || !inRegion.isPrecomputable(tiles)) {
      ++outer;
      continue;
    }
    Range &points = inner->get<Do>().range;
    points.first = convert(tiles.first, points.index->type);
    points.last = convert(tiles.last, points.index->type);
    steps.push_back(tiles.step);
    outer = levels.erase(outer);
  }
  return steps;
}

/// Iterations that depend on each other keep their order if they differ in only one index.
bool hasAnyOrder(const NestAnalysis &nest, std::size_t depth, const Region &region) {
  return !nest.band.empty() && !nest.mayFail && !nest.draws && nest.scalars.argMaxes.empty() &&
         nest.scalars.keepEntryValue.empty() &&
         std::ranges::count(nest.parallel, true) + 1 >= static_cast<std::ptrdiff_t>(depth) &&
         std::ranges::all_of(nest.privateArrays, [&](const Variable *array) {
           return region.symbols.isLocalTo(array, nest.band.back()->id);
         });
}

} // namespace

std::optional<Stmt> untiled(Loop nest, const LiveTest &isLive, Region &region) {
  std::vector<ExprPtr> conditions;
  const Stmt direct = withoutTileCopies(nest.stmt(), isLive, region, conditions);
  const std::vector<Loop> original = perfectNest(Loop(direct));
  std::vector<Stmt> levels;
  for (const Loop level : original) {
    if (level->mark == Mark::Serial || isLive(level.index())) return std::nullopt;
    // A promise about a loop covers only one tile.
    levels.push_back(makeDo(level.location(), level->range, {}, level->id));
  }
  const std::vector<ExprPtr> steps = joinTiles(levels, Changes(region.body));
  if (steps.empty() || hasJump(nest)) return std::nullopt;
  Body body = original.back()->body;
  for (Stmt &level : levels | std::views::reverse) {
    level.get<Do>().body = std::move(body);
    body = {level};
  }
  const Changes remaining(body);
  const auto isDangling = [&](Loop level) {
    return !remaining.has(level.index()) && readsOf(level.index(), body) > 0;
  };
  if (std::ranges::any_of(original, isDangling)) return std::nullopt;
  const NestAnalysis flat = analyzeNest(region, Loop(body[0]), isLive, Privatize::TemporariesOnly);
  if (!hasAnyOrder(flat, levels.size(), region) || std::ranges::any_of(flat.scalars.privates, isLive))
    return std::nullopt;
  for (const ExprPtr &step : steps) region.preconditions.require(binary(Op::Greater, step, integer(0)));
  region.preconditions.require(conditions);
  return body[0];
}

} // namespace f90cuda::regions
