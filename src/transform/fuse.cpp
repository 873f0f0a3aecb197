#include "transform/fuse.h"

#include "analysis/cost.h"
#include "analysis/dependence.h"
#include "analysis/polynomial.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "transform/parallelize.h"
#include "transform/promote.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;
using namespace analysis;

namespace {

bool usesAny(const Stmt &stmt, const Changes &changes) {
  return std::ranges::any_of(variablesIn({stmt}), [&](const Variable *used) { return changes.has(used); });
}

bool commute(const Stmt &one, const Stmt &other) {
  return !usesAny(one, Changes(other)) && !usesAny(other, Changes(one));
}

/// A perfect nest, down to its last long loop.
struct Nest {
  explicit Nest(const Stmt &outermost) : loops(perfectNest(outermost)) {
    while (loops.size() > 1 && isShort(*loops.back())) loops.pop_back();
    for (const Stmt *loop : loops) indices.insert(loop->ranges[0].index);
  }
  const Body &body() const { return loops.back()->body; }

  std::vector<const Stmt *> loops;
  VariableSet indices;
};

/// One attempt to put the second nest's body at the end of the first's.
class Fusion {
public:
  Fusion(const Draft &draft, const Stmt &first, const Stmt &second)
      : draft_(draft), region_(draft.body), first_(first), second_(second), fused_(first) {}

  bool isPossible() { return matchLoops() && scalarsAllow() && arraysAllow(); }
  const Stmt &fused() const { return fused_; }
  const std::vector<ExprPtr> &conditions() const { return conditions_; }

private:
  bool matchLoops() {
    if (first_.loops.size() != second_.loops.size()) return false;
    const LiveTest isLive = liveOutside(draft_, *second_.loops[0]);
    bool areAlike = true;
    for (std::size_t level = 0; level < first_.loops.size(); ++level) {
      const Range &one = first_.loops[level]->ranges[0];
      const Range &other = second_.loops[level]->ranges[0];
      if (!region_.precomputable(tripCount(one)) || !region_.precomputable(tripCount(other)) ||
          !areEqual(one.step, other.step))
        return false;
      const ExprPtr excess = toExpr(expand(one.last - one.first - other.last + other.first));
      if (constantOf(excess).value_or(0) != 0) return false;
      if (!constantOf(excess)) conditions_.push_back(binary(Op::Equal, tripCount(one), tripCount(other)));
      areAlike = areAlike && one.index == other.index && areEqual(one.first, other.first);
      const ExprPtr shifted = toExpr(expand(reference(one.index) + other.first - one.first));
      newIndices_[other.index] = convert(shifted, other.index->type);
    }
    return areAlike || std::ranges::none_of(second_.indices, isLive);
  }

  /// Whether `reader` would see a scalar that `writer` sets.
  static bool readsFrom(const Nest &reader, const Nest &writer) {
    const Changes changes(*writer.loops[0]);
    return std::ranges::any_of(scalarFlow(reader.body()).exposed, [&](const Variable *variable) {
      return variable->rank() == 0 && changes.has(variable) && !reader.indices.contains(variable);
    });
  }

  bool scalarsAllow() const {
    const LiveTest isLive = liveOutside(draft_, *second_.loops[0]);
    const Changes inFirst(first_.body());
    return !readsFrom(first_, second_) && !readsFrom(second_, first_) &&
           std::ranges::none_of(Changes(second_.body()).variables(), [&](const Variable *variable) {
             return first_.indices.contains(variable) ||
                    (variable->rank() == 0 && inFirst.has(variable) && isLive(variable));
           });
  }

  /// The second body in the first's indices, with the first's spelling of the elements that they share.
  Body movedBody() {
    Body body = second_.body();
    rewrite(body, [&](const ExprPtr &node) {
      const auto found = node->op == Op::Variable ? newIndices_.find(node->variable) : newIndices_.end();
      return found == newIndices_.end() ? nullptr : found->second;
    });
    const std::vector<Access> known = accessesIn(first_.body());
    rewrite(body, [&](const ExprPtr &node) -> ExprPtr {
      if (node->op != Op::Index) return nullptr;
      const auto subscripts = std::span(node->args).subspan(1);
      const auto findBy = [&](const auto &matches) {
        return std::ranges::find_if(known, [&](const Access &access) {
          return access.array() == rootOf(node) &&
                 std::ranges::equal(access.subscripts(), subscripts, matches);
        });
      };
      auto same = findBy(areEqual);
      if (same == known.end() && region_.has(rootOf(node)))
        same = findBy(std::bind_front(&Fusion::mayBeEqual, this));
      if (same == known.end()) return nullptr;
      for (std::size_t dimension = 0; dimension < subscripts.size(); ++dimension)
        if (const Polynomial gap = expand(subscripts[dimension] - same->subscripts()[dimension]);
            !gap.empty())
          conditions_.push_back(binary(Op::Equal, toExpr(gap), integer(0)));
      return same->element;
    });
    return body;
  }

