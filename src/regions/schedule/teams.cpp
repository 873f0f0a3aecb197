#include "regions/schedule/teams.h"

#include "analysis/cost.h"
#include "analysis/dependence.h"
#include "analysis/privacy.h"
#include "analysis/scalar_flow.h"

#include <ranges>

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// The most loops that the runtime's TeamLoop counts through at once.
constexpr std::size_t deepestSharing = 4;

bool isShared(const Stmt &stmt) { return stmt.is<Do>() && stmt.get<Do>().sharing; }
/// False for what only one thread runs.
bool isSpread(const Stmt &stmt) {
  return isShared(stmt) && constantOf(stmt.get<Do>().sharing->condition) != 0;
}

/// Moves the scalar statements before a loop's only inner loop into that, which makes the nest perfect.
Stmt withProloguesSunk(Stmt stmt) {
  Body &body = stmt.get<Do>().body;
  if (body.empty() || !body.back().is<Do>()) return stmt;
  const Statements prologue(body.begin(), body.end() - 1);
  const Changes set(prologue), inLoop(stmt), inInner(body.back());
  const VariableSet exposed = scalarFlow(prologue).exposed;
  const auto keepsItsValue = [&](const Variable *variable) {
    return isArray(variable) ? !inLoop.has(variable)
                             : !inInner.has(variable) && !(set.has(variable) && exposed.contains(variable));
  };
  if (holds<Do, While, Label, Goto>(prologue) || !set.isInvariant(body.back().get<Do>().range) ||
      !std::ranges::all_of(variablesIn(prologue), keepsItsValue))
    return stmt;
  Stmt inner = body.back();
  Body &innerBody = inner.get<Do>().body;
  innerBody.insert(innerBody.begin(), prologue.begin(), prologue.end());
  body = {withProloguesSunk(std::move(inner))};
  return stmt;
}

class TeamBuilder {
public:
  TeamBuilder(Kernel kernel, Region &region)
      : kernel_(std::move(kernel)), region_(region), inRegion_(region.body) {}

  std::optional<TeamForm> run() {
    ExprPtr iterations = integer(1);
    for (const BandLoop &loop : kernel_.band) iterations = iterations * tripCount(loop.range);
    if (!kernel_.schedule.is<DeviceMap>() || !kernel_.isAllParallel() || !kernel_.isRectangular() ||
        kernel_.hasTotals() || !kernel_.scattered.empty() || jumpsBack(kernel_.body) ||
        !inRegion_.isPrecomputable(iterations))
      return std::nullopt;
    std::ranges::copy_if(kernel_.privateArrays, std::back_inserter(threadArrays_),
                         [&](const Variable *array) { return suitsOneThread(array); });
    share(kernel_.body);
    if (VariableSet varying; !sharesMostWork() || !keepsInStep(kernel_.body, varying)) return std::nullopt;

    Teams teams{.number = &region_.symbols.newVariable("team", indexType), .width = widestNest()};
    teams.isChosen = binary(Op::And, binary(Op::Less, iterations, integer(threadsThatFillAGpu)),
                            binary(Op::GreaterEqual, teams.width, integer(fewIterations)));
    teams.most = minimum(iterations, integer(mostTeams));
    for (const Variable *array : std::exchange(kernel_.privateArrays, threadArrays_))
      if (!has(threadArrays_, array)) giveToEachTeam(array, teams);
    kernel_.schedule = {teams};
    const bool hasStages = contains(kernel_.body, [](const Stmt &stmt) {
      const bool isLong = stmt.is<While>() || (stmt.is<Do>() && !hasFewTrips(stmt.get<Do>().range));
      return isLong && !isShared(stmt) && contains(stmt, isSpread);
    });
    return TeamForm{std::move(kernel_), hasStages};
  }

private:
  bool suitsOneThread(const Variable *array) const {
    const auto ownsIt = [&](const Stmt &stmt) {
      return stmt.is<Do>() && region_.symbols.isLocalTo(array, stmt.get<Do>().id);
    };
    return isLocalArray(array) &&
           (constantOf(sizeOf(array->bounds)) < fewIterations || contains(kernel_.body, ownsIt));
  }

