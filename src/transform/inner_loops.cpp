#include "transform/inner_loops.h"

#include "analysis/accesses.h"
#include "analysis/cost.h"
#include "analysis/polynomial.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "transform/simplify.h"

#include <algorithm>
#include <utility>

namespace f90cuda::transform {

using namespace ir;
using namespace analysis;

namespace {

// Beyond these, a trip has work or loads enough of its own, and copies of it would cost registers.
constexpr int mostOperations = 150;
constexpr std::size_t mostBatchedLoads = 6;

/// Makes the band's serial loops part of the body, where the thread runs them anyway.
void sinkSerialLoops(Kernel &kernel) {
  if (!kernel.selections.empty() || !kernel.keepEntryValue.empty() ||
      !std::ranges::all_of(kernel.band, &BandLoop::rectangular))
    return;
  for (int level = static_cast<int>(kernel.band.size()) - 1; level >= 0; --level) {
    if (kernel.band[level].parallel) continue;
    const Range range = kernel.band[level].range;
    kernel.body = {doLoop(kernel.location, range, std::move(kernel.body))};
    kernel.privates.push_back(range.index);
    kernel.band.erase(kernel.band.begin() + level);
    for (int &other : kernel.fastestFirst) other -= other > level ? 1 : 0;
  }
}

void replaceLoads(Stmt &stmt, const ExprPtr &element, const ExprPtr &value) {
  const auto replace = [&](const ExprPtr &node) { return equal(node, element) ? value : nullptr; };
  if (stmt.kind == Kind::Assign) {
    stmt.value = rewrite(stmt.value, replace);
    return;
  }
  replaceEachExpr(stmt, [&](const ExprPtr &expr) { return rewrite(expr, replace); });
  for (Body *body : {&stmt.body, &stmt.otherwise})
    for (Stmt &inner : *body) replaceLoads(inner, element, value);
}

class LoopRewriter {
public:
  LoopRewriter(Draft &draft, Kernel &kernel, Stmt loop)
      : draft_(draft), kernel_(kernel), loop_(std::move(loop)), range_(loop_.ranges[0]) {}

  Body run() {
    for (const Variable *array : variablesIn(loop_.body))
      if (array->rank() > 0) carry(array);
    Body result;
    if (!firstValues_.empty())
      result.push_back(conditional(loop_.location, isInRange(range_.first), std::move(firstValues_)));
    const std::vector<ExprPtr> elements = batchableLoads();
    if (elements.empty() || elements.size() > mostBatchedLoads)
      result.push_back(std::move(loop_));
    else
      append(result, inBatches(elements));
    return result;
  }

private:
  ExprPtr isInRange(const ExprPtr &index) const {
    return binary(constantOf(range_.step) > 0 ? Op::LessEqual : Op::GreaterEqual, index, range_.last);
  }

  ExprPtr newScalar(const std::string &name, Type type) {
    return reference(kernel_.privates.emplace_back(&draft_.newVariable(name, type)));
  }

  /// Whether each trip has another element, which the index alone picks.
  bool advances(const Access &access) const {
    const Changes changes(loop_.body);
    return std::ranges::all_of(access.subscripts(),
                               [&](const ExprPtr &s) { return changes.precomputable(s); }) &&
           std::ranges::any_of(access.subscripts(), [&](const ExprPtr &s) {
             return constantOf(slope(s, range_.index)).value_or(0) != 0;
           });
  }

  void carry(const Variable *array) {
    const std::vector<Access> accesses = accessesTo(array, accessesIn(loop_.body));
    const auto store = std::ranges::find_if(accesses, &Access::write);
    if (std::ranges::count_if(accesses, &Access::write) != 1 || !store->guards.empty() || !advances(*store))
      return;
    const ExprPtr earlier =
        replaceVariable(store->element, range_.index, reference(range_.index) - range_.step);
    const auto isEarlier = [&](const Access &access) { return sameElement(access.element, earlier); };
    const auto load = std::ranges::find_if(accesses, [&](const Access &access) {
      return isEarlier(access) && access.guards.empty() && !access.skippable;
    });
    if (load == accesses.end()) return;

    const ExprPtr previous = newScalar(array->name + "Previous", array->type);
    const ExprPtr latest = newScalar(array->name + "Latest", array->type);
    firstValues_.push_back(
        assignment(loop_.location, previous, replaceVariable(load->element, range_.index, range_.first)));
    for (const Access &access : accesses)
      if (isEarlier(access)) replaceLoads(loop_, access.element, previous);
    const auto place = loop_.body.begin() + (store->stmt - loop_.body.data());
    const Stmt compute = assignment(place->location, latest, std::exchange(place->value, latest));
    loop_.body.insert(place, compute);
    loop_.body.push_back(assignment(loop_.body.back().location, previous, latest));
  }

