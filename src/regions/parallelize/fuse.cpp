#include "regions/parallelize/fuse.h"

#include "analysis/cost.h"
#include "analysis/dependence.h"
#include "analysis/live_out.h"
#include "analysis/polynomial.h"
#include "analysis/scalar_flow.h"
#include "regions/parallelize/promote.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

Refusal notFusible(std::string why, const Location &place) {
  return {RefusalCode::NotFusible, std::move(why), place};
}

bool usesAny(const Stmt &stmt, const Changes &changes) {
  return std::ranges::any_of(variablesIn(stmt), [&](const Variable *used) { return changes.has(used); });
}

bool commute(const Stmt &one, const Stmt &other) {
  return !usesAny(one, Changes(other)) && !usesAny(other, Changes(one));
}

/// A perfect nest, down to its last long loop.
struct Nest {
  explicit Nest(const Stmt &outermost) : loops(perfectNest(Loop(outermost))) {
    while (loops.size() > 1 && isShort(loops.back().stmt())) loops.pop_back();
    for (const Loop loop : loops) indices.insert(loop.index());
  }
  const Body &body() const { return loops.back()->body; }

  std::vector<Loop> loops;
  VariableSet indices;
};

/// One attempt to put the second nest's body at the end of the first's.
class Fusion {
public:
  Fusion(const Region &region, const Stmt &first, const Stmt &second)
      : region_(region), changes_(region.body), isLive_(liveOutside(region, second)), first_(first),
        second_(second), fused_(first) {}

  /// Throws a Refusal.
  void check() {
    const Location &place = second_.loops[0].location();
    if (!matchLoops()) throw notFusible("the loops' bounds differ", place);
    if (!scalarsAllow()) throw notFusible("a scalar passes from one loop to the other", place);
    if (!arraysAllow()) throw notFusible("an iteration may use an element that another stores", place);
  }
  const Stmt &fused() const { return fused_; }
  const std::vector<ExprPtr> &conditions() const { return conditions_; }

private:
  bool matchLoops() {
    if (first_.loops.size() != second_.loops.size()) return false;

    bool areAlike = true;
    for (std::size_t level = 0; level < first_.loops.size(); ++level) {
      const Range &one = first_.loops[level]->range;
      const Range &other = second_.loops[level]->range;
      if (!changes_.isPrecomputable(tripCount(one)) || !changes_.isPrecomputable(tripCount(other)) ||
          !areEqual(one.step, other.step))
        return false;
      const ExprPtr excess = simplified(one.last - one.first - other.last + other.first);
      if (constantOf(excess).value_or(0) != 0) return false;
      if (!constantOf(excess)) conditions_.push_back(binary(Op::Equal, tripCount(one), tripCount(other)));
      areAlike = areAlike && one.index == other.index && areEqual(one.first, other.first);
      const ExprPtr shifted = simplified(reference(one.index) + other.first - one.first);
      newIndices_[other.index] = convert(shifted, other.index->type);
    }
    return areAlike || std::ranges::none_of(second_.indices, isLive_);
  }

  /// Whether `reader` would see a scalar that `writer` sets.
  static bool readsFrom(const Nest &reader, const Nest &writer) {
    const Changes changes(writer.loops[0]);
    return std::ranges::any_of(scalarFlow(reader.body()).exposed, [&](const Variable *variable) {
      return variable->rank() == 0 && changes.has(variable) && !reader.indices.contains(variable);
    });
  }

