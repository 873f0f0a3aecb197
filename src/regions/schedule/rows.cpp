#include "regions/schedule/rows.h"

#include "analysis/cost.h"
#include "analysis/dependence.h"
#include "analysis/scalar_flow.h"
#include "analysis/scalar_values.h"
#include "regions/parallelize/collapse.h"
#include "regions/parallelize/reordering.h"
#include "regions/schedule/early_exits.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// A kernel's body, around its first long loop.
struct Row {
  Statements before;
  Loop entries;
  Statements after;

  Statements throughLoop() const { return Statements(before.data(), &entries.stmt() + 1); }
  /// What a thread runs before it knows the row's length.
  Body heading() const {
    Body statements(before.begin(), before.end());
    statements.push_back(withBody(entries, {}));
    return statements;
  }
};

std::optional<Row> rowOf(const Body &body) {
  const auto inner = std::ranges::find_if_not(body, isShort);
  if (inner == body.end() || !inner->is<Do>()) return std::nullopt;
  const Row row{Statements(body.begin(), inner), Loop(*inner), Statements(inner + 1, body.end())};
  const bool isPlain = row.entries->mark != Mark::Serial && !hasLongLoop(row.after) && !hasJump(body);
  return isPlain ? std::optional(row) : std::nullopt;
}

/// Whether rows share nothing, and have only scalars of their own.
bool hasPlainRows(const Kernel &kernel) {
  return !kernel.hasTotals() && kernel.privateArrays.empty() && kernel.scattered.empty() &&
         kernel.keepEntryValue.empty() && kernel.isAllParallel() && kernel.isRectangular();
}

/// Whether nothing but its reductions passes between the entries, or from them to the end of the row.
bool hasPlainEntries(const Row &row, const ScalarRoles &roles) {
  const VariableSet usedAfter = scalarFlow(row.after).exposed;
  return roles.carried.empty() && roles.argMaxes.empty() && !roles.mustWatchForNaN &&
         roles.keepEntryValue.empty() && !usedAfter.contains(row.entries.index()) &&
         Changes(row.entries).isInvariant(tripCount(row.entries->range)) &&
         std::ranges::none_of(roles.privates,
                              [&](const Variable *variable) { return usedAfter.contains(variable); });
}

/// Whether `stmt` gives a total its first value, which only the end of the row uses.
bool onlyStartsTotal(const Stmt &stmt, const Row &row) {
  const Variable *total = assignedBy(stmt);
  return std::ranges::any_of(row.before, [&](const Stmt &own) { return &own == &stmt; }) &&
         stmt.is<Assign>() && Changes(row.entries).has(total) && readsOf(total, row.before) == 0;
}

/// A thread may start a row, and run entries of it, after another thread has finished that row.
bool onlyReduces(const Row &row, const Changes &nest) {
  return std::ranges::none_of(Changes(row.throughLoop()).variables(), isArray) &&
         std::ranges::all_of(accessesIn(row.throughLoop()), [&](const Access &access) {
           return !nest.has(access.array()) || onlyStartsTotal(*access.stmt, row);
         });
}

/// Whether the entries also store, in any order, and the rest of the row has nothing to do with that.
bool reducesAndStores(const Row &row, const std::vector<Loop> &loops, const Changes &nest) {
  const Changes stored(row.entries);
  const Body heading = row.heading();
  return std::ranges::all_of(loops, hasIndependentAccesses) &&
         std::ranges::none_of(accessesIn(heading),
                              [&](const Access &access) {
                                const bool startsTotal = !access.write && !stored.has(access.array()) &&
                                                         asScalarAssign(*access.stmt) &&
                                                         stored.has(assignedBy(*access.stmt)) &&
                                                         readsOf(assignedBy(*access.stmt), row.before) == 0;
                                return nest.has(access.array()) && !startsTotal;
                              }) &&
         std::ranges::none_of(accessesIn(row.entries),
                              [&](const Access &access) { return Changes(row.after).has(access.array()); }) &&
         std::ranges::none_of(accessesIn(row.after),
                              [&](const Access &access) { return stored.has(access.array()); });
}

/// Whether the row ends with its entries, and those may be stored in any order.
bool onlyStoresEntries(const Row &row, const Changes &nest) {
  const Body heading = row.heading();
  // Rows of known lengths are better served by a grid of two dimensions.
  const Body spelledOut = withScalarsSpelledOut(heading);
  return row.after.empty() && readsArray(tripCount(spelledOut.back().get<Do>().range)) &&
         hasIndependentAccesses(row.entries) &&
         std::ranges::none_of(accessesIn(heading),
                              [&](const Access &access) { return nest.has(access.array()); });
}