  /// The elements that every trip loads, and that no earlier trip stores.
  std::vector<ExprPtr> batchableLoads() const {
    const std::vector<Access> accesses = accessesIn(loop_.body);
    std::vector<ExprPtr> elements;
    if (std::ranges::none_of(accesses, &Access::write) || operationsOf(loop_.body) > mostOperations)
      return {};
    for (const Access &access : accesses) {
      const bool mayBeFresh = std::ranges::any_of(accesses, [&](const Access &store) {
        return store.write && store.array() == access.array() &&
               (&store < &access || !equal(store.element, access.element));
      });
      const bool isNear = access.array()->storage == Storage::Constant;
      const auto isIt = [&](const ExprPtr &other) { return equal(other, access.element); };
      if (!access.write && access.guards.empty() && !access.skippable && !mayBeFresh && !isNear &&
          advances(access) && std::ranges::none_of(elements, isIt))
        elements.push_back(access.element);
    }
    return elements;
  }

  Stmt withUnrolling(Stmt loop, int times) {
    loop.id = draft_.newId();
    draft_.unrolling[loop.id] = times;
    return loop;
  }

  Stmt whileInRange(const ExprPtr &index, Body body) {
    return withUnrolling({.kind = Kind::While,
                          .location = loop_.location,
                          .condition = isInRange(index),
                          .body = std::move(body)},
                         1);
  }

  Body inBatches(const std::vector<ExprPtr> &elements) {
    const Location &location = loop_.location;
    const int depth = elements.size() == 1 && operationsOf(loop_.body) < 8 ? 8 : 4;
    const ExprPtr ahead = newScalar("ahead", range_.index->type);
    const Range batch{ahead->variable, integer(0, ahead->type), integer(depth - 1, ahead->type),
                      integer(1, ahead->type)};
    const ExprPtr index = reference(range_.index);
    const ExprPtr later = index + ahead * range_.step;
    loop_.body.push_back(assignment(location, index, convert(index + range_.step, index->type)));
    Stmt remainder = whileInRange(index, loop_.body);
    Body loads;
    for (const ExprPtr &wanted : elements) {
      const Variable *array = rootOf(wanted);
      Variable &values = draft_.newArray(array->name + "Ahead", array->type, {integer(depth)});
      values.bounds = {{integer(0), integer(depth - 1)}};
      kernel_.privateArrays.push_back(&values);
      const ExprPtr value = element(reference(&values), {ahead});
      loads.push_back(assignment(location, value, replaceVariable(wanted, range_.index, later)));
      for (Stmt &stmt : loop_.body) {
        const bool stores = Changes(stmt).has(array);
        if (!stores || stmt.kind == Kind::Assign) replaceLoads(stmt, wanted, value);
        if (stores) break;
      }
    }
    const ExprPtr lastOfBatch = convert(index, indexType) + integer((depth - 1) * *constantOf(range_.step));
    return {assignment(location, index, convert(range_.first, index->type)),
            whileInRange(lastOfBatch, {withUnrolling(doLoop(location, batch, std::move(loads)), depth),
                                       withUnrolling(doLoop(location, batch, std::move(loop_.body)), depth)}),
            std::move(remainder)};
  }

  Draft &draft_;
  Kernel &kernel_;
  Stmt loop_;
  const Range range_;
  Body firstValues_;
};

bool isPlainInnerLoop(const Stmt &stmt) {
  if (stmt.kind != Kind::Do || isShort(stmt) || hasLoop(stmt.body) ||
      contains(stmt.body, [](const Stmt &inner) { return inner.label != 0; }) || hasJump(stmt.body))
    return false;
  const Range &range = stmt.ranges[0];
  const Changes changes(stmt);
  // With a longer step, the index could overflow before it passes the last value.
  return range.index->type.kind >= 4 && std::abs(constantOf(range.step).value_or(0)) == 1 &&
         changes.precomputable(range.first) && changes.precomputable(range.last);
}

void rewriteLoops(Draft &draft, Kernel &kernel, Body &body) {
  Body result;
  for (Stmt &stmt : body) {
    if (isPlainInnerLoop(stmt)) {
      append(result, LoopRewriter(draft, kernel, std::move(stmt)).run());
      continue;
    }
    rewriteLoops(draft, kernel, stmt.body);
    rewriteLoops(draft, kernel, stmt.otherwise);
    result.push_back(std::move(stmt));
  }
  body = std::move(result);
}

} // namespace

void pipelineInnerLoops(Draft &draft, Plan &plan) {
  if (constantOf(plan.parallelism) == 1) return;
  for (Kernel &kernel : plan.kernels) {
    // A scattered sum must keep its form, to be written as an atomic addition.
    if (kernel.forCpu || kernel.schedule != Schedule::Map || !kernel.streams.empty() ||
        !kernel.scattered.empty())
      continue;
    sinkSerialLoops(kernel);
    rewriteLoops(draft, kernel, kernel.body);
  }
}

} // namespace f90cuda::transform
