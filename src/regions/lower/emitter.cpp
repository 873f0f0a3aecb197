#include "regions/lower/emitter.h"

namespace f90cuda::regions {

using namespace loops;

Stmt Emitter::set(const ExprPtr &target, const ExprPtr &value) const {
  return makeAssign(location, target, convert(value, target->type));
}

Stmt Emitter::when(ExprPtr condition, Body taken, Body otherwise) const {
  return makeIf(location, std::move(condition), std::move(taken), std::move(otherwise));
}

Stmt Emitter::abandonIf(ExprPtr condition, std::optional<Refusal> refusal) const {
  return makeAbandonIf(location, std::move(condition), std::move(refusal));
}

Stmt Emitter::loop(Range range, const std::function<void(Body &)> &fill) {
  const int id = symbols_.newId();
  const auto inside = enter({id, true});
  Body body;
  fill(body);
  return makeDo(location, std::move(range), std::move(body), id);
}

Variable &Emitter::newTemporary(const std::string &name, Type type) {
  Variable &variable = symbols_.newVariable(name, type);
  std::set<int> &own = symbols_.scopesOf(&variable);
  for (const Scope &scope : scopes_) own.insert(scope.id);
  return variable;
}

ExprPtr Emitter::saved(const ExprPtr &lowered, const std::string &name, Body &out) {
  ExprPtr copy = reference(&newTemporary(name, lowered->type));
  out.push_back(set(copy, lowered));
  return copy;
}

} // namespace f90cuda::regions
