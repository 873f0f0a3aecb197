#include "regions/simplify/requirements.h"

#include "analysis/privacy.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

void requireStaticLocalsAreScratch(Region &region) {
  for (const Variable *array : region.staticLocals) {
    const std::vector<Access> uses = accessesTo(array, accessesIn(region.body));
    if (uses.empty()) continue;
    const Body *scope = &region.body;
    for (const Enclosing &outer : uses[0].enclosing)
      if (region.symbols.isLocalTo(array, loopIdOf(*outer.stmt))) scope = bodiesOf(*outer.stmt).data();
    const Changes changes(region.body);
    const Independence own = privacy(array, *scope, false, changes, changes);
    if (!own.holds || std::ranges::all_of(uses, &Access::write))
      throw Refusal(RefusalCode::SavedState,
                    "'" + array->name + "' is so large that gfortran keeps it from one call to the next",
                    uses[0].stmt->location);
    region.preconditions.require(own.conditions);
  }
}

void requireCountableTrips(Region &region) {
  constexpr std::int64_t farthest = std::int64_t{1} << 61;
  walk(region.body, [&](const Stmt &stmt) {
    if (!stmt.is<Do>()) return;
    const Range &range = stmt.get<Do>().range;
    if (range.index->type != indexType || hasUnitStep(range) || !region.host.has(range.index)) return;
    const Changes changes(region.body);
    for (const ExprPtr &bound : {range.first, range.last, range.step})
      if (changes.isPrecomputable(bound))
        region.preconditions.require(binary(Op::And, binary(Op::Less, bound, integer(farthest)),
                                            binary(Op::Greater, bound, integer(-farthest))));
  });
}

} // namespace f90cuda::regions