  bool scalarsAllow() const {

    const Changes inFirst(first_.body());
    return !readsFrom(first_, second_) && !readsFrom(second_, first_) &&
           std::ranges::none_of(Changes(second_.body()).variables(), [&](const Variable *variable) {
             return first_.indices.contains(variable) ||
                    (variable->rank() == 0 && inFirst.has(variable) && isLive_(variable));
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
      if (same == known.end() && changes_.has(rootOf(node)))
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
    const ExprPtr gap = simplified(one - other);
    if (constantOf(gap)) return constantOf(gap) == 0;
    return changes_.isPrecomputable(gap) &&
           std::ranges::any_of(region_.host.inquiries, [&](const HostInquiry &asked) {
             return asked.inquiry->op == Op::LowerBound && mentions(gap, asked.variable);
           });
  }

  /// Each iteration keeps the order of its own statements, so it is enough that iterations share nothing.
  bool arraysAllow() {
    const std::size_t depth = first_.loops.size();
    Body &innermost = bodyAtDepth(fused_, depth);
    append(innermost, movedBody());
    const Changes changes(fused_);
    const std::vector<Access> accesses = accessesIn(fused_);
    const std::vector<Loop> loops = perfectNest(Loop(fused_));
    for (const Variable *array : variablesIn(innermost)) {
      if (array->rank() == 0 || !changes.has(array) || region_.symbols.hasScopes(array)) continue;
      for (const Loop loop : std::span(loops).first(depth)) {
        const Independence test = independence(loop, accessesTo(array, accesses), changes, changes_);
        if (!test.holds || test.mayFail) return false;
        conditions_.insert(conditions_.end(), test.conditions.begin(), test.conditions.end());
      }
    }
    return true;
  }

  const Region &region_;
  Changes changes_;
  LiveTest isLive_;
  Nest first_;
  Nest second_;
  Stmt fused_;
  std::map<const Variable *, ExprPtr> newIndices_;
  std::vector<ExprPtr> conditions_;
};

Body::iterator nestAt(std::ptrdiff_t number, Body &body) {
  return std::ranges::find_if(body, [&](const Stmt &stmt) { return !isShort(stmt) && number-- == 0; });
}

/// Whether the second nest reads a scalar that the first reduces, or one that is worked out from such.
bool awaitsReduction(Body::iterator first, Body::iterator second) {
  const Changes inFirst(*first);
  VariableSet results;
  for (const Variable *scalar : scalarFlow(Nest(*first).body()).exposed)
    if (isScalar(scalar) && inFirst.has(scalar) && !Nest(*first).indices.contains(scalar))
      results.insert(scalar);
  for (const Stmt &between : Statements(first + 1, second))
    if (usesAny(between, Changes(results))) results.merge(VariableSet(Changes(between).variables()));
  return usesAny(*second, Changes(results));
}

/// Fuses a nest with the next. Returns whether that needed a test at run time.
bool fusePair(Body::iterator first, Body::iterator second, Region &region) {
  Body &body = region.body;
  Body before(body.begin(), first);
  Body after;
  for (const Stmt &between : Statements(first + 1, second)) {
    const auto passes = [&](const Stmt &other) { return commute(between, other); };
    const bool rises = passes(*first) && std::ranges::all_of(after, passes);
    if (!rises && !passes(*second))
      throw notFusible("a statement must stay between the loops", between.location);
    (rises ? before : after).push_back(between);
  }
  Fusion fusion(region, *first, *second);
  fusion.check();
  region.preconditions.require(fusion.conditions());
  Stmt *level = &before.emplace_back(fusion.fused());
  for (const Loop dropped : Nest(*second).loops) {
    Do &kept = level->get<Do>();
    kept.mark = Mark::None; // It says nothing of the second body.
    region.symbols.mergeScope(dropped->id, kept.id);
    level = kept.body.data();
  }
  append(before, std::move(after));
  append(before, {second + 1, body.end()});
  body = std::move(before);
  return !fusion.conditions().empty();
}

void dropDeadArrays(Stmt &loop, bool isConditional, Region &region) {
  const LiveTest isLive = liveOutside(region, loop);
  Body &body = bodyAtDepth(loop, Nest(loop).loops.size());
  for (const Variable *array : variablesIn(body)) {
    if (isScalar(array) || !region.host.has(array) || isLive(array)) continue;
    // An execution that fails the conditions may read what an earlier one stored.
    if (isConditional && region.host.isLiveAfter(array)) continue;
    const ExprPtr element = soleElement(array, body);
    const std::vector<Access> own = accessesTo(array, accessesIn(body));
    if (element && own[0].write && own[0].isMadeOnce()) replaceElement(body, element, region.symbols);
  }
}

} // namespace

void fuse(Region &region) {
  Body &body = region.body;
  for (const Stmt &stmt : body)
    if (stmt.is<Label>() || hasAbandon(stmt) || jumpsOut(stmt) || (!isShort(stmt) && !stmt.is<Do>()))
      throw notFusible("they are not plain loops, one after the other", stmt.location);
  if (!hasLongLoop(body)) throw notFusible("no loop is left of them", region.location);
  bool isConditional = false;
  for (std::ptrdiff_t finished = 0; nestAt(finished + 1, body) != body.end();) {
    const auto first = nestAt(finished, body), second = nestAt(finished + 1, body);
    if (awaitsReduction(first, second))
      ++finished;
    else
      isConditional |= fusePair(first, second, region);
  }
  for (Stmt &nest : body)
    if (!isShort(nest)) dropDeadArrays(nest, isConditional, region);
}

} // namespace f90cuda::regions
