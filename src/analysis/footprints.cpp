#include "analysis/footprints.h"

#include "analysis/checkpoint.h"
#include "analysis/cost.h"
#include "analysis/intervals.h"
#include "analysis/polynomial.h"
#include "analysis/work.h"

namespace f90cuda::analysis {

using namespace loops;

namespace {

/// The parts of a condition that all hold when it comes out as `holds`, each with its own outcome.
void implied(const ExprPtr &condition, bool holds, std::vector<std::pair<ExprPtr, bool>> &parts) {
  if (condition->op == Op::Parentheses || condition->op == Op::Not) {
    implied(condition->args[0], holds != (condition->op == Op::Not), parts);
  } else if (condition->op == (holds ? Op::And : Op::Or)) {
    for (const ExprPtr &arg : condition->args) implied(arg, holds, parts);
  } else {
    parts.emplace_back(condition, holds);
  }
}

/// Whether `load` takes the element that `store` gives a value on an earlier trip of one of its loops.
bool followsInRecurrence(const Access &load, const Access &store) {
  if (load.write || load.enclosing.size() < store.enclosing.size()) return false;
  return std::ranges::any_of(store.enclosing, [&](const Enclosing &outer) {
    if (!outer.loop()) return false;
    const Range &range = outer.loop()->range;
    const ExprPtr earlier = substitute(store.element, range.index, reference(range.index) - range.step);
    return mentions(store.element, range.index) && sameElement(load.element, earlier);
  });
}

/// Whether the array is read only where `store` has given it a value, or where it never does.
bool precedesAllUses(const Access &store, const std::vector<Access> &accesses) {
  return std::ranges::all_of(accesses, [&](const Access &other) {
    if (other.array() != store.array()) return true;
    const bool isSame = equal(other.element, store.element) && (other.write || &other > &store);
    return (isSame || followsInRecurrence(other, store)) && store.encloses(other);
  });
}

IntervalExpr named(std::string name) { return {.op = IntervalExpr::Op::Named, .name = std::move(name)}; }

class FootprintBuilder {
public:
  FootprintBuilder(const Region &region, const TripCounterTable &tripCounters, bool sharesRows,
                   const VariableList &scattered)
      : region_(region), tripCounters_(tripCounters), scattered_(scattered), sharesRows_(sharesRows),
        changes_(region.body), accesses_(accessesIn(region.body)),
        mayStopPartWay_(region.speculates || region.deviceMayAbandon || needsCheckpoint(region)) {
    for (const Access &access : accesses_) accessesOf_[access.stmt].push_back(&access);
  }

  Footprints run() {
    Footprints result;
    add(region_.body,
        {.intervals = {[this](const ExprPtr &expr) { return changes_.isPrecomputable(expr); }, {}},
         .times = {.guessedTrips = fewIterations}},
        result);
    return result;
  }

private:
  struct Scope {
    IntervalScope intervals;
    Repetitions times;
    bool isSure = true; ///< Every combination of the indices' end values occurs.
    bool hasUnitSteps = true;
    bool countsWork = true;
    bool isPreparation = false;
    bool addsMatmulTerms = false;
    bool onlyCounts = false;       ///< In the first pass of a prefix sum.
    std::size_t guessesAround = 0; ///< The loops whose trips are a guess.
    std::optional<Loop> outermostLoop;
  };

  /// Adds to `moved` the indices that the subscript grows with.
  std::optional<AffineInterval> affine(const ExprPtr &subscript, const Scope &scope,
                                       VariableList &moved) const {
    AffineInterval result{.rest = subscript};
    for (const auto &[index, values] : scope.intervals.indices) {
      const ExprPtr growth = slope(subscript, index);
      if (!growth || !changes_.isPrecomputable(growth)) return std::nullopt;
      if (constantOf(growth) == 0) continue;
      moved.push_back(index);
      result.rest = result.rest - growth * reference(index);
      result.terms.push_back({values.name, growth});
    }
    result.rest = simplified(result.rest);
    std::ranges::sort(result.terms, {}, &AffineInterval::Term::name);
    return changes_.isPrecomputable(result.rest) ? std::optional(result) : std::nullopt;
  }

