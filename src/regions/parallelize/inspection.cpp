#include "regions/parallelize/inspection.h"

#include "analysis/scalar_flow.h"
#include "analysis/subscript_slice.h"

#include <ranges>

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

class InspectionBuilder {
public:
  InspectionBuilder(const NestAnalysis &nest, Region &region)
      : nest_(nest), region_(region), probe_(region.symbols.newScalar("probe", indexType)) {}

  bool run() {
    for (const Variable *array : nest_.inspected) {
      result_.scratch.push_back(standIn(array, privateBounds(region_, array, nest_.band[0])));
      if (nest_.keepLast.contains(array)) result_.keptLast.push_back(result_.scratch.back());
    }
    std::vector<HostData *> vouchedFor;
    for (HostData &data : region_.host.data)
      if (data.reshaped && addBoundsTest(data.variable)) vouchedFor.push_back(&data);
    std::optional<Body> code = slice();
    if (!code || !wrapInBand(std::move(*code))) return false;
    for (HostData *data : vouchedFor) data->reshaped = false;
    region_.preconditions.inspections.push_back(std::move(result_));
    region_.preconditions.mayFail = true;
    return true;
  }

private:
  const Variable *standIn(const Variable *array, std::vector<Bounds> bounds) {
    return standIns_[array] = &region_.symbols.newArray(array->name, indexType, std::move(bounds));
  }

  std::optional<Body> slice() const {
    const auto arrays = standIns_ | std::views::keys;
    return subscriptSlice(
        nest_.body(), {arrays.begin(), arrays.end()}, [&](const ExprPtr &used, bool stores) {
          const Variable *array = standIns_.at(rootOf(used));
          const auto subscripts = subscriptsOf(used).first(array->rank());
          const ExprPtr marked = element(reference(array), {subscripts.begin(), subscripts.end()});
          return stores ? makeAssign({}, marked, integer(0)) : makeAssign({}, probe_, marked);
        });
  }

  /// Intervals cannot show that such subscripts keep within their columns, and the launcher would decline.
  bool addBoundsTest(const Variable *array) {
    const std::size_t uses = accessesTo(array, accessesIn(nest_.body())).size();
    if (array->rank() < 2 || standIns_.contains(array) || has(nest_.privateArrays, array) || uses == 0 ||
        uses != accessesTo(array, accessesIn(region_.body)).size())
      return false;
    const Variable *columns = standIn(array, {array->bounds.begin(), array->bounds.end() - 1});
    const bool isPossible = slice().has_value();
    if (isPossible)
      result_.bounded.push_back(columns);
    else
      standIns_.erase(array);
    return isPossible;
  }

  bool wrapInBand(Body code) {
    const ExprPtr iteration = region_.symbols.newScalar("iteration", indexType);
    code.insert(code.begin(), makeAssign({}, iteration, iteration + integer(1)));
    for (const Loop level : nest_.band | std::views::reverse) {
      if (has(variablesIn(code), level.index()))
        code = {makeDo({}, level->range, std::move(code), region_.symbols.newId())};
      else
        result_.isCheap = true;
    }
    VariableCollector used;
    used.add(code);
    for (const Variable *array : variablesIn(code))
      for (const auto &[lower, upper] : array->bounds) {
        used.add(lower);
        used.add(upper);
      }
    const VariableSet exposed = scalarFlow(code).exposed;
    const Changes inCode(code), inRegion(region_.body);
    for (const Variable *variable : used.list())
      if (isScalar(variable) && variable != iteration->variable &&
          (exposed.contains(variable) || !inCode.has(variable)))
        result_.inputs.push_back(variable);
    result_.code = std::move(code);
    result_.iteration = iteration->variable;
    return std::ranges::none_of(result_.inputs, [&](const Variable *input) { return inRegion.has(input); });
  }

  const NestAnalysis &nest_;
  Region &region_;
  const ExprPtr probe_;
  std::map<const Variable *, const Variable *> standIns_;
  Inspection result_;
};

} // namespace

bool requireInspection(const NestAnalysis &nest, Region &region) {
  return InspectionBuilder(nest, region).run();
}

} // namespace f90cuda::regions