  /// Whether every thread has a copy of its own.
  bool isThreads(const Variable *variable) const {
    return isScalar(variable) || has(threadArrays_, variable);
  }

  /// Whether each trip sets the threads' own variables before it reads them.
  bool carriesNothing(Loop loop, const Changes &nest) const {
    const VariableSet exposed = scalarFlow(loop->body).exposed;
    return std::ranges::all_of(Changes(loop->body).variables(), [&](const Variable *variable) {
      if (!isThreads(variable) || region_.symbols.isLocalTo(variable, loop->id)) return true;
      if (isScalar(variable)) return !exposed.contains(variable);
      const Independence own = privacy(variable, loop->body, false, nest, nest);
      return own.holds && own.conditions.empty();
    });
  }

  /// What must hold for one loop of the nest to be parallel, or null.
  ExprPtr isParallelWhen(Loop level, const Stmt &nest, const Changes &changes) const {
    if (level->mark == Mark::Serial || jumpsOut(level->body) || !carriesNothing(level, changes))
      return nullptr;
    const std::vector<Access> accesses = accessesIn(nest);
    ExprPtr condition = logical(true);
    for (const Variable *array : variablesIn(nest)) {
      if (isThreads(array) || !changes.has(array)) continue;
      const Independence test = independence(level, accessesTo(array, accesses), changes, changes);
      if (!test.holds) return nullptr;
      for (const ExprPtr &part : test.conditions) condition = binary(Op::And, condition, part);
    }
    return condition;
  }

  std::optional<Stmt> sharedForm(const Stmt &loop) const {
    Stmt nest = withProloguesSunk(loop);
    const Changes changes(nest);
    Sharing sharing{0, logical(true)};
    std::int64_t iterations = 1;
    for (const Loop level : perfectNest(Loop(nest)) | std::views::take(deepestSharing)) {
      const ExprPtr condition = sharing.depth == 0 || changes.isPrecomputable(level->range)
                                    ? isParallelWhen(level, nest, changes)
                                    : nullptr;
      if (!condition) break;
      sharing = {sharing.depth + 1, binary(Op::And, sharing.condition, condition)};
      iterations *=
          hasFewTrips(level->range) ? constantOf(tripCount(level->range)).value_or(0) : fewIterations;
    }
    if (iterations < fewIterations || constantOf(sharing.condition) == 0) return std::nullopt;
    nest.get<Do>().sharing = sharing;
    return nest;
  }

  Stmt onOneThread(const Stmt &stmt) {
    const Variable *once = &region_.symbols.newVariable("once", indexType);
    kernel_.privates.push_back(once);
    Stmt loop =
        makeDo(stmt.location, {once, integer(0), integer(0), integer(1)}, {stmt}, region_.symbols.newId());
    loop.get<Do>().sharing = {1, logical(false)};
    return loop;
  }

  void share(Body &body) {
    for (Stmt &stmt : body) {
      if (std::ranges::all_of(Changes(stmt).variables(),
                              [&](const Variable *each) { return isThreads(each); }))
        continue;
      if (std::optional<Stmt> shared = stmt.is<Do>() && !isShort(stmt) ? sharedForm(stmt) : std::nullopt) {
        stmt = std::move(*shared);
        continue;
      }
      Stmt opened = stmt;
      for (Body &inner : bodiesOf(opened)) share(inner);
      stmt = contains(opened, isSpread) || jumpsOut(stmt) ? std::move(opened) : onOneThread(stmt);
    }
  }