  /// Nothing if another says it all.
  std::optional<Touch> touchOf(const Access &access, const Scope &scope) {
    const auto store = overwritten_.find(access.array());
    const bool readsBack = store != overwritten_.end();
    if (readsBack && equal(access.element, store->second)) return std::nullopt;
    Touch touch{.array = access.array(), .isSure = scope.isSure && !access.skippable};
    bool fillsBox = scope.hasUnitSteps;
    VariableList moved;
    for (const ExprPtr &subscript : access.subscripts()) {
      const std::size_t before = moved.size();
      const std::optional<AffineInterval> exact = affine(subscript, scope, moved);
      if (exact)
        touch.subscripts.push_back({*exact});
      else
        touch.subscripts.push_back({scope.intervals.valuesOf(subscript)});
      touch.isSure = touch.isSure && exact;
      fillsBox = fillsBox && touch.isSure && moved.size() <= before + 1 &&
                 (moved.size() == before || std::abs(constantOf(exact->terms[0].factor).value_or(0)) == 1);
    }
    touch.isSure = touch.isSure && VariableSet(moved.begin(), moved.end()).size() == moved.size();
    const bool overwrites =
        access.write && touch.isSure && fillsBox && !mayStopPartWay_ && precedesAllUses(access, accesses_);
    if (overwrites) overwritten_[access.array()] = access.element;
    if (access.implied && !overwrites) return std::nullopt;
    using enum Touch::Use;
    touch.use = overwrites ? Overwrite : access.write ? Write : readsBack ? ReadBack : Read;
    return touch;
  }

  /// Of the statements themselves, and not of those in them.
  void addOwn(const Body &body, const Scope &scope, Footprints &out) {
    std::vector<const Access *> own;
    for (const Stmt &stmt : body) std::ranges::copy(accessesOf_[&stmt], std::back_inserter(own));
    Touches touches;
    // Stores come first, because an overwrite decides what the loads of its array need.
    for (const bool stores : {true, false})
      for (const Access *access : own)
        if (access->write == stores && region_.host.has(access->array()))
          if (std::optional<Touch> touch = touchOf(*access, scope)) touches.list.push_back(std::move(*touch));
    if (!touches.list.empty()) out.push_back({std::move(touches)});
    if (!scope.countsWork) return;
    AddWork work = workOf(region_, body, own);
    for (const Stmt &stmt : body) work.scatteredSums += has(scattered_, assignedBy(stmt)) ? 1 : 0;
    if (scope.isPreparation) work = {.testBytes = work.bytes + work.temporaryBytes};
    if (scope.addsMatmulTerms) work = asMatmulTerm(work);
    if (scope.onlyCounts) work = asCountingPass(work, storesTermsOfScan(region_, body));
    work.times = scope.times;
    out.push_back({std::move(work)});
  }

  void add(const Body &body, const Scope &scope, Footprints &out) {
    addOwn(body, scope, out);
    for (const Stmt &stmt : body) {
      // A counter that only later statements assign still has the value that the launcher sees.
      if (&body == &region_.body && !jumpsBack(body)) changes_ = Changes(Statements(body.data(), &stmt + 1));
      match(
          stmt.node, [&](const Do &) { addLoop(Loop(stmt), scope, out); },
          [&](const While &loop) {
            Scope inner = scope;
            inner.isSure = false;
            inner.times.whileTrips.push_back(tripCounterOf(loop.id));
            add(loop.body, inner, out);
          },
          [&](const If &choice) {
            Scope inner = scope;
            if (hasLongLoop(choice.taken()) && hasLongLoop(choice.otherwise()) &&
                !changes_.isPrecomputable(choice.condition))
              inner.times.share /= 2;
            for (const bool holds : {true, false}) addBranch(choice, holds, inner, out);
          },
          [&](const LibraryCall &call) { addLibraryCall(call, scope, out); },
          [](const OneOf<Assign, Accumulate, Label, Goto, Abandon, DeclareTemporary, Reallocate> auto &) {});
    }
  }

  const Variable *tripCounterOf(int loop) const {
    const auto counters = tripCounters_.find(loop);
    return counters == tripCounters_.end() ? nullptr : counters->second.trips;
  }

  void addLibraryCall(const LibraryCall &call, Scope scope, Footprints &out) {
    if (const auto *matmul = call.routine.as<Matmul>()) {
      AddMatmulWork work = workOf(*matmul, changes_);
      work.times = scope.times;
      out.push_back({std::move(work)});
      scope.countsWork = false;
    }
    add(call.loops, scope, out);
  }

  bool dependsOnData(const Range &range, const Scope &scope) const {
    Changes varying = changes_;
    for (const auto &[index, values] : scope.intervals.indices) varying = varying.without(index);
    return !varying.isPrecomputable(range);
  }

