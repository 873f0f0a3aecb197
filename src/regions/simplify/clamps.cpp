#include "regions/simplify/clamps.h"

#include "loops/walk.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

/// The scalar's value after both statements, or null.
ExprPtr clamped(const Assign &first, const If &clamp) {
  const Assign *limit = clamp.taken().size() == 1 ? asScalarAssign(clamp.taken()[0]) : nullptr;
  const Expr &test = *clamp.condition;
  const bool isLess = test.op == Op::Less || test.op == Op::LessEqual;
  if (!limit || !clamp.otherwise().empty() || !first.target->type.isInteger() ||
      !equal(limit->target, first.target) || mentions(limit->value, first.target->variable) ||
      (!isLess && test.op != Op::Greater && test.op != Op::GreaterEqual))
    return nullptr;
  for (const int side : {0, 1})
    if (equal(test.args[side], first.target) && equal(test.args[1 - side], limit->value))
      return (isLess == (side == 0) ? maximum : minimum)(first.value, limit->value);
  return nullptr;
}

} // namespace

void spellClampsAsExtrema(Body &body) {
  for (std::size_t position = 0; position < body.size(); ++position) {
    for (Body &inner : bodiesOf(body[position])) spellClampsAsExtrema(inner);
    const Assign *assign = asScalarAssign(body[position]);
    const If *clamp = position + 1 < body.size() ? body[position + 1].as<If>() : nullptr;
    const ExprPtr value = assign && clamp ? clamped(*assign, *clamp) : nullptr;
    if (!value) continue;
    body[position].get<Assign>().value = convert(value, assign->target->type);
    body.erase(body.begin() + position + 1);
  }
}

} // namespace f90cuda::regions