  /// Whether only a lower bound parts two subscripts, as where a DO loop from 1 meets a whole array.
  bool mayBeEqual(const ExprPtr &one, const ExprPtr &other) const {
    const ExprPtr gap = toExpr(expand(one - other));
    if (constantOf(gap)) return constantOf(gap) == 0;
    return region_.precomputable(gap) && std::ranges::any_of(draft_.facts, [&](const HostFact &fact) {
             return fact.inquiry->op == Op::LowerBound && mentions(gap, fact.variable);
           });
  }

  /// Each iteration keeps the order of its own statements, so it is enough that iterations share nothing.
  bool arraysAllow() {
    Body *innermost = &fused_.body;
    for (std::size_t level = 1; level < first_.loops.size(); ++level) innermost = &innermost->front().body;
    append(*innermost, movedBody());
    const Changes changes(fused_);
    const std::vector<Access> accesses = accessesIn(fused_);
    std::vector<const Stmt *> loops = perfectNest(fused_);
    loops.resize(first_.loops.size());
    for (const Variable *array : variablesIn(*innermost)) {
      if (array->rank() == 0 || !changes.has(array) || draft_.freshIn.contains(array)) continue;
      for (const Stmt *loop : loops) {
        const Independence test = independence(*loop, accessesTo(array, accesses), changes, region_);
        if (!test.holds || test.doubtful) return false;
        conditions_.insert(conditions_.end(), test.conditions.begin(), test.conditions.end());
      }
    }
    return true;
  }

  const Draft &draft_;
  Changes region_;
  Nest first_;
  Nest second_;
  Stmt fused_;
  std::map<const Variable *, ExprPtr> newIndices_;
  std::vector<ExprPtr> conditions_;
};

/// Fuses the draft's first two nests.
bool fuseNext(Draft &draft, bool &isConditional) {
  Body &body = draft.body;
  const auto first = std::ranges::find_if_not(body, isShort);
  const auto second = std::find_if_not(first + 1, body.end(), isShort);
  if (first->kind != Kind::Do || second->kind != Kind::Do) return false;
  Body before(body.begin(), first);
  Body after;
  for (auto between = first + 1; between != second; ++between) {
    const auto passes = [&](const Stmt &other) { return commute(*between, other); };
    const bool rises = passes(*first) && std::ranges::all_of(after, passes);
    if (!rises && !passes(*second)) return false;
    (rises ? before : after).push_back(*between);
  }
  Fusion fusion(draft, *first, *second);
  if (!fusion.isPossible()) return false;
  for (const ExprPtr &condition : fusion.conditions()) draft.require(condition);
  isConditional |= !fusion.conditions().empty();
  const std::vector<const Stmt *> kept = Nest(*first).loops;
  const std::vector<const Stmt *> dropped = Nest(*second).loops;
  for (const Stmt *loop : kept) draft.directives.erase(loop->id); // It says nothing of the second body.
  for (auto &[variable, loops] : draft.freshIn)
    for (std::size_t level = 0; level < kept.size(); ++level)
      if (loops.contains(dropped[level]->id)) loops.insert(kept[level]->id);
  before.push_back(fusion.fused());
  append(before, std::move(after));
  append(before, {second + 1, body.end()});
  body = std::move(before);
  return true;
}

void dropDeadArrays(Draft &draft, Stmt &loop, bool isConditional) {
  const LiveTest isLive = liveOutside(draft, loop);
  Body &body = const_cast<Body &>(Nest(loop).body());
  for (const Variable *array : variablesIn(body)) {
    if (array->rank() == 0 || !draft.hostData(array) || isLive(array)) continue;
    // An execution that fails the conditions may read what an earlier one stored.
    if (isConditional && draft.isLiveAfter(array)) continue;
    const ExprPtr element = soleElement(array, body);
    const std::vector<Access> own = accessesTo(array, accessesIn(body));
    if (element && own[0].write && own[0].guards.empty() && !own[0].skippable)
      replaceElement(draft, body, element);
  }
}

} // namespace

bool fuse(Draft &draft) {
  const auto hasJump = [](const Stmt &stmt) { return stmt.kind == Kind::Goto || stmt.label != 0; };
  if (hasAbandon(draft.body) || !hasLongLoop(draft.body) || std::ranges::any_of(draft.body, hasJump) ||
      std::ranges::any_of(draft.body, [](const Stmt &stmt) { return jumpsOut({stmt}); }))
    return false;
  bool isConditional = false;
  while (std::ssize(draft.body) - std::ranges::count_if(draft.body, isShort) > 1)
    if (!fuseNext(draft, isConditional)) return false;
  Stmt &loop = *std::ranges::find_if_not(draft.body, isShort);
  if (loop.kind != Kind::Do) return false;
  dropDeadArrays(draft, loop, isConditional);
  return true;
}

} // namespace f90cuda::transform
