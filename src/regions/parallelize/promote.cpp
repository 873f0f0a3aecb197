#include "regions/parallelize/promote.h"

#include "analysis/cost.h"
#include "analysis/polynomial.h"
#include "analysis/scalar_flow.h"
#include "analysis/updates.h"
#include "regions/parallelize/unroll.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

Body carryAlong(Loop loop, const Variable *array, Symbols &symbols) {
  const Range &range = loop->range;
  std::vector<Access> accesses = accessesTo(array, accessesIn(loop->body));
  const auto firstStore = std::ranges::find(accesses, true, &Access::write);
  if (firstStore == accesses.end()) return {};
  const ExprPtr stored = firstStore->element;
  std::erase_if(accesses,
                [&](const Access &access) { return !access.write && equal(access.element, stored); });
  const Access &load = accesses.front();
  const Access &store = accesses.back();
  if (accesses.size() != 2 || load.write || !store.write || load.stmt != store.stmt || !store.isMadeOnce() ||
      equal(load.element, stored))
    return {};
  if (!Changes(loop).without(range.index).isPrecomputable(store.subscripts()) ||
      !sameElement(load.element, substitute(store.element, range.index, reference(range.index) - range.step)))
    return {};
  Body body = loop->body;
  const auto position = store.stmt - loop->body.data();
  const ExprPtr running = replaceElement(body, load.element, symbols);
  body[position].get<Assign>().target = running;
  if (updateOf(body[position]) != Combine::Sum) return {};
  body.insert(body.begin() + position + 1, makeAssign(store.stmt->location, store.element, running));
  return {makeAssign(loop.location(), running, substitute(load.element, range.index, range.first)),
          withBody(loop, std::move(body))};
}

bool picksElements(Loop loop, const Variable *array) {
  return std::ranges::any_of(accessesTo(array, accessesIn(loop->body)),
                             [&](const Access &access) { return mentions(access.element, loop.index()); });
}

/// Whether two elements surely differ.
bool areApart(const ExprPtr &one, const ExprPtr &other) {
  for (std::size_t arg = 1; arg < one->args.size(); ++arg)
    if (constantOf(simplified(one->args[arg] - other->args[arg])).value_or(0) != 0) return true;
  return false;
}

/// Whether the element may be loaded and stored although the loop, which runs, might never reach this access.
/// Where bounds are true, the launcher checks them. A test that no iteration changes may guard a placeholder.
bool surelyExists(const Access &access, const Changes &changes, const HostView &host) {
  const HostData *data = host.find(access.array());
  if (access.isMadeOnce() || !data || data->trust <= Trust::True) return true;
  const bool isFixed = std::ranges::all_of(
      access.subscripts(), [](const ExprPtr &s) { return constantOf(simplified(s)).has_value(); });
  return isFixed && !access.skippable && std::ranges::none_of(access.enclosing, [&](const Enclosing &outer) {
           bool hasInvariantTest = false;
           if (const If *choice = outer.branch())
             walk(choice->condition, [&](const ExprPtr &node) {
               hasInvariantTest |= node->type.category == Category::Logical && changes.isInvariant(node);
             });
           return hasInvariantTest;
         });
}

Body carryInPlace(Loop original, const Variable *array, const HostView &host, Symbols &symbols) {
  Stmt loop =
      withBody(original, unrolled(original->body, [&](Loop inner) { return picksElements(inner, array); }));
  Body &body = loop.get<Do>().body;
  const Changes changes(loop);
  const std::vector<Access> accesses = accessesTo(array, accessesIn(body));
  std::vector<ExprPtr> elements;
  for (const Access &access : accesses) {
    if (!changes.isPrecomputable(access.subscripts())) return {};
    const auto isThis = [&](const ExprPtr &element) { return sameElement(element, access.element); };
    if (std::ranges::any_of(elements, isThis)) continue;
    if (std::ssize(elements) == fewIterations ||
        !std::ranges::all_of(elements, [&](const ExprPtr &old) { return areApart(old, access.element); }) ||
        std::ranges::none_of(accesses, [&](const Access &use) {
          return isThis(use.element) && surelyExists(use, changes, host);
        }))
      return {};
    elements.push_back(access.element);
  }
  Body result;
  Body stores;
  for (const ExprPtr &element : elements) {
    const ExprPtr scalar = symbols.newScalar(array->name + "Element", element->type);
    rewrite(body, [&](const ExprPtr &node) {
      return node->op == Op::Index && rootOf(node) == array && sameElement(node, element) ? scalar : nullptr;
    });
    result.push_back(makeAssign(loop.location, scalar, element));
    if (Changes(body).has(scalar->variable)) stores.push_back(makeAssign(loop.location, element, scalar));
  }
  result.push_back(loop);
  // As a loop of one trip, the stores take one launch.
  const Range once{&symbols.newVariable("once", indexType), integer(1), integer(1), integer(1)};
  result.push_back(makeDo(loop.location, once, std::move(stores), symbols.newId()));
  return result;
}

} // namespace

ExprPtr replaceElement(Body &body, const ExprPtr &element, Symbols &symbols) {
  ExprPtr scalar = symbols.newScalar(rootOf(element)->name + "Element", element->type);
  rewrite(body, [&](const ExprPtr &node) { return equal(node, element) ? scalar : nullptr; });
  return scalar;
}

bool promoteAccumulators(Body &body, const std::function<bool(const Variable *)> &allowed, Symbols &symbols) {
  if (!hasLongLoop(body) || holds<Goto>(body)) return false;
  bool promoted = false;
  for (const Variable *array : variablesIn(body)) {
    const ExprPtr element = array->rank() > 0 && allowed(array) ? soleElement(array, body) : nullptr;
    if (!element) continue;
    const std::vector<Access> accesses = accessesTo(array, accessesIn(body));
    const bool accumulates = std::ranges::any_of(accesses, [](const Access &access) {
      return access.write && !access.enclosing.empty() && access.enclosing[0].loop();
    });
    if (!accumulates || std::ranges::none_of(accesses, &Access::isUnconditional)) continue;
    const Location location = accesses[0].stmt->location;
    const ExprPtr scalar = replaceElement(body, element, symbols);
    const ScalarFlow flow = scalarFlow(body);
    if (flow.exposed.contains(scalar->variable) || !flow.assigned.contains(scalar->variable))
      body.insert(body.begin(), makeAssign(location, scalar, element));
    body.push_back(makeAssign(location, element, scalar));
    promoted = true;
  }
  return promoted;
}

Body promoteCarriedElements(Loop loop, const Variable *array, const HostView &host, Symbols &symbols) {
  if (symbols.isLocalTo(array, loop->id)) return {};
  Body replacement = carryInPlace(loop, array, host, symbols);
  if (replacement.empty()) replacement = carryAlong(loop, array, symbols);
  if (replacement.empty()) return {};
  const Range &range = loop->range;
  return {makeIf(loop.location(), binary(Op::Greater, tripCount(range), integer(0)), std::move(replacement),
                 {makeAssign(loop.location(), reference(range.index), range.first)})};
}

} // namespace f90cuda::regions
