#include "regions/simplify/merges.h"

#include "loops/walk.h"

namespace f90cuda::regions {

using namespace loops;

void spellMergesAsIfs(Body &body) {
  modify(body, [](Stmt &stmt) {
    const Assign *assign = asScalarAssign(stmt);
    if (!assign || !calls(*assign->value, Intrinsic::Merge)) return;
    const std::vector<ExprPtr> &args = assign->value->args;
    const bool keepsIfTrue = equal(args[0], assign->target);
    if (keepsIfTrue || equal(args[1], assign->target))
      stmt = makeIf(stmt.location, keepsIfTrue ? logicalNot(args[2]) : args[2],
                    {makeAssign(stmt.location, assign->target, args[keepsIfTrue ? 1 : 0])});
  });
}

} // namespace f90cuda::regions
