#include "regions/schedule/loads.h"

#include "analysis/cost.h"
#include "analysis/polynomial.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// Elements in scalars of their own.
struct Loads {
  Body statements;

  ExprPtr scalarOf(const ExprPtr &element) const {
    for (const Stmt &load : statements)
      if (equal(load.get<Assign>().value, element)) return load.get<Assign>().target;
    return nullptr;
  }

  ExprPtr add(const Access &access, Kernel &kernel, Symbols &symbols) {
    if (ExprPtr known = scalarOf(access.element)) return known;
    ExprPtr scalar = symbols.newScalar(access.array()->name + "Before", access.array()->type);
    kernel.privates.push_back(scalar->variable);
    statements.push_back(makeAssign(access.stmt->location, scalar, access.element));
    return scalar;
  }
};

/// If the test fails on at most one trip of `loop`: whether it holds on any.
ExprPtr holdsOnSomeTrip(const Enclosing &outer, Loop loop) {
  if (!outer.branch()) return nullptr;
  ExprPtr test = outer.branch()->condition;
  bool taken = outer.taken;
  for (; test->op == Op::Not || test->op == Op::Parentheses; test = test->args[0])
    taken ^= test->op == Op::Not;
  if (test->op != (taken ? Op::NotEqual : Op::Equal) || !test->args[0]->type.isInteger()) return nullptr;
  const Range &range = loop->range;
  const ExprPtr gap = test->args[0] - test->args[1];
  const ExprPtr firstGap = substitute(gap, range.index, range.first);
  if (constantOf(slope(gap, range.index)).value_or(0) == 0 || !Changes(loop).isPrecomputable(firstGap))
    return nullptr;
  return binary(Op::Greater, tripCount(range),
                select(binary(Op::Equal, firstGap, integer(0)), integer(1), integer(0)));
}

/// Whether it runs a few times upwards, as over the components of a vector.
bool isOverComponents(const Stmt &stmt) {
  if (!stmt.is<Do>()) return false;
  const Range &range = stmt.get<Do>().range;
  const auto trips = constantOf(tripCount(range)).value_or(0);
  return constantOf(range.first) && constantOf(range.step) == 1 && trips > 0 && trips <= mostComponents;
}

/// Returns the statements that must precede `loop`.
Body hoist(const Access &access, Stmt &loop, Kernel &kernel, Symbols &symbols) {
  const auto &around = access.enclosing;
  if (around.size() < 2 || around.size() > 3 || (around.size() == 3 && !isOverComponents(*around[2].stmt)))
    return {};
  const Range *components = around.size() == 3 ? &around[2].loop()->range : nullptr;
  const Changes varying = Changes(loop).without(components ? components->index : nullptr);
  const ExprPtr isReached = holdsOnSomeTrip(around[1], Loop(loop));
  if (!isReached || !varying.isPrecomputable(access.subscripts())) return {};

  Variable &copy = symbols.newVariable(access.array()->name + "Own", access.array()->type);
  ExprPtr kept = reference(&copy);
  Stmt load = makeAssign(loop.location, kept, access.element);
  if (components) {
    copy.shape = Shape::Explicit;
    copy.bounds = {{components->first, components->last}};
    Range range = *components;
    range.index = kernel.privates.emplace_back(&symbols.newVariable("component", range.index->type));
    kept = element(reference(&copy), {reference(components->index)});
    load = makeDo(loop.location, range,
                  {makeAssign(loop.location, element(reference(&copy), {reference(range.index)}),
                              substitute(access.element, components->index, reference(range.index)))});
  }
  (components ? kernel.privateArrays : kernel.privates).push_back(&copy);
  modify(loop.get<Do>().body, [&](Stmt &stmt) {
    if (&stmt != access.stmt) return;
    replaceEachExpr(stmt, [&](const ExprPtr &expr) {
      return rewrite(expr, [&](const ExprPtr &node) { return node == access.element ? kept : nullptr; });
    });
  });
  return {makeIf(loop.location, isReached, {std::move(load)})};
}

void hoistFromShortLoops(Body &body, Kernel &kernel, const HostView &host, Symbols &symbols) {
  Body result;
  for (Stmt &stmt : body) {
    for (Body &inner : bodiesOf(stmt)) hoistFromShortLoops(inner, kernel, host, symbols);
    if (isOverComponents(stmt)) {
      Body &trip = stmt.get<Do>().body;
      const Changes changes(stmt);
      Loads loads;
      for (const Access &access : accessesIn(trip))
        if (access.isMadeOnce() && host.has(access.array()) && changes.isInvariant(access.element))
          loads.add(access, kernel, symbols);
      rewrite(trip, [&](const ExprPtr &node) { return loads.scalarOf(node); });
      append(result, std::move(loads.statements));
    }
    result.push_back(std::move(stmt));
  }
  body = std::move(result);
}

