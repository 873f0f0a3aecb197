#include "analysis/work.h"

#include "analysis/cost.h"
#include "analysis/polynomial.h"
#include "analysis/scalar_values.h"

#include <utility>

namespace f90cuda::analysis {

using namespace loops;

namespace {

/// The field that counts the array's traffic, or null.
int AddWork::*accountOf(const Region &region, const Variable *array) {
  if (region.host.has(array)) return &AddWork::bytes;
  if (region.scanned.contains(array)) return &AddWork::testBytes;
  if (array->storage == Storage::Constant || isLocalArray(array)) return nullptr;
  return region.symbols.isLocal(array) ? &AddWork::privateBytes : &AddWork::temporaryBytes;
}

/// Multiplied out, in its subscripts too, so that equal elements cancel.
ExprPtr normalized(const ExprPtr &expr) {
  return simplified(rewrite(expr, [](const ExprPtr &node) -> ExprPtr {
    if (node->op != Op::Index) return nullptr;
    std::vector<ExprPtr> subscripts;
    for (const ExprPtr &subscript : subscriptsOf(node)) subscripts.push_back(simplified(subscript));
    return element(node->args[0], subscripts);
  }));
}

} // namespace

AddWork workOf(const Region &region, const Body &body, const std::vector<const Access *> &accesses) {
  AddWork work;
  // A scalar stays in a register.
  for (const Stmt &stmt : body) work.operations += ownOperationsOf(stmt) - (asScalarAssign(stmt) ? 1 : 0);
  std::set<std::pair<const Variable *, bool>> counted;
  for (const Access *access : accesses)
    if (!access->implied && counted.emplace(access->array(), access->write).second)
      if (const auto account = accountOf(region, access->array()))
        work.*account += access->element->type.bytes();
  return work;
}

AddWork asMatmulTerm(const AddWork &trip) {
  // The loads, and the watch for overflow, overlap with the chain of additions.
  constexpr int overlapping = 3;
  return {.bytes = trip.bytes,
          .privateBytes = trip.privateBytes,
          .kernelOperations = std::max(trip.operations / overlapping, 2),
          .isMatmulTerm = true};
}

bool storesTermsOfScan(const Region &region, const Body &body) {
  return std::ranges::any_of(body,
                             [&](const Stmt &stmt) { return region.scanned.contains(assignedBy(stmt)); });
}

AddWork asCountingPass(AddWork trip, bool storesTerms) {
  // After a term is stored, the scan reads it twice and stores it again.
  constexpr int movesOfATerm = 4;
  // The model credits kernels with quicker arithmetic, which must not hide that they do the work again.
  trip.kernelOperations += 2 * std::exchange(trip.operations, 0);
  if (storesTerms) trip.testBytes = movesOfATerm * trip.testBytes + std::exchange(trip.bytes, 0);
  return trip;
}

AddMatmulWork workOf(const Matmul &call, const Changes &inRegion) {
  const auto known = [&](const ExprPtr &extent) {
    return inRegion.isPrecomputable(extent) ? extent : integer(fewIterations);
  };
  return {.rows = known(call.product.rows),
          .columns = known(call.product.columns),
          .depth = known(call.left.columns),
          .elementBytes = call.product.corner->type.bytes()};
}

ExprPtr diagonalsOf(const Kernel &kernel) {
  ExprPtr diagonals = integer(1);
  for (const BandLoop &loop : kernel.band)
    diagonals = diagonals * integer(1 + kernel.schedule.get<Fronts>().skew) + tripCount(loop.range);
  return diagonals;
}

ExprPtr entriesOfAllRows(const Region &region, Loop rows, Loop inner, bool surelyRuns) {
  const Range &outer = rows->range;
  const auto place = std::ranges::find(rows->body, &inner.stmt(), [](const Stmt &stmt) { return &stmt; });
  if (place == rows->body.end() || constantOf(outer.step) != 1) return nullptr;
  const Body body = withScalarsSpelledOut({rows->body.begin(), place + 1});
  const Range &row = body.back().get<Do>().range;
  const ExprPtr nextFirst =
      substitute(row.first, outer.index, reference(outer.index) + integer(1, outer.index->type));
  if (constantOf(row.step) != 1 || !readsArray(row.first) ||
      constantOf(normalized(nextFirst - row.last)) != 1)
    return nullptr;
  const ExprPtr entries = convert(substitute(row.last, outer.index, outer.last), indexType) -
                          substitute(row.first, outer.index, outer.first) + integer(1);
  // An element is known to exist if the loops surely read it, or if its array's bounds are true.
  const bool mayNotExist = contains(entries, [&](const Expr &node) {
    if (node.op != Op::Index) return false;
    const HostData *data = region.host.find(node.args[0]->variable);
    return !data || (!surelyRuns && data->trust > Trust::True);
  });
  return mayNotExist || !Changes(region.body).isInvariant(entries) ? nullptr : maximum(entries, integer(0));
}

} // namespace f90cuda::analysis
