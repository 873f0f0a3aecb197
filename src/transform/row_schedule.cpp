#include "transform/row_schedule.h"

#include "analysis/cost.h"
#include "analysis/dependence.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "transform/early_exits.h"
#include "transform/reordering.h"
#include "transform/simplify.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;
using namespace analysis;

namespace {

/// Whether `stmt` gives a total its first value, which only the end of the row uses. `start` ends with the
/// loop.
bool onlyStartsTotal(const Stmt &stmt, const Body &start) {
  const Variable *total = assignedBy(stmt);
  return &stmt >= start.data() && &stmt < &start.back() && stmt.kind == Kind::Assign &&
         Changes(start.back()).has(total) && readsOf(total, Body(start.begin(), start.end() - 1)) == 0;
}

bool storesArrays(const Body &body) {
  return std::ranges::any_of(Changes(body).variables(),
                             [](const Variable *variable) { return variable->rank() > 0; });
}

/// `start` ends with the inner loop, and may run after another thread has finished the row.
bool onlyReduces(const Body &start, const Changes &nest) {
  return !storesArrays(start) && std::ranges::all_of(accessesIn(start), [&](const Access &access) {
    return !nest.has(access.array()) || onlyStartsTotal(*access.stmt, start);
  });
}

/// Whether the entries of a row, which `body` ends with, may be stored in any order.
bool onlyStoresEntries(const Body &body, const Changes &nest) {
  const Stmt &inner = body.back();
  Body heading = body;
  heading.back().body.clear();
  // Rows of known lengths are better served by a grid of two dimensions.
  const ExprPtr trips = tripCount(withScalarsSpelledOut(body).back().ranges[0]);
  return readsArray(trips) && hasIndependentAccesses(inner) &&
         std::ranges::none_of(accessesIn(heading),
                              [&](const Access &access) { return nest.has(access.array()); });
}

/// A row whose order may have mattered is done again by one thread.
void watchRows(Draft &draft, Kernel &kernel) {
  Body &body = kernel.body;
  const Watch watch = watchReductions(draft, body[kernel.innerLoop].body, kernel.reductions, true);
  kernel.redoRowIf = watch.failed;
  kernel.reductions.insert(kernel.reductions.end(), watch.added.begin(), watch.added.end());
  body.insert(body.begin() + kernel.innerLoop, watch.before.begin(), watch.before.end());
  kernel.innerLoop += watch.before.size();
  const Changes changes(body);
  for (const Variable *variable : variablesIn(body))
    if (variable->rank() == 0 && changes.has(variable) && std::ranges::count(kernel.privates, variable) == 0)
      kernel.privates.push_back(variable);
}

} // namespace

bool takeRows(Draft &draft, Kernel &kernel, const Changes &nest) {
  const Body &body = kernel.body;
  const auto inner = std::ranges::find_if_not(body, isShort);
  if (inner == body.end() || inner->kind != Kind::Do || draft.isMarked(*inner, Directive::Serial) ||
      hasLongLoop({inner + 1, body.end()}) || hasLongLoop(inner->body) || hasJump(body) ||
      !kernel.reductions.empty() || !kernel.selections.empty() || !kernel.privateArrays.empty() ||
      !kernel.scattered.empty() || !kernel.keepEntryValue.empty() ||
      !std::ranges::all_of(kernel.band,
                           [](const BandLoop &loop) { return loop.parallel && loop.rectangular; }))
    return false;
  if (kernel.forCpu && holdsSearch(draft, inner->body)) return false;
  const Range &range = inner->ranges[0];
  const ExprPtr trips = tripCount(range);
  const ScalarRoles roles = classifyScalars(inner->body, Changes(*inner), {}, !draft.options.strictFp);
  const VariableSet usedAfter = scalarFlow({inner + 1, body.end()}).exposed;
  if (!roles.carried.empty() || !roles.contests.empty() || roles.mustWatchForNaN ||
      !roles.keepEntryValue.empty() || usedAfter.contains(range.index) || !Changes(*inner).spare(trips) ||
      std::ranges::any_of(roles.privates,
                          [&](const Variable *variable) { return usedAfter.contains(variable); }))
    return false;
  if (roles.reductions.empty() ? inner + 1 != body.end() || !onlyStoresEntries(body, nest)
                               : !onlyReduces({body.begin(), inner + 1}, nest))
    return false;
  kernel.uniformRows = nest.precomputable(trips);
  const double along = analysis::localityOf(range.index, inner->body);
  kernel.adjacentRows =
      analysis::localityOf(kernel.band[kernel.fastestFirst[0]].range.index, inner->body) > along;
  // Work that is not bound by memory, or whose entries all threads share, is best left to a thread for each
  // row.
  if (kernel.uniformRows && (operationsOf(inner->body) > lightBody || along == 0)) return false;
  kernel.schedule = Schedule::Rows;
  kernel.innerLoop = inner - body.begin();
  kernel.reductions = roles.reductions;
  watchRows(draft, kernel);
  return true;
}

} // namespace f90cuda::transform
