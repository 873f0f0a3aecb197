#include "regions/lower/saved_scratch.h"

#include "analysis/privacy.h"
#include "analysis/scalar_values.h"
#include "facts/liveness.h"
#include "regions/lower/statements.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

/// Nothing if any of it is left out.
std::optional<Region> lowerWhole(const Lowering &caller, const ir::Procedure &procedure) {
  const SourceCode source{
      .procedure = procedure, .statements = procedure.body, .directives = caller.source.directives};
  Region region;
  Lowering state(source, region);
  state.savedScratch = caller.savedScratch;
  const int end = state.scopes.frame().returnLabel = region.symbols.newId();
  try {
    declareLabels(state, procedure.body);
    lowerStatements(state, procedure.body, region.body);
  } catch (const Refusal &) {
    return std::nullopt;
  }
  region.body.push_back(makeLabel(end));
  region.body = analysis::withScalarsSubstituted(std::move(region.body));
  return hasAbandon(region.body) ? std::nullopt : std::optional(std::move(region));
}

bool isStoredFirst(const Variable *array, const Region &whole) {
  const Changes changes(whole.body);
  return std::ranges::all_of(whole.host.data, [&](const HostData &data) {
    if (rootOf(data.designator) != array) return true;
    const analysis::Independence own = analysis::privacy(data.variable, whole.body, false, changes, changes);
    return !data.reshaped && own.holds && own.conditions.empty();
  });
}

} // namespace

const VariableSet &savedScratchOf(Lowering &state, const ir::Procedure &callee) {
  // The entry is empty while it is worked out, which ends a recursion.
  const auto [entry, isNew] = state.savedScratch->try_emplace(&callee);
  if (!isNew) return entry->second;
  VariableSet scratch;
  VariableList doubtful;
  for (const Variable *local : callee.locals) {
    if (local->storage != Storage::Saved || !isKernelType(local->type) || !facts::isOwnersAlone(*local))
      continue;
    if (!facts::isLiveOnEntry(*local))
      scratch.insert(local);
    else if (isArray(local) && !local->initial)
      doubtful.push_back(local);
  }
  if (const std::optional<Region> whole = doubtful.empty() ? std::nullopt : lowerWhole(state, callee))
    for (const Variable *array : doubtful)
      if (isStoredFirst(array, *whole)) scratch.insert(array);
  return entry->second = std::move(scratch);
}

} // namespace f90cuda::regions