  bool sharesMostWork() const {
    Body rest = kernel_.body;
    modify(rest, [](Stmt &stmt) {
      if (isSpread(stmt)) stmt.get<Do>().body.clear();
    });
    const auto workOf = [](const Body &body) {
      const auto isConstant = [](const ExprPtr &span) { return constantOf(span).has_value(); };
      return constantOf(estimateWork(body, isConstant)).value_or(0);
    };
    return contains(kernel_.body, isSpread) && workOf(rest) <= workOf(kernel_.body) / workOverUnsharedWork;
  }

  /// Whether nothing reads what differs between the threads, which is what a shared loop has left.
  bool keepsInStep(const Body &body, VariableSet &varying) {
    for (const Stmt &stmt : body) {
      if (stmt.is<Label>()) varying.insert(everVarying_.begin(), everVarying_.end());
      if (!(isShared(stmt) ? passesSharedLoop(stmt, varying) : passesInStep(stmt, varying))) return false;
    }
    return true;
  }

  bool passesSharedLoop(const Stmt &loop, VariableSet &varying) {
    const Changes changes(loop);
    const VariableSet exposed = scalarFlow(loop).exposed;
    for (const Variable *variable : variablesIn(loop)) {
      const bool takesOldValue =
          isArray(variable) ? !isSpread(loop) || !changes.has(variable) : exposed.contains(variable);
      if (takesOldValue && varying.contains(variable) &&
          !region_.symbols.isLocalTo(variable, loop.get<Do>().id))
        return false;
      if (!isThreads(variable) || !changes.has(variable)) continue;
      varying.insert(variable);
      everVarying_.insert(variable);
    }
    return true;
  }

  bool passesInStep(const Stmt &stmt, VariableSet &varying) {
    // A second pass sees what one trip of a loop leaves to the next.
    for (int pass = 0; pass < (stmt.is<Do, While>() ? 2 : 1); ++pass) {
      bool isUniform = true;
      const Changes differing(varying);
      if (pass == 0 || stmt.is<While>())
        forEachRead(stmt, [&](const ExprPtr &read) { isUniform = isUniform && differing.isInvariant(read); });
      if (!isUniform) return false;
      if (const Variable *assigned = assignedBy(stmt); assigned && isScalar(assigned))
        varying.erase(assigned);
      const VariableSet before = varying;
      for (const Body &inner : bodiesOf(stmt)) {
        VariableSet after = before;
        if (!keepsInStep(inner, after)) return false;
        varying.merge(after);
      }
    }
    return true;
  }

  ExprPtr widestNest() const {
    ExprPtr widest = integer(1);
    VariableSet unknown = Changes(kernel_.body).variables();
    for (const BandLoop &loop : kernel_.band) unknown.insert(loop.range.index);
    walk(kernel_.body, [&](const Stmt &stmt) {
      if (!isSpread(stmt)) return;
      ExprPtr width = integer(1);
      for (const Loop level : perfectNest(Loop(stmt)) | std::views::take(stmt.get<Do>().sharing->depth)) {
        const ExprPtr trips = tripCount(level->range);
        const bool isKnown = inRegion_.isPrecomputable(trips) && Changes(unknown).isInvariant(trips);
        width = width * (isKnown ? trips : integer(fewIterations));
      }
      widest = maximum(widest, width);
    });
    return widest;
  }

  void giveToEachTeam(const Variable *array, const Teams &teams) {
    std::vector<Bounds> bounds = array->bounds;
    bounds.push_back({integer(0), teams.most - integer(1)});
    widen(kernel_.body, array, &region_.symbols.newArray(array->name, array->type, bounds),
          [&](std::vector<ExprPtr> &subscripts) { subscripts.push_back(reference(teams.number)); });
  }

  Kernel kernel_;
  Region &region_;
  const Changes inRegion_;
  VariableList threadArrays_;
  VariableSet everVarying_;
};

} // namespace

std::optional<TeamForm> teamFormOf(Kernel kernel, Region &region) {
  return TeamBuilder(std::move(kernel), region).run();
}

} // namespace f90cuda::regions
