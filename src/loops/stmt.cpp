#include "loops/stmt.h"

namespace f90cuda::loops {

Stmt makeAssign(const Location &location, ExprPtr target, ExprPtr value) {
  return {{Assign{std::move(target), std::move(value)}}, location};
}

Stmt makeDo(const Location &location, Range range, Body body, int id) {
  return {{Do{std::move(range), std::move(body), id}}, location};
}

Stmt makeIf(const Location &location, ExprPtr condition, Body taken, Body otherwise) {
  return {{If{std::move(condition), {std::move(taken), std::move(otherwise)}}}, location};
}

Stmt makeLabel(int id) { return {{Label{id}}, {}}; }
Stmt makeGoto(int label) { return {{Goto{label}}, {}}; }
Stmt makeAbandon(std::optional<Refusal> refusal) { return {{Abandon{std::move(refusal)}}, {}}; }

Stmt makeAbandonIf(const Location &location, ExprPtr condition, std::optional<Refusal> refusal) {
  if (refusal) refusal->at(location);
  return makeIf(location, std::move(condition), {makeAbandon(std::move(refusal))});
}

Stmt withBody(Loop loop, Body body) {
  Stmt copy = loop.stmt();
  copy.get<Do>().body = std::move(body);
  return copy;
}

void append(Body &body, Body more) {
  body.insert(body.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

const Assign *asScalarAssign(const Stmt &stmt) {
  const auto *assign = stmt.as<Assign>();
  return assign && assign->target->op == Op::Variable ? assign : nullptr;
}

int loopIdOf(const Stmt &stmt) {
  if (const auto *loop = stmt.as<Do>()) return loop->id;
  const auto *loop = stmt.as<While>();
  return loop ? loop->id : 0;
}

} // namespace f90cuda::loops
