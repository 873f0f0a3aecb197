#include "regions/parallelize/borrowed_element.h"

#include "analysis/accesses.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

Body privatizeElement(Loop loop, const Variable *array, Region &region) {
  const std::vector<Access> accesses = accessesTo(array, accessesIn(loop->body));
  if (accesses.size() < 2 || !accesses[0].write || std::ranges::count_if(accesses, &Access::write) != 1 ||
      accesses[0].skippable || jumpsBack(loop->body) || !region.host.has(array))
    return {};
  const Access &store = accesses[0];
  const Changes changes(loop);
  ExprPtr isStored = logical(true);
  for (const Enclosing &outer : store.enclosing) {
    if (!outer.branch()) return {};
    const ExprPtr &test = outer.branch()->condition;
    isStored = binary(Op::And, isStored, outer.taken ? test : logicalNot(test));
  }
  if (!changes.isPrecomputable(isStored) || !changes.isPrecomputable(store.subscripts())) return {};

  const ExprPtr own = region.symbols.newScalar(array->name + "Element", array->type);
  const ExprRewriter toOwn = [&](const ExprPtr &node) -> ExprPtr {
    if (node->op != Op::Index || rootOf(node) != array) return nullptr;
    std::vector<ExprPtr> subscripts;
    ExprPtr isSame = isStored;
    for (const ExprPtr &subscript : subscriptsOf(node)) {
      const ExprPtr &stored = store.subscripts()[subscripts.size()];
      subscripts.push_back(rewrite(subscript, toOwn));
      isSame = binary(Op::And, isSame, binary(Op::Equal, subscripts.back(), stored));
    }
    return select(isSame, own, element(reference(array), subscripts));
  };
  Body body = loop->body;
  modify(body, [&](Stmt &stmt) {
    if (assignedBy(stmt) == array) stmt.get<Assign>().target = own;
  });
  rewrite(body, toOwn);
  // Every iteration then sets it, so it is private.
  body.insert(body.begin(), makeAssign(loop.location(), own, number(0, array->type)));
  const ExprPtr anyRan = binary(Op::Greater, tripCount(loop->range), integer(0));
  return {withBody(loop, std::move(body)), makeIf(loop.location(), binary(Op::And, anyRan, isStored),
                                                  {makeAssign(store.stmt->location, store.element, own)})};
}

} // namespace f90cuda::regions
