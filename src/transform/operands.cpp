#include "transform/operands.h"

#include "analysis/accesses.h"
#include "analysis/cost.h"
#include "analysis/polynomial.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>
#include <utility>

namespace f90cuda::transform {

using namespace ir;
using namespace analysis;

namespace {

/// The runtime's Interval::infinity, as the upper bound of an assumed-size array.
constexpr std::int64_t noUpperBound = std::int64_t{1} << 60;

/// `designator` with one subscript of `array` increased by one.
ExprPtr stepped(const ExprPtr &designator, const ExprPtr &array, int dimension) {
  std::vector<ExprPtr> args = designator->args;
  if (designator->op == Op::Index && equal(args[0], array))
    args[dimension + 1] = args[dimension + 1] + integer(1);
  else
    args[0] = stepped(args[0], array, dimension);
  return withArgs(*designator, std::move(args));
}

bool isLocalScalar(const Expr &designator) {
  if (designator.op != Op::Variable) return false;
  const Variable &scalar = *designator.variable;
  const bool isOwn = scalar.storage == Storage::Local || scalar.storage == Storage::Result ||
                     scalar.storage == Storage::Index || scalar.storage == Storage::Temporary || scalar.value;
  return isOwn && !scalar.target && !scalar.equivalenced && !scalar.isIndirect() && !scalar.optional;
}

Operand operandFor(const HostData &data, bool written) {
  Operand operand{data.parts.empty() ? data.designator : data.parts.back(),
                  {inquiry(Op::Address, data.designator)}};
  std::vector<ExprPtr> neighbours;
  std::size_t overall = 0;
  for (const ExprPtr &part : data.parts)
    for (int dimension = 0; dimension < part->variable->rank(); ++dimension) {
      const Bounds &bounds = data.variable->bounds[overall++];
      // With a constant lower bound, the extent is true even for an empty array, whose UBOUND is 0.
      operand.words.push_back(constantOf(bounds.lower) ? bounds.lower
                                                       : inquiry(Op::LowerBound, part, dimension));
      if (!bounds.upper || constantOf(bounds.upper))
        operand.words.push_back(bounds.upper ? bounds.upper : integer(noUpperBound));
      else if (constantOf(bounds.lower).value_or(1) != 1)
        operand.words.push_back(inquiry(Op::Extent, part, dimension) + (bounds.lower - integer(1)));
      else
        operand.words.push_back(inquiry(Op::UpperBound, part, dimension));
      if (!data.contiguous)
        neighbours.push_back(inquiry(Op::Address, stepped(data.designator, part, dimension)));
    }
  operand.words.insert(operand.words.end(), neighbours.begin(), neighbours.end());
  operand.isCopied = isLocalScalar(*data.designator);
  operand.isWritten = written;
  operand.mayMove = written && (data.isAllocatable() || operand.isCopied);
  return operand;
}

/// Everything that the launcher or a kernel evaluates.
VariableList variablesUsed(const Draft &draft, const Plan &plan) {
  Body all = draft.peeks;
  for (const Body *body : {&draft.body, &plan.cpu, &plan.device}) append(all, *body);
  Stmt others{.kind = Kind::Continue, .reads = draft.requirements};
  others.reads.push_back(plan.parallelism);
  for (const Kernel &kernel : plan.kernels) append(all, kernel.body);
  for (const Variable *variable : variablesIn(all))
    if (variable->storage == Storage::Temporary)
      for (const Bounds &bounds : variable->bounds)
        others.reads.insert(others.reads.end(), {bounds.lower, bounds.upper});
  all.push_back(others);
  return variablesIn(all);
}

FactSource sourceOf(const HostFact &fact, const std::vector<Argument> &arguments) {
  for (const Argument &argument : arguments) {
    int skipped = 0;
    for (const ExprPtr &part : argument.data->parts) {
      const int dimension = skipped + fact.inquiry->dimension;
      const bool isKnown = fact.inquiry->op != Op::Extent || dimension >= argument.data->variable->rank() ||
                           argument.data->variable->bounds[dimension].upper;
      if (equal(part, fact.object) && isKnown) return {&fact, argument.data->variable, dimension};
      skipped += part->variable->rank();
    }
  }
  return {&fact};
}

/// Whether one statement makes all the accesses to both arrays, at one element that no other iteration has.
bool areTwins(const Variable *stored, const Variable *read, const std::vector<Access> &accesses,
              const Changes &changes) {
  const std::vector<Access> stores = accessesTo(stored, accesses);
  const std::vector<Access> reads = accessesTo(read, accesses);
  if (stored->type != read->type || stores.empty() || reads.empty()) return false;
  const Access &store = stores.back();
  const auto isAlike = [&](const Access &access) {
    return access.stmt == store.stmt &&
           std::ranges::equal(access.subscripts(), store.subscripts(),
                              [](const ExprPtr &a, const ExprPtr &b) { return equal(a, b); });
  };
  const auto hasOwnDimension = [&](const Guard &guard) {
    if (guard.stmt->kind != Kind::Do) return guard.stmt->kind == Kind::If;
    const Variable *index = guard.stmt->ranges[0].index;
    return std::ranges::any_of(store.subscripts(), [&](const ExprPtr &subscript) {
      return changes.precomputable(toExpr(expand(subscript - reference(index))));
    });
  };
  return std::ranges::all_of(stores, isAlike) && std::ranges::all_of(reads, isAlike) &&
         std::ranges::all_of(store.guards, hasOwnDimension);
}

void findTwins(const Draft &draft, Interface &interface) {
  const std::vector<Access> accesses = accessesIn(draft.body);
  const Changes changes(draft.body);
  const auto isAnothersName = [](const Argument &argument) {
    const Variable &root = *rootOf(argument.data->designator);
    return root.storage == Storage::Dummy || root.pointer;
  };
  if (jumpsBack(draft.body)) return;
  for (Argument &stored : interface.arguments)
    for (const Argument &read : interface.arguments) {
      if (!stored.written || read.written || stored.data->parts.size() != 1 || read.data->parts.size() != 1 ||
          !isAnothersName(stored) || !isAnothersName(read) ||
          !areTwins(stored.data->variable, read.data->variable, accesses, changes))
        continue;
      if (stored.family == 0) stored.family = static_cast<int>(&stored - interface.arguments.data()) + 1;
      interface.twins.emplace_back(stored.data->variable, read.data->variable);
    }
}

/// Whether evaluating it can neither fault nor trap, whatever is absent or unallocated.
bool isAlwaysThere(const ExprPtr &designator, bool isInquiry) {
  if (designator->op == Op::Index) return false;
  if (designator->variable->optional || (!isInquiry && designator->variable->isIndirect())) return false;
  return designator->op == Op::Variable || isAlwaysThere(designator->args[0], false);
}

/// If the loop's bounds are not known beforehand: the length of an array that its index subscripts. Or null.
ExprPtr raggedArrayLength(const Draft &draft, const Stmt &loop, const Changes &region) {
  if (loop.kind != Kind::Do || region.precomputable(loop.ranges[0].first)) return nullptr;
  for (const Access &access : accessesIn(loop.body)) {
    const HostData *data = draft.hostData(access.array());
    if (data && data->trust != Trust::AssumedSize && access.array()->rank() == 1 &&
        constantOf(slope(access.subscripts()[0], loop.ranges[0].index)) == 1)
      return access.array()->bounds[0].upper - access.array()->bounds[0].lower;
  }
  return nullptr;
}

} // namespace

Interface makeInterface(const Draft &draft, const Plan &plan) {
  const VariableList used = variablesUsed(draft, plan);
  const Changes changes(draft.body);
  const VariableSet exposed = scalarFlow(draft.body).exposed;
  Interface interface;
  int words = 0;
  const auto pass = [&](Operand operand) {
    const int first = std::exchange(words, words + static_cast<int>(operand.words.size()));
    interface.operands.push_back(std::move(operand));
    return first;
  };
  for (const Variable *variable : used) {
    const HostData *data = draft.hostData(variable);
    const bool written = changes.has(variable) && (variable->rank() > 0 || draft.isLiveAfter(variable));
    if (data && (written || !changes.has(variable) || exposed.contains(variable))) {
      const int first = data->byAddress ? 0 : pass(operandFor(*data, written));
      interface.arguments.push_back(
          {data, first, written, !data->byAddress && interface.operands.back().mayMove});
    } else if (variable->rank() == 0 && (data || variable->storage == Storage::Temporary)) {
      interface.locals.push_back(variable);
    }
  }
  for (Argument &argument : interface.arguments) {
    if (argument.data->parts.empty() || argument.data->contiguous) continue;
    const auto first = std::ranges::find_if(interface.arguments, [&](const Argument &other) {
      return !other.data->parts.empty() && equal(other.data->parts.back(), argument.data->parts.back());
    });
    argument.family = static_cast<int>(first - interface.arguments.begin()) + 1;
  }
  findTwins(draft, interface);
  for (const HostFact &fact : draft.facts) {
    if (std::ranges::count(used, fact.variable) == 0) continue;
    FactSource &source = interface.facts.emplace_back(sourceOf(fact, interface.arguments));
    if (!source.array) source.word = pass({fact.object, {fact.inquiry}});
  }
  return interface;
}

HostEstimate hostEstimate(const Draft &draft) {
  // The original code evaluates the bounds of the first loop in any case.
  const auto first = std::ranges::find_if(draft.body, [](const Stmt &stmt) { return !isShort(stmt); });
  const ExprPtr surely =
      first != draft.body.end() && first->kind == Kind::Do ? tripCount(first->ranges[0]) : nullptr;
  const Changes changes(draft.body);
  const auto inHostTerms = [&](const Variable *variable) -> ExprPtr {
    if (const HostData *data = draft.hostData(variable))
      return !data->byAddress && (mentions(surely, variable) || isAlwaysThere(data->designator, false))
                 ? data->designator
                 : nullptr;
    const auto fact = std::ranges::find(draft.facts, variable, &HostFact::variable);
    if (fact == draft.facts.end() || fact->inquiry->op == Op::Constant || rootOf(fact->object)->optional)
      return nullptr;
    return mentions(surely, variable) || isAlwaysThere(fact->object, true) ? fact->inquiry : nullptr;
  };
  const auto isUsable = [&](const ExprPtr &expr) {
    return !contains(expr, [&](const Expr &node) {
      if (node.op == Op::Variable) return !inHostTerms(node.variable);
      if (node.op == Op::Divide) return constantOf(node.args[1]).value_or(0) == 0;
      return !node.type.isInteger() || (node.op == Op::Intrinsic && node.name != "max" && node.name != "min");
    });
  };
  bool isComplete = true;
  bool isGuessed = contains(draft.body, [](const Stmt &stmt) { return stmt.kind == Kind::While; });
  ExprPtr work = estimateWork(draft.body, [&](const ExprPtr &span) {
    if (!changes.precomputable(span)) {
      isGuessed = true;
      return false;
    }
    const bool usable = isUsable(span);
    isComplete = isComplete && usable;
    return usable;
  });
  // A few ragged rows may be as long as the array that they walk along.
  walk(draft.body, [&](const Stmt &loop) {
    if (const ExprPtr entries = raggedArrayLength(draft, loop, changes); entries && isUsable(entries))
      work = maximum(work, entries * integer(operationsOf(loop.body)));
  });
  // Where the host cannot tell, the launcher must be asked.
  if (!isComplete || (surely && !changes.precomputable(surely))) return {integer(noUpperBound), true};
  return {rewrite(work,
                  [&](const ExprPtr &node) {
                    return node->op == Op::Variable ? inHostTerms(node->variable) : nullptr;
                  }),
          isGuessed};
}

} // namespace f90cuda::transform