/// Whether neighbouring rows, and not a row's entries, are neighbours in memory. A matrix decides that, since
/// the vectors beside it stay in a cache either way.
bool areRowsAdjacent(const Variable *rowIndex, Loop entries) {
  const std::vector<Access> all = accessesIn(entries->body);
  std::vector<Access> matrices;
  std::ranges::copy_if(all, std::back_inserter(matrices), [&](const Access &access) {
    return mentions(access.element, rowIndex) && mentions(access.element, entries.index());
  });
  const std::vector<Access> &deciding = matrices.empty() ? all : matrices;
  return localityOf(rowIndex, deciding) > localityOf(entries.index(), deciding);
}

/// A row whose order may have mattered is done again by one thread or, if it stores, by the original code.
void watchRows(Kernel &kernel, Rows &rows, bool stores, Region &region) {
  Body &body = kernel.body;
  Body &entry = body[rows.innerLoop].get<Do>().body;
  std::vector<Reduction> watched = kernel.reductions;
  std::erase_if(watched, [&](const Reduction &total) {
    return stores && total.combine == Combine::Sum &&
           cannotCancel(total.variable, Statements(body).first(rows.innerLoop), entry);
  });
  const Watch watch = watchReductions(entry, watched, region);
  if (stores && watch.failed) {
    const Variable &flag = region.symbols.newArray("gaveUp", logicalType, {{integer(1), integer(1)}});
    rows.gaveUp = element(reference(&flag), {integer(1)});
    body.insert(body.begin() + rows.innerLoop + 1,
                makeIf({}, watch.failed, {makeAssign({}, rows.gaveUp, logical(true))}));
  } else {
    rows.redoIf = watch.failed;
  }
  kernel.reductions.insert(kernel.reductions.end(), watch.added.begin(), watch.added.end());
  body.insert(body.begin() + rows.innerLoop, watch.before.begin(), watch.before.end());
  rows.innerLoop += watch.before.size();
  const Changes changes(body);
  for (const Variable *variable : variablesIn(body))
    if (isScalar(variable) && changes.has(variable) && !has(kernel.privates, variable))
      kernel.privates.push_back(variable);
}

void findRowState(const Kernel &kernel, Rows &rows, const HostView &host) {
  const Row row{
      Statements(kernel.body.data(), &kernel.body[rows.innerLoop]), Loop(kernel.body[rows.innerLoop]), {}};
  for (const BandLoop &loop : kernel.band) rows.state.push_back(loop.range.index);
  const Changes before(row.before);
  std::ranges::copy_if(kernel.privates, std::back_inserter(rows.state),
                       [&](const Variable *scalar) { return before.has(scalar); });
  if (rows.isUniform) return;
  for (const Variable *array : variablesIn(row.heading()))
    if (isArray(array) && array->type.isInteger() && host.has(array)) rows.lengthArrays.push_back(array);
}

} // namespace

void tryRows(Kernel &kernel, const Changes &nest, Region &region) {
  const std::optional<Row> row = rowOf(kernel.body);
  if (!row || !hasPlainRows(kernel)) return;
  // On a device, the threads of a row may share a whole nest, such as the plane of a level.
  const bool isNest = hasLongLoop(row->entries->body);
  const std::vector<Loop> loops = isNest ? rectangularNest(row->entries) : std::vector{row->entries};
  if (isNest && (!kernel.isForDevice() || loops.size() < 2 || hasLongLoop(loops.back()->body))) return;
  const Loop entries = loops.back();
  if (!kernel.isForDevice() && holdsSearch(entries->body, region.searches)) return;
  ScalarRoles roles = classifyScalars(entries->body, Changes(row->entries), {}, !region.strictFp);
  for (const Loop level : std::span(loops).subspan(1)) roles.privates.push_back(level.index());
  if (!hasPlainEntries(*row, roles)) return;
  const bool storesToo = !roles.reductions.empty() && !onlyReduces(*row, nest);
  if (roles.reductions.empty() ? isNest || !onlyStoresEntries(*row, nest)
                               : storesToo && !(isNest && reducesAndStores(*row, loops, nest)))
    return;
  const double along = localityOf(entries.index(), entries->body);
  const auto isFixed = [&](Loop level) { return nest.isPrecomputable(tripCount(level->range)); };
  Rows rows{.innerLoop = row->before.size(),
            .isUniform = std::ranges::all_of(loops, isFixed),
            .areAdjacent = areRowsAdjacent(kernel.band[kernel.fastestFirst[0]].range.index, entries),
            .isCollapsed = isNest};
  // Work that is not bound by memory, or whose entries all threads share, is best left to a thread for each
  // row.
  if (isNest ? !rows.isUniform || rows.areAdjacent || along < 1
             : rows.isUniform && (operationsOf(entries->body) > lightBody || along == 0))
    return;
  if (isNest) kernel.body[rows.innerLoop] = collapsed(loops, region.symbols);
  kernel.reductions = roles.reductions;
  watchRows(kernel, rows, storesToo, region);
  findRowState(kernel, rows, region.host);
  kernel.schedule = {std::move(rows)};
}

} // namespace f90cuda::regions
