#include "transform/parallelize.h"

#include "analysis/cost.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "transform/carried.h"
#include "transform/checkpoint.h"
#include "transform/error_tests.h"
#include "transform/promote.h"
#include "transform/reordering.h"
#include "transform/row_ranges.h"
#include "transform/scans.h"
#include "transform/simplify.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;
using namespace analysis;

namespace {

void collectUses(const Body &body, const Stmt &skipped, VariableSet &used) {
  for (const Stmt &stmt : body) {
    if (&stmt == &skipped) continue;
    if (stmt.kind == Kind::If) {
      walk(stmt.condition, [&](const ExprPtr &node) { used.insert(node->variable); });
      collectUses(stmt.body, skipped, used);
      collectUses(stmt.otherwise, skipped, used);
      continue;
    }
    const Body alone{stmt};
    const VariableSet exposed = scalarFlow(alone).exposed;
    for (const Variable *variable : variablesIn(alone))
      if (variable->rank() > 0 || exposed.contains(variable) || stmt.kind == Kind::Block)
        used.insert(variable);
  }
}

Body &innermostBody(Stmt &loop, std::size_t depth) {
  return depth == 1 ? loop.body : innermostBody(loop.body[0], depth - 1);
}

/// Gives each iteration its own copy of a host array. If the host needs the final values, the last iteration
/// stores them in the array as well.
void privatize(Draft &draft, Stmt &loop, const Verdict &verdict, const Variable *array) {
  Variable &copy = draft.newVariable(array->name, array->type);
  copy.shape = Shape::Explicit;
  copy.bounds = privateBounds(draft, *array, loop);
  ExprPtr isLast = logical(true);
  for (const Stmt *level : verdict.band) {
    const Range &range = level->ranges[0];
    draft.freshIn[&copy].insert(level->id);
    const ExprPtr last = std::abs(constantOf(range.step).value_or(0)) == 1
                             ? range.last
                             : range.first + (tripCount(range) - integer(1)) * range.step;
    isLast = binary(Op::And, isLast, binary(Op::Equal, reference(range.index), last));
  }
  Body &body = innermostBody(loop, verdict.band.size());
  replaceVariable(body, array, reference(&copy));
  if (!verdict.keepLast.contains(array)) return;
  const std::function<void(Body &)> mirror = [&](Body &statements) {
    for (std::size_t position = 0; position < statements.size(); ++position) {
      const Stmt stmt = statements[position];
      mirror(statements[position].body);
      mirror(statements[position].otherwise);
      if (assignedBy(stmt) != &copy) continue;
      const ExprPtr original =
          element(reference(array), {stmt.target->args.begin() + 1, stmt.target->args.end()});
      statements.insert(
          statements.begin() + position++,
          conditional(stmt.location, isLast, {assignment(stmt.location, original, stmt.value)}));
      if (contains(stmt.value, isRandomDraw))
        throw Refusal("'" + draft.describe(array) + "' keeps the last iteration's random numbers");
    }
  };
  mirror(body);
}

/// Evaluates the bounds beforehand if a kernel could not do it again.
Body freezeBounds(Draft &draft, Stmt &loop) {
  Body before;
  const Changes changes(loop);
  for (ExprPtr *bound : {&loop.ranges[0].first, &loop.ranges[0].last, &loop.ranges[0].step}) {
    if (changes.precomputable(*bound)) continue;
    const ExprPtr frozen = reference(&draft.newVariable("bound", (*bound)->type));
    before.push_back(assignment(loop.location, frozen, *bound));
    *bound = frozen;
  }
  return before;
}

class Parallelizer {
public:
  explicit Parallelizer(Draft &draft) : draft_(draft) {}

  void steps(Body &body) {
    for (std::size_t position = 0; position < body.size();) {
      Stmt &stmt = body[position];
      if (stmt.kind == Kind::While) throw Refusal("the number of its iterations is not known when it starts");
      if (stmt.kind == Kind::If) {
        steps(stmt.body);
        steps(stmt.otherwise);
      }
      if (stmt.kind != Kind::Do || isShort(stmt)) {
        ++position;
        continue;
      }
      // Whatever replaces the loop is looked at in its turn.
      const Body replacement = improve(stmt);
      if (replacement.empty()) {
        ++position;
        continue;
      }
      body.insert(body.erase(body.begin() + position), replacement.begin(), replacement.end());
    }
  }

