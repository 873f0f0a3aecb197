#include "regions/simplify/inductions.h"

#include "analysis/scalar_values.h"
#include "analysis/updates.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// How much each iteration adds to an integer that it only ever steps, unconditionally.
ExprPtr inductionStep(const Variable *variable, Loop loop) {
  if (!variable->type.isInteger() || isArray(variable)) return nullptr;
  ExprPtr total;
  for (const Stmt &stmt : loop->body) {
    if (!contains(stmt, [&](const Stmt &inner) { return assignedBy(inner) == variable; })) continue;
    if (updateOf(stmt) != Combine::Sum) return nullptr;
    const ExprPtr step = incrementOf(stmt);
    if (!Changes(loop).isPrecomputable(step)) return nullptr;
    total = total ? total + step : step;
  }
  return total;
}

/// Returns the statements that must follow the loop.
Body replaceInLoop(Stmt &stmt, Symbols &symbols) {
  Do &loop = stmt.get<Do>();
  const Range &range = loop.range;
  if (holds<Goto>(loop.body) || !Changes(stmt).isPrecomputable(range)) return {};
  Body after;
  for (const Variable *counter : variablesIn(loop.body)) {
    const ExprPtr step = inductionStep(counter, Loop(stmt));
    if (!step) continue;
    const ExprPtr entry = reference(counter);
    const ExprPtr own = symbols.newScalar(counter->name, counter->type);
    substitute(loop.body, counter, own);
    loop.body.insert(loop.body.begin(),
                     makeAssign(stmt.location, own, entry + convert(tripOf(range) * step, own->type)));
    after.push_back(makeAssign(stmt.location, entry, entry + convert(tripCount(range) * step, own->type)));
  }
  return after;
}

void replaceInnermostFirst(Body &body, Symbols &symbols) {
  for (std::size_t position = 0; position < body.size(); ++position) {
    for (Body &inner : bodiesOf(body[position])) replaceInnermostFirst(inner, symbols);
    if (!body[position].is<Do>()) continue;
    const Body after = replaceInLoop(body[position], symbols);
    body.insert(body.begin() + position + 1, after.begin(), after.end());
  }
}

} // namespace

void replaceInductions(Body &body, Symbols &symbols) {
  replaceInnermostFirst(body, symbols);
  body = withScalarsSubstituted(std::move(body));
}

} // namespace f90cuda::regions
