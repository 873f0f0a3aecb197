#include "analysis/live_out.h"

#include "analysis/scalar_flow.h"

namespace f90cuda::analysis {

using namespace loops;

namespace {

void collectUses(const Body &body, const Stmt &skipped, VariableSet &used) {
  for (const Stmt &stmt : body) {
    if (&stmt == &skipped) continue;
    if (const auto *choice = stmt.as<If>()) {
      walk(choice->condition, [&](const ExprPtr &node) { used.insert(node->variable); });
      for (const Body &branch : choice->branches) collectUses(branch, skipped, used);
      continue;
    }
    const VariableSet exposed = scalarFlow(stmt).exposed;
    for (const Variable *variable : variablesIn(stmt))
      if (isArray(variable) || exposed.contains(variable) || stmt.is<LibraryCall>()) used.insert(variable);
  }
}

} // namespace

LiveTest liveOutside(const Region &region, const Stmt &step) {
  VariableSet used;
  collectUses(region.body, step, used);
  for (const HostData &data : region.host.data)
    if (isArray(data.variable) ? data.isLiveElsewhere : data.isLiveAfter) used.insert(data.variable);
  for (const Variable *scalar : region.host.lastingScalars()) used.insert(scalar);
  return [used = std::move(used)](const Variable *variable) { return used.contains(variable); };
}

} // namespace f90cuda::analysis