  void addLoop(Loop loop, Scope scope, Footprints &out) {
    const Range &range = loop->range;
    const std::string suffix = std::to_string(++names_);
    OverLoop over{.values = range.index->name + "Values" + suffix,
                  .count = range.index->name + "Count" + suffix,
                  .bounds = scope.intervals.boundsOf(range),
                  .times = scope.times,
                  .tripCounter = tripCounterOf(loop->id),
                  .isSharedByThreads = sharesRows_ && scope.outermostLoop && !hasLongLoop(loop->body)};
    if (!scope.outermostLoop)
      scope.outermostLoop = loop;
    else if (!hasJump((*scope.outermostLoop)->body))
      over.exactCount =
          entriesOfAllRows(region_, *scope.outermostLoop, loop, scope.isSure && !region_.speculates);
    if (!over.tripCounter && !over.exactCount && dependsOnData(range, scope))
      over.times.share *= hasLongLoop(loop->body) && !movesThroughArrays(loop)
                              ? shareOfRepeats
                              : sharesOfGuess[std::min(scope.guessesAround++, sharesOfGuess.size() - 1)];
    scope.times = {.loopCount = over.count, .guessedTrips = scope.times.guessedTrips};
    scope.isPreparation = loop->isPreparation;
    scope.addsMatmulTerms = loop->addsMatmulTerms;
    scope.onlyCounts = scope.onlyCounts || storesTermsOfScan(region_, loop->body);
    scope.isSure = scope.isSure && changes_.isPrecomputable(range);
    scope.hasUnitSteps = scope.hasUnitSteps && hasUnitStep(range);
    scope.intervals.indices[range.index] = named(over.values);
    add(loop->body, scope, over.body);
    out.push_back({std::move(over)});
  }

  /// Narrows the index that `comparison` bounds, if it is of the form `index + rest >= 0` or the like.
  std::optional<Narrow> narrow(const ExprPtr &comparison, bool holds, Scope &scope) {
    const Op op = comparison->op;
    if (!isComparison(op) || !comparison->args[0]->type.isInteger()) return std::nullopt;
    const ExprPtr difference = comparison->args[0] - comparison->args[1];
    VariableList moved;
    if (!affine(difference, scope, moved) || moved.size() != 1) return std::nullopt;
    const std::int64_t sign = constantOf(slope(difference, moved[0])).value_or(0);
    if (std::abs(sign) != 1) return std::nullopt;
    // Whether the difference may be below, at or above zero.
    bool below = (op == Op::Less || op == Op::LessEqual || op == Op::NotEqual) == holds;
    const bool at = (op == Op::LessEqual || op == Op::Equal || op == Op::GreaterEqual) == holds;
    bool above = (op == Op::Greater || op == Op::GreaterEqual || op == Op::NotEqual) == holds;
    if (sign < 0) std::swap(below, above);
    if (below && above) return std::nullopt;
    const ExprPtr zeroAt = simplified(reference(moved[0]) - integer(sign) * difference);
    IntervalExpr &values = scope.intervals.indices[moved[0]];
    Narrow part{.name = moved[0]->name + "Values" + std::to_string(++names_),
                .whole = values.name,
                .least = below ? nullptr : zeroAt + integer(at ? 0 : 1),
                .most = above ? nullptr : zeroAt - integer(at ? 0 : 1)};
    values = named(part.name);
    return part;
  }

  void addBranch(const If &choice, bool holds, Scope scope, Footprints &out) {
    if (choice.branch(holds).empty()) return;
    std::vector<std::pair<ExprPtr, bool>> parts;
    implied(choice.condition, holds, parts);
    When when;
    for (const auto &[part, outcome] : parts) {
      if (changes_.isPrecomputable(part)) {
        when.tests.push_back({outcome ? part : logicalNot(part)});
        continue;
      }
      const std::optional<Narrow> narrowed = narrow(part, outcome, scope);
      scope.isSure = scope.isSure && narrowed && scope.hasUnitSteps;
      if (!narrowed) continue;
      when.tests.push_back({IsNotEmpty{narrowed->name}});
      out.push_back({*narrowed});
    }
    add(choice.branch(holds), scope, when.tests.empty() ? out : when.body);
    if (!when.tests.empty()) out.push_back({std::move(when)});
  }

  const Region &region_;
  const TripCounterTable &tripCounters_;
  const VariableList &scattered_;
  bool sharesRows_;
  Changes changes_;
  std::vector<Access> accesses_;
  bool mayStopPartWay_; ///< The original code may then read the old values of what is overwritten.
  std::map<const Stmt *, std::vector<const Access *>> accessesOf_;
  std::map<const Variable *, ExprPtr> overwritten_;
  int names_ = 0;
};

} // namespace

Footprints footprintsOf(const Region &region, const TripCounterTable &tripCounters, bool sharesRows,
                        const VariableList &scattered) {
  return FootprintBuilder(region, tripCounters, sharesRows, scattered).run();
}

} // namespace f90cuda::analysis
