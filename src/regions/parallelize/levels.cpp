#include "regions/parallelize/levels.h"

#include "analysis/cost.h"
#include "analysis/polynomial.h"
#include "analysis/scalar_values.h"
#include "regions/simplify/dead_code.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// The subscript that every store has: the index, plus something invariant.
struct OwnPlace {
  int dimension;
  ExprPtr subscript;
};

std::optional<OwnPlace> ownPlaceOf(const Variable *array, Loop loop, const Body &body) {
  std::vector<Access> stores = accessesTo(array, accessesIn(body));
  std::erase_if(stores, [](const Access &access) { return !access.write; });
  for (int dimension = 0; !stores.empty() && dimension < array->rank(); ++dimension) {
    const ExprPtr &subscript = stores[0].subscripts()[dimension];
    const auto hasIt = [&](const Access &store) {
      return areEqual(store.subscripts()[dimension], subscript);
    };
    if (Changes(loop).isPrecomputable(simplified(subscript - reference(loop.index()))) &&
        std::ranges::all_of(stores, hasIt))
      return OwnPlace{dimension, subscript};
  }
  return std::nullopt;
}

bool looksUp(const Variable *array, Loop loop) {
  const Body body = withScalarsSpelledOut(loop->body);
  const std::optional<OwnPlace> own = ownPlaceOf(array, loop, loop->body);
  return own && std::ranges::any_of(accessesTo(array, accessesIn(body)), [&](const Access &access) {
           return readsArray(access.subscripts()[own->dimension]);
         });
}

Body withNotes(const Body &body, const std::multimap<const Stmt *, Stmt> &notes) {
  Body result;
  for (const Stmt &stmt : body) {
    for (auto [note, end] = notes.equal_range(&stmt); note != end; ++note) result.push_back(note->second);
    const std::span<Body> copies = bodiesOf(result.emplace_back(stmt));
    for (std::size_t inner = 0; inner < copies.size(); ++inner)
      copies[inner] = withNotes(bodiesOf(stmt)[inner], notes);
  }
  return result;
}

} // namespace

Levels levelsFor(Loop loop, Symbols &symbols) {
  Levels levels{&symbols.newVariable("otherRow", indexType)};
  std::multimap<const Stmt *, Stmt> notes;
  const std::vector<Access> accesses = accessesIn(loop->body);
  for (const Variable *array : loop->readByLevels) {
    const std::optional<OwnPlace> own = ownPlaceOf(array, loop, loop->body);
    if (!own) return levels;
    for (const Access &read : accessesTo(array, accesses)) {
      const ExprPtr &place = read.subscripts()[own->dimension];
      if (areEqual(place, own->subscript)) continue;
      if (!read.stmt->is<Assign>() || read.skippable) return levels;
      const ExprPtr index = convert(place, indexType) - simplified(own->subscript - reference(loop.index()));
      notes.emplace(read.stmt,
                    makeAssign(read.stmt->location, reference(levels.otherTrip),
                               convert(substitute(tripOf(loop->range), loop.index(), index), indexType)));
    }
  }
  Body slice = sliceFor(levels.otherTrip, withNotes(loop->body, notes));
  const Changes changes(loop);
  // The runtime knows a pattern by its arrays' versions and by whole numbers.
  const auto isUnfit = [&](const Variable *variable) {
    return isArray(variable) ? changes.has(variable) : variable->type.isFloating();
  };
  if (std::ranges::none_of(variablesIn(slice), isUnfit)) levels.inspection = std::move(slice);
  return levels;
}

Body byLevels(Loop loop, const NestAnalysis &nest, const LiveTest &isLive, Region &region) {
  // The launcher may decline after it has looked at the pattern, so nothing else may have stored by then.
  const auto isBeside = [&](const Stmt &stmt) { return &stmt == &loop.stmt() || asScalarAssign(stmt); };
  if (nest.conflicting.empty() || !hasUnitStep(loop->range) || hasJump(loop) ||
      !Changes(region.body).isPrecomputable(loop->range) || !std::ranges::all_of(region.body, isBeside) ||
      !std::ranges::all_of(nest.conflicting, [&](const Variable *array) { return looksUp(array, loop); }))
    return {};
  Stmt marked = loop.stmt();
  marked.get<Do>().readByLevels = nest.conflicting;
  const NestAnalysis after = analyzeNest(region, Loop(marked), isLive, Privatize::TemporariesOnly);
  const ScalarRoles &scalars = after.scalars;
  if (after.band.empty() || after.mayFail || after.draws || !after.scattered.empty() ||
      !scalars.reductions.empty() || !scalars.argMaxes.empty() || !scalars.keepEntryValue.empty() ||
      std::ranges::any_of(scalars.privates, isLive) ||
      !std::ranges::all_of(after.privateArrays, isLocalArray) ||
      levelsFor(Loop(marked), region.symbols).inspection.empty())
    return {};
  region.preconditions.mayFail = true;
  return {marked};
}

} // namespace f90cuda::regions
