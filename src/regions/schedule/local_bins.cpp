#include "regions/schedule/local_bins.h"

#include "analysis/cost.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

bool hasFewBusyBins(const Variable *array, const Body &body, const HostView &host) {
  const HostData *data = host.find(array);
  if (!data || data->trust > Trust::True || data->trust == Trust::Token || data->reshaped ||
      array->rank() != 1 || !isLocalArray(array) || constantOf(sizeOf(array->bounds)) > mostLocalBins)
    return false;
  return contains(
      body, [&](const Stmt &stmt) { return stmt.is<Do>() && !isShort(stmt) && Changes(stmt).has(array); });
}

} // namespace

void keepLocalBins(Kernel &kernel, const HostView &host, Symbols &symbols) {
  if (hasAbandon(kernel.body)) return;
  for (const Variable *array : kernel.scattered) {
    if (!hasFewBusyBins(array, kernel.body, host)) continue;
    const Location &location = kernel.location;
    const ExprPtr own = reference(&symbols.newArray(array->name + "Own", array->type, array->bounds));
    const ExprPtr bin = symbols.newScalar("bin", indexType);
    const auto [lower, upper] = array->bounds[0];
    const auto forEachBin = [&, range = Range{bin->variable, lower, upper, integer(1)}](Stmt stmt) {
      return makeDo(location, range, {std::move(stmt)}, symbols.newId());
    };
    const ExprPtr zero = number(0, array->type);
    const ExprPtr mine = element(own, {bin});
    const ExprPtr shared = element(reference(array), {bin});
    substitute(kernel.body, array, own);
    kernel.body.insert(kernel.body.begin(), forEachBin(makeAssign(location, mine, zero)));
    // A bin that it has not used may lie outside the footprint.
    kernel.body.push_back(forEachBin(
        makeIf(location, binary(Op::NotEqual, mine, zero), {makeAssign(location, shared, shared + mine)})));
    kernel.privates.push_back(bin->variable);
    kernel.privateArrays.push_back(own->variable);
  }
}

} // namespace f90cuda::regions
