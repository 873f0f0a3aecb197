#include "regions/simplify/copies.h"

#include "analysis/scalars.h"

#include <ranges>

namespace f90cuda::regions {

using namespace loops;

namespace {

/// The assignment before the copy at `position` that may store into the copy's target instead. Or null.
Assign *updateCopiedBy(Body &body, std::size_t position, const Region &region) {
  const Assign *copy = asScalarAssign(body[position]);
  if (!copy || copy->value->op != Op::Variable || region.host.has(copy->value->variable)) return nullptr;
  const Variable *total = copy->target->variable;
  const Variable *passed = copy->value->variable;
  for (Stmt &stmt : std::span(body).first(position) | std::views::reverse) {
    if (!stmt.is<Assign>()) break;
    Assign &earlier = stmt.get<Assign>();
    if (assignedBy(stmt) == passed)
      return mentions(earlier.value, total) && analysis::readsOf(passed, region.body) == 1 ? &earlier
                                                                                           : nullptr;
    if (has(variablesIn(stmt), total)) break;
  }
  return nullptr;
}

void foldIn(Body &body, const Region &region) {
  for (std::size_t position = 0; position < body.size();) {
    for (Body &inner : bodiesOf(body[position])) foldIn(inner, region);
    if (Assign *update = updateCopiedBy(body, position, region)) {
      update->target = body[position].get<Assign>().target;
      body.erase(body.begin() + position);
    } else {
      ++position;
    }
  }
}

} // namespace

void foldCopies(Region &region) { foldIn(region.body, region); }

} // namespace f90cuda::regions
