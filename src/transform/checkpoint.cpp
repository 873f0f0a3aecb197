#include "transform/checkpoint.h"

#include "analysis/accesses.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>
#include <utility>

namespace f90cuda::transform {

using namespace ir;
using namespace analysis;

namespace {

bool readsBack(const Access &load, const Access &store, const Changes &region) {
  if (!store.write || store.skippable || &store > &load || !equal(store.element, load.element) ||
      std::ranges::mismatch(store.guards, load.guards).in1 != store.guards.end())
    return false;
  VariableSet varying = region.variables();
  for (const Guard &guard : store.guards)
    if (guard.stmt->kind == Kind::Do) varying.erase(guard.stmt->ranges[0].index);
  return std::ranges::all_of(store.subscripts(), [&](const ExprPtr &s) { return Changes(varying).spare(s); });
}

} // namespace

bool losesOldValues(const Draft &draft, const Body &start) {
  const Changes region(draft.body);
  const Changes stored(start);
  const std::vector<Access> accesses = accessesIn(draft.body);
  return std::ranges::any_of(accesses, [&](const Access &use) {
    if (!stored.has(use.array()) || !draft.hostData(use.array())) return false;
    if (draft.speculates) return true;
    return !use.write &&
           std::ranges::none_of(accesses, [&](const Access &store) { return readsBack(use, store, region); });
  });
}

bool needsCheckpoint(const Draft &draft) {
  Body start; // up to the last step that may abandon
  Body pending;
  const std::function<void(const Body &)> collect = [&](const Body &steps) {
    for (const Stmt &step : steps) {
      if (step.kind == Kind::If) {
        collect(step.body);
        collect(step.otherwise);
        continue;
      }
      pending.push_back(step);
      if (hasAbandon({step})) append(start, std::exchange(pending, {}));
    }
  };
  collect(draft.body);
  return losesOldValues(draft, start);
}

} // namespace f90cuda::transform
