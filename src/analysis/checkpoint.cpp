#include "analysis/checkpoint.h"

#include "analysis/accesses.h"

namespace f90cuda::analysis {

using namespace loops;

namespace {

bool readsBack(const Access &load, const Access &store, const Changes &region) {
  if (!store.write || store.skippable || &store > &load || !equal(store.element, load.element) ||
      !store.encloses(load))
    return false;
  VariableSet varying = region.variables();
  for (const Enclosing &outer : store.enclosing) varying.erase(outer.index());
  return Changes(varying).isInvariant(store.subscripts());
}

/// Moves `pending` to `stored` at each step that may abandon.
void collectStores(const Body &steps, VariableSet &pending, VariableSet &stored) {
  for (const Stmt &step : steps) {
    if (const auto *choice = step.as<If>()) {
      for (const Body &branch : choice->branches) collectStores(branch, pending, stored);
      continue;
    }
    pending.merge(VariableSet(Changes(step).variables()));
    if (hasAbandon(step)) stored.merge(pending);
  }
}

} // namespace

bool losesOldValues(const Region &region, const VariableSet &stored, std::size_t steps) {
  if (stored.empty()) return false;
  const Changes changes(region.body);
  const std::vector<Access> accesses = accessesIn(std::span(region.body).first(steps));
  return std::ranges::any_of(accesses, [&](const Access &use) {
    if (!stored.contains(use.array()) || !region.host.has(use.array())) return false;
    if (region.speculates) return true;
    return !use.write && std::ranges::none_of(
                             accesses, [&](const Access &store) { return readsBack(use, store, changes); });
  });
}

bool needsCheckpoint(const Region &region) {
  VariableSet pending;
  VariableSet stored;
  collectStores(region.body, pending, stored);
  std::size_t steps = region.body.size();
  while (steps > 0 && !hasAbandon(region.body[steps - 1])) --steps;
  return losesOldValues(region, stored, steps);
}

} // namespace f90cuda::analysis