  /// Once all the loops have their final form, which decides what can be redone.
  void watchOrder(Body &body) {
    for (std::size_t position = 0; position < body.size(); ++position) {
      Stmt &stmt = body[position];
      if (stmt.kind == Kind::If) {
        watchOrder(stmt.body);
        watchOrder(stmt.otherwise);
        continue;
      }
      done_.push_back(stmt);
      if (stmt.kind != Kind::Do || !reductions_.contains(stmt.id)) continue;
      std::vector<Reduction> reductions = reductions_[stmt.id];
      // Loops that were made from one share its id.
      std::erase_if(reductions, [&](const Reduction &own) { return !Changes(stmt).has(own.variable); });
      Watch watch = watchReductions(draft_, stmt.body, reductions,
                                    hasAbandon(stmt.body) || !losesOldValues(draft_, done_));
      if (watch.failed) watch.after.push_back(conditional(stmt.location, watch.failed, {abandon("")}));
      body.insert(body.begin() + position + 1, watch.after.begin(), watch.after.end());
      body.insert(body.begin() + position, watch.before.begin(), watch.before.end());
      position += watch.before.size() + watch.after.size();
    }
  }

private:
  Body improve(Stmt &loop) {
    if (draft_.isMarked(loop, Directive::Serial)) throw Refusal(markedSerial);
    if (Body before = freezeBounds(draft_, loop); !before.empty()) return withLoop(std::move(before), loop);
    const LiveTest isLive = liveOutside(draft_, loop);
    const Verdict verdict = judge(draft_, loop, isLive, Privatize::HostArraysToo);
    if (verdict.isPoor()) {
      if (firstObstacle_.empty()) firstObstacle_ = verdict.obstacle;
      if (Body replacement = withoutObstacle(loop, verdict); !replacement.empty() && --rewritesLeft_ >= 0)
        return replacement;
      if (verdict.band.empty()) throw Refusal(firstObstacle_);
    }
    for (const ExprPtr &condition : verdict.conditions) draft_.require(condition);
    draft_.doubtful |= verdict.doubtful;
    if (draft_.speculates)
      if (Body loops = testErrorsFirst(draft_, verdict, isLive); !loops.empty()) return loops;
    for (const Variable *array : verdict.privateArrays)
      if (draft_.hostData(array)) privatize(draft_, loop, verdict, array);
    Body &body = innermostBody(loop, verdict.band.size());
    if (verdict.scalars.mustWatchForNaN)
      if (Body tests = watchForNaN(body, verdict.scalars); !tests.empty())
        return withLoop(std::move(tests), loop);
    if (std::ranges::count(verdict.parallel, false) == 0)
      promoteAccumulators(draft_, body, [&](const Variable *array) {
        return std::ranges::count(verdict.scattered, array) == 0 && !draft_.isFresh(array, loop);
      });
    reductions_[loop.id] = verdict.scalars.reductions;
    return {};
  }

  Body withoutObstacle(const Stmt &loop, const Verdict &verdict) {
    for (const Variable *carried : verdict.scalars.carried)
      for (const auto rewrite : {splitScan, recomputePrevious, keepBestValue})
        if (Body replacement = rewrite(draft_, loop, carried); !replacement.empty()) return replacement;
    // A search may keep what it finds in a small array.
    if (!verdict.scalars.carried.empty())
      for (const Variable *array : variablesIn(loop.body))
        if (array->rank() > 0 && Changes(loop).has(array))
          if (Body replacement = promoteCarriedElements(draft_, loop, array); !replacement.empty())
            return replacement;
    for (const Variable *array : verdict.conflicting) {
      if (Body replacement = promoteCarriedElements(draft_, loop, array); !replacement.empty())
        return replacement;
      if (Body test = separateRows(draft_, loop, array); !test.empty())
        return withLoop(std::move(test), loop);
    }
    return {};
  }

  static Body withLoop(Body before, const Stmt &loop) {
    before.push_back(loop);
    return before;
  }

  Draft &draft_;
  std::string firstObstacle_;
  int rewritesLeft_ = 12;
  std::map<int, std::vector<Reduction>> reductions_; ///< Of each outermost loop.
  Body done_;
};

} // namespace

LiveTest liveOutside(const Draft &draft, const Stmt &step) {
  VariableSet used;
  collectUses(draft.body, step, used);
  return [&draft, used](const Variable *variable) {
    if (used.contains(variable)) return true;
    const HostData *host = draft.hostData(variable);
    return host && variable->rank() > 0 ? draft.options.isLiveElsewhere(rootOf(host->designator))
                                        : draft.isLiveAfter(variable);
  };
}

void parallelize(Draft &draft) {
  if (jumpsBack(draft.body) &&
      std::ranges::any_of(draft.body, [](const Stmt &stmt) { return stmt.label != 0; }))
    throw Refusal("the number of its iterations is not known when it starts");
  Parallelizer parallelizer(draft);
  parallelizer.steps(draft.body);
  parallelizer.watchOrder(draft.body);
}

} // namespace f90cuda::transform