/// On a GPU, division and square roots have branches too.
bool hasBranch(const Stmt &stmt) {
  return stmt.is<If>() || containsExpr(stmt, [](const Expr &node) {
           return node.type.isFloating() && (node.op == Op::Divide || calls(node, Intrinsic::Sqrt));
         });
}

/// Whether it can be evaluated anywhere, with no fault.
bool isHarmless(const ExprPtr &subscript, const Changes &changes) {
  return changes.isPrecomputable(subscript) && !contains(subscript, [](const Expr &node) {
           return node.op == Op::Divide || infoOf(node).isRemainder;
         });
}

} // namespace

void loadOutsideLoops(Kernel &kernel, const HostView &host, Symbols &symbols) {
  const Changes changes(kernel.body);
  Body body;
  for (Stmt &stmt : kernel.body) {
    if (stmt.is<Do>() && !isShort(stmt))
      for (const Access &access : accessesIn(stmt))
        if (!access.skippable && !changes.has(access.array()) && host.has(access.array()))
          append(body, hoist(access, stmt, kernel, symbols));
    body.push_back(std::move(stmt));
  }
  kernel.body = std::move(body);
}

void loadOutsideShortLoops(Kernel &kernel, const HostView &host, Symbols &symbols) {
  hoistFromShortLoops(kernel.body, kernel, host, symbols);
}

void loadEarly(Kernel &kernel, Symbols &symbols) {
  const Changes changes(kernel.body);
  VariableSet stored;
  Loads loads;
  for (Stmt &stmt : kernel.body) {
    if (auto *assign = stmt.as<Assign>(); assign && !stored.empty())
      for (const Access &access : accessesIn(stmt)) {
        const Variable *array = access.array();
        const bool isShared = !has(kernel.privateArrays, array) && !has(kernel.scattered, array);
        if (access.write || access.skippable || !isShared || !changes.has(array) || stored.contains(array) ||
            !changes.isPrecomputable(access.subscripts()))
          continue;
        const ExprPtr scalar = loads.add(access, kernel, symbols);
        assign->value = rewrite(assign->value, [&](const ExprPtr &node) {
          return equal(node, access.element) ? scalar : nullptr;
        });
      }
    const Changes own(stmt);
    std::ranges::copy_if(own.variables(), std::inserter(stored, stored.end()), isArray);
  }
  kernel.body.insert(kernel.body.begin(), loads.statements.begin(), loads.statements.end());
}

void choosePrefetches(Kernel &kernel) {
  if (hasLoop(kernel.body) || !kernel.isAllParallel()) return;
  const Changes changes(kernel.body);
  std::map<const Variable *, ExprPtr> guesses;
  walk(kernel.body, [&](const Stmt &stmt) {
    if (const Assign *assign = asScalarAssign(stmt); assign && isHarmless(assign->value, changes))
      guesses.emplace(assign->target->variable, assign->value);
  });
  const auto firstBranch = std::ranges::find_if(kernel.body, hasBranch);
  VariableSet seen(kernel.privateArrays.begin(), kernel.privateArrays.end());
  for (const Access &access : accessesIn(kernel.body)) {
    if (!access.isMadeOnce() || !seen.insert(access.array()).second || access.write ||
        access.stmt - kernel.body.data() <= firstBranch - kernel.body.begin())
      continue;
    const ExprPtr guess = rewrite(access.element, [&](const ExprPtr &node) {
      return node->op == Op::Variable && guesses.contains(node->variable) ? guesses[node->variable] : nullptr;
    });
    // An array that lacks one of the indices is small, and in the cache already.
    if (access.array()->storage != Storage::Constant &&
        std::ranges::all_of(subscriptsOf(guess), [&](const ExprPtr &s) { return isHarmless(s, changes); }) &&
        std::ranges::all_of(kernel.band,
                            [&](const BandLoop &loop) { return mentions(guess, loop.range.index); }))
      kernel.schedule.get<DeviceMap>().prefetches.push_back(guess);
  }
}

} // namespace f90cuda::regions
