#include "analysis/nests.h"

#include "analysis/conflict_text.h"
#include "analysis/cost.h"
#include "analysis/hull.h"
#include "analysis/polynomial.h"
#include "analysis/privacy.h"
#include "analysis/subscript_slice.h"

namespace f90cuda::analysis {

using namespace loops;

namespace {

/// The most dimensions that the runtime's launches have.
constexpr std::size_t deepestBand = 7;

/// How many random numbers `body` takes; null if that can vary.
ExprPtr drawsOf(const Body &body, const Changes &nest) {
  ExprPtr total = integer(0);
  for (const Stmt &stmt : body) {
    for (const Body &part : bodiesOf(stmt)) {
      const ExprPtr inner = drawsOf(part, nest);
      if (constantOf(inner) == 0) continue;
      const auto *loop = stmt.as<Do>();
      if (!inner || !loop || !nest.isPrecomputable(loop->range)) return nullptr;
      total = total + tripCount(loop->range) * inner;
    }
    if (const auto *assign = stmt.as<Assign>(); assign && contains(assign->value, isRandomDraw))
      total = total + integer(1);
  }
  return total;
}

/// Whether the launcher can work out an interval for the bound, from those of the loops around it.
bool isBoundable(const ExprPtr &bound, const Changes &nest) {
  using enum Intrinsic;
  bool boundable = true;
  walk(bound, [&](const ExprPtr &node) {
    const bool isArithmetic =
        (node->op >= Op::Negate && node->op <= Op::Divide) || calls(*node, Min, Max, Mod, Modulo, Abs);
    const bool isOperation =
        node->op == Op::Variable || isTransparent(*node) || (node->type.isInteger() && isArithmetic);
    boundable = boundable && (isOperation || nest.isInvariant(node));
  });
  return boundable;
}

/// Variables that later passes made are in the nest but not in the region's body.
Changes changesOfBoth(const Body &region, const Changes &nest) {
  VariableSet all = Changes(region).variables();
  all.insert(nest.variables().begin(), nest.variables().end());
  return Changes(std::move(all));
}

class NestAnalyzer {
public:
  NestAnalyzer(const Region &region, Loop loop, const LiveTest &isLive, Privatize privatize,
               const VariableList &scattered)
      : scattered_(scattered), region_(region), loop_(loop), isLive_(isLive), privatize_(privatize),
        inNest_(loop), inRegion_(changesOfBoth(region.body, inNest_)), accesses_(accessesIn(loop)) {}

  NestAnalysis run(std::size_t depth) {
    if (loop_->wavefront) depth = std::min<std::size_t>(depth, loop_->wavefront->depth);
    if (!loop_->readByLevels.empty()) depth = 1;
    result_ = {.band = candidates(depth)};
    if (loop_->mark == Mark::Serial) return refuse(markedSerial(loop_.location()));
    if (jumpsOut(loop_->body))
      return refuse(Refusal(RefusalCode::EarlyExit, "an EXIT or a jump may leave it early"));
    result_.draws = drawsOf(loop_->body, inNest_);
    if (constantOf(result_.draws) == 0) {
      result_.draws = nullptr;
    } else {
      if (!result_.draws || hasJump(loop_->body))
        return refuse(Refusal(RefusalCode::RandomNumbers,
                              "its iterations may take different counts of random numbers"));
      result_.band = {loop_};
    }
    if (std::optional<Refusal> carried = classifyScalars()) return refuse(std::move(carried));
    testArrays();
    chooseLoops();
    const std::vector<bool> &parallel = result_.parallel;
    const std::size_t kept = parallel.rend() - std::find(parallel.rbegin(), parallel.rend(), true);
    if (kept > 0 && kept < result_.band.size()) return run(kept);
    for (std::size_t level = 0; level < kept; ++level)
      if (!parallel[level] && !movesThroughArrays(result_.band[level]))
        return parallel[0] ? run(level) : refuse(result_.obstacle);
    return kept == 0 ? refuse(result_.obstacle) : result_;
  }

  std::vector<Refusal> obstacles() {
    result_ = {.band = {loop_}};
    classifyScalars();
    testArrays();
    std::vector<Refusal> all;
    for (const Variable *scalar : result_.scalars.carried) all.push_back(carries(scalar));
    for (const auto &[array, results] : tests_)
      if (!results[0].holds && !canScatter(array))
        all.push_back(refusalFor(results[0].conflict, region_.host));
    return all;
  }

private:
  Refusal carries(const Variable *scalar) const {
    Refusal refusal(RefusalCode::CarriedScalar,
                    region_.host.quote(scalar) + " carries its value from one iteration to the next");
    walk(loop_->body, [&](const Stmt &stmt) {
      if (assignedBy(stmt) == scalar) refusal.at(stmt.location);
    });
    return refusal;
  }

  NestAnalysis refuse(std::optional<Refusal> obstacle) {
    if (!obstacle)
      obstacle.emplace(RefusalCode::Dependence, "only its inner loops are sure to be independent");
    result_.band.clear();
    result_.obstacle = obstacle->at(loop_.location());
    return result_;
  }

  bool isLocalTo(const Variable *variable, Loop loop) const {
    return region_.symbols.isLocalTo(variable, loop->id);
  }

  /// The perfect nest, as far as the launcher can bound its loops.
  std::vector<Loop> candidates(std::size_t depth) const {
    std::vector<Loop> band{loop_};
    const std::vector<Loop> nest = perfectNest(loop_);
    Changes varying = inNest_;
    bool rectangular = true;
    for (const Loop loop : std::span(nest).first(std::min(nest.size(), depth)).subspan(1)) {
      const Range &range = loop->range;
      varying = varying.without(band.back().index());
      // A live index gets its final value from the last iteration around it, which must then reach it.
      if (!varying.isPrecomputable(range) || loop->mark == Mark::Serial ||
          (!rectangular && isLive_(range.index)) || !isBoundable(range.first, inNest_) ||
          !isBoundable(range.last, inNest_) || !isBoundable(range.step, inNest_))
        break;
      rectangular = rectangular && inNest_.isInvariant(range);
      band.push_back(loop);
    }
    return band;
  }

  bool movesThroughArrays(Loop loop) const {
    return std::ranges::any_of(accesses_,
                               [&](const Access &access) { return mentions(access.element, loop.index()); });
  }

  /// A scalar that is computed from itself is plainly carried, whatever the user says.
  void assumePrivate() {
    ScalarRoles &roles = result_.scalars;
    std::erase_if(roles.carried, [&](const Variable *scalar) {
      if (contains(result_.body(), [&](const Stmt &stmt) {
            const Assign *assign = asScalarAssign(stmt);
            return assign && assign->target->variable == scalar && mentions(assign->value, scalar);
          }))
        return false;
      roles.privates.push_back(scalar);
      roles.keepEntryValue.push_back(scalar);
      return true;
    });
  }

  bool requirePrivate(const Variable *scalar) {
    const ExprPtr condition = isPrivateWhen(scalar, result_.body(), inRegion_);
    if (constantOf(condition) == 0) return false;
    result_.scalars.privates.push_back(scalar);
    result_.conditions.push_back(condition);
    result_.mayFail = true;
    return true;
  }

  /// False for a loop that only repeats the same work, as one that times it does.
  bool iterationsDiffer() const {
    return movesThroughArrays(loop_) ||
           (!result_.scalars.reductions.empty() && readsOf(loop_.index(), loop_->body) > 0);
  }

  /// A larger array is better shared by the threads of inner loops, unless a recurrence fills it.
  std::int64_t mostPrivateElements(const Variable *array) const {
    const auto isInRecurrence = [&](const Access &access) {
      if (!access.write || access.array() != array || access.enclosing.size() <= result_.band.size())
        return false;
      const Stmt &inner = *access.enclosing.back().stmt;
      return inner.is<Do>() && !isShort(inner) &&
             !analysis::classifyScalars(inner.get<Do>().body, Changes(inner), {}, true).carried.empty();
    };
    return std::ranges::any_of(accesses_, isInRecurrence) ? largestRecurrenceArray : largestPrivateArray;
  }

  /// Returns a refusal if one is carried.
  std::optional<Refusal> classifyScalars() {
    VariableSet locals;
    for (const Variable *variable : inNest_.variables())
      if (isLocalTo(variable, result_.band.back())) locals.insert(variable);
    result_.scalars = analysis::classifyScalars(result_.body(), inNest_, locals, !region_.strictFp);
    if (loop_->mark == Mark::Parallel) assumePrivate();
    std::erase_if(result_.scalars.carried, [&](const Variable *scalar) { return requirePrivate(scalar); });
    if (result_.scalars.carried.empty()) return std::nullopt;
    const Variable *carried = result_.scalars.carried[0];
    const std::string name = region_.host.quote(carried);
    if (region_.strictFp &&
        !has(analysis::classifyScalars(result_.body(), inNest_, locals, true).carried, carried))
      return Refusal(RefusalCode::StrictFp,
                     "--strict-fp keeps the order in which " + name + " is accumulated");
    return carries(carried);
  }

  bool tryPrivate(const Variable *array) {
    const HostData *host = region_.host.find(array);
    if ((host && privatize_ == Privatize::TemporariesOnly) || !iterationsDiffer()) return false;
    const std::vector<Bounds> bounds = privateBounds(region_, array, loop_);
    if (!bounds.back().upper || !inRegion_.isPrecomputable(sizeOf(bounds))) return false;
    const bool isLocal = std::ranges::any_of(result_.band, [&](Loop loop) { return isLocalTo(array, loop); });
    const ExprPtr isSmall = binary(Op::LessEqual, sizeOf(bounds), integer(mostPrivateElements(array)));
    if (loop_->wavefront && !isLocalArray(array)) return false;
    if (!isLocal && (constantOf(isSmall) == 0 || (!host && isLive_(array)))) return false;
    bool keepLast = host && isLive_(array);
    Independence own = privacy(array, result_.body(), keepLast, inNest_, inRegion_);
    // If a later execution fails the tests, the original code may read what this one left.
    if (own.holds && !keepLast && (!own.conditions.empty() || region_.preconditions.mayFail) &&
        region_.host.isLiveAfter(array)) {
      keepLast = true;
      own = privacy(array, result_.body(), keepLast, inNest_, inRegion_);
    }
    const bool isInspected = !own.holds && host && privatize_ == Privatize::EvenByInspection &&
                             isInspectableScratch(array, result_.body(), loop_);
    keepLast |= isInspected && region_.host.isLiveAfter(array);
    const auto isRectangular = [&](Loop loop) { return inNest_.isInvariant(loop->range); };
    if ((!own.holds && !isInspected) || (keepLast && !std::ranges::all_of(result_.band, isRectangular)))
      return false;
    if (isInspected) result_.inspected.push_back(array);
    result_.privateArrays.push_back(array);
    if (keepLast) result_.keepLast.insert(array);
    if (!own.conditions.empty()) result_.mayConflict.push_back(array);
    // The footprint of the last iteration's stores is then an estimate, which ends where the declaration
    // does.
    const bool skips = !std::ranges::all_of(result_.band, [](Loop loop) { return hasUnitStep(loop->range); });
    if (keepLast && host->trust == Trust::Declared && (skips || hasAbandon(region_.body)))
      result_.conditions.push_back(binary(Op::LessEqual, bounds.back().upper, array->bounds.back().upper));
    result_.conditions.insert(result_.conditions.end(), own.conditions.begin(), own.conditions.end());
    if (!isLocal) result_.conditions.push_back(isSmall);
    result_.mayFail |= !isLocal && !constantOf(isSmall);
    return true;
  }

  /// For each loop of the band.
  std::vector<Independence> testLoops(const Variable *array) const {
    std::vector<Independence> results;
    const std::vector<Access> own = accessesTo(array, accesses_);
    for (const Loop loop : result_.band) {
      // A promise covers one run of its loop, and says nothing of what different runs share.
      const bool runsShareNothing = std::ranges::all_of(
          results, [](const Independence &outer) { return outer.holds && outer.conditions.empty(); });
      const bool isPromised = runsShareNothing && (loop->isIndependent || has(loop->distinctStores, array));
      results.push_back(isPromised ? Independence{} : independence(loop, own, inNest_, inRegion_));
    }
    return results;
  }

  void testArrays() {
    tests_.clear();
    for (const Variable *array : variablesIn(result_.body())) {
      if (isScalar(array) || !inNest_.has(array)) continue;
      if (isLocalTo(array, result_.band.back())) {
        result_.privateArrays.push_back(array);
        continue;
      }
      // The pass that made the loop a wavefront, or one of levels, has seen to the order.
      const bool isSwept = loop_->wavefront && has(loop_->wavefront->arrays, array);
      if (isSwept) tryPrivate(array);
      if (isSwept || has(loop_->readByLevels, array)) continue;
      std::vector<Independence> results = testLoops(array);
      const bool isShared =
          std::ranges::all_of(results, [](const Independence &test) { return test.holds && !test.mayFail; });
      if (!isShared && tryPrivate(array)) continue;
      // Sums into shared elements stay safe even where the user vouches for the loop.
      for (std::size_t level = 0; level < results.size(); ++level)
        if (result_.band[level]->mark == Mark::Parallel && (results[level].holds || !canScatter(array)))
          results[level] = {};
      if (!results[0].holds) result_.conflicting.push_back(array);
      if (results[0].mayFail) result_.mayConflict.push_back(array);
      tests_.emplace_back(array, std::move(results));
    }
  }

  bool isIrregular(const Access &access) const {
    return std::ranges::any_of(access.subscripts(), [&](const ExprPtr &subscript) {
      VariableSet varying = inNest_.variables();
      for (const Enclosing &outer : access.enclosing)
        if (outer.loop() && slope(subscript, outer.index())) varying.erase(outer.index());
      return !Changes(varying).isInvariant(subscript);
    });
  }

  bool canScatter(const Variable *array) const {
    const Type type = array->type;
    const bool isReal = type.category == Category::Real && !region_.strictFp;
    if ((!isReal && (!type.isInteger() || type.kind < 4)) || !iterationsDiffer()) return false;
    const std::vector<Access> own = accessesTo(array, accesses_);
    const bool onlyAdds = std::ranges::all_of(own, [&](const Access &access) {
      return access.implied || (updateOf(*access.stmt) == Combine::Sum && assignedBy(*access.stmt) == array);
    });
    // Where only inner loops move the element, and evenly, a better schedule exists, which gives the same
    // bits on every run.
    return onlyAdds && std::ranges::any_of(own, [&](const Access &access) {
             const auto isOther = [&](const Access &other) { return !equal(other.element, access.element); };
             const bool isTally = type.isInteger() && inNest_.isInvariant(access.subscripts());
             const bool isExchange =
                 mentions(access.element, loop_.index()) && std::ranges::any_of(own, isOther);
             return isTally || isExchange || isIrregular(access);
           });
  }

  enum class Tests : std::uint8_t { LikelyToHold, Any };

  /// Marks the loops that every array allows, but for those in `excused`.
  bool markLoops(Tests allowed, const VariableList &excused) {
    VariableSet serialIndices;
    result_.parallel.assign(result_.band.size(), false);
    for (std::size_t level = 0; level < result_.band.size(); ++level) {
      bool parallel = Changes(serialIndices).isInvariant(result_.band[level]->range);
      // A few threads are not worth the risk that the loops inside lose their regions' place.
      const bool takesDoubtful = allowed == Tests::Any && !hasFewTrips(result_.band[level]->range);
      std::vector<ExprPtr> conditions;
      for (const auto &[array, results] : tests_) {
        if (has(excused, array)) continue;
        const Independence &test = results[level];
        parallel = parallel && test.holds && (takesDoubtful || !test.mayFail);
        conditions.insert(conditions.end(), test.conditions.begin(), test.conditions.end());
        if (level == 0 && !result_.obstacle && !test.holds)
          result_.obstacle = refusalFor(test.conflict, region_.host);
        if (parallel && test.mayFail && test.conflict.stored)
          result_.doubt = refusalFor(test.conflict, region_.host);
      }
      result_.parallel[level] = parallel;
      if (parallel)
        result_.conditions.insert(result_.conditions.end(), conditions.begin(), conditions.end());
      else
        serialIndices.insert(result_.band[level].index());
      if (parallel && allowed == Tests::Any) break;
    }
    return std::ranges::count(result_.parallel, true) > 0;
  }

  /// Prefers loops that need no doubtful test, then those that need sums into shared elements.
  void chooseLoops() {
    const std::vector<ExprPtr> conditions = result_.conditions;
    result_.scattered = scattered_;
    const bool any = markLoops(Tests::LikelyToHold, scattered_);
    if (any && !result_.lacksParallelism()) return;
    VariableList addedTo;
    std::ranges::copy_if(result_.conflicting, std::back_inserter(addedTo),
                         [&](const Variable *array) { return canScatter(array); });
    if (any && (addedTo.empty() || addedTo != result_.conflicting)) return;
    result_.conditions = conditions;
    result_.scattered = addedTo;
    if (addedTo.empty() || !markLoops(Tests::LikelyToHold, addedTo))
      result_.mayFail |= markLoops(Tests::Any, addedTo);
  }

  const VariableList &scattered_;
  const Region &region_;
  Loop loop_;
  const LiveTest &isLive_;
  Privatize privatize_;
  Changes inNest_;
  Changes inRegion_;
  std::vector<Access> accesses_;
  std::vector<std::pair<const Variable *, std::vector<Independence>>> tests_;
  NestAnalysis result_;
};

} // namespace

bool NestAnalysis::lacksParallelism() const {
  if (band.empty()) return true;
  std::int64_t iterations = 1;
  for (std::size_t level = 0; level < band.size() && iterations < fewIterations; ++level)
    if (parallel[level]) iterations *= constantOf(tripCount(band[level]->range)).value_or(fewIterations);
  return !parallel[0] && iterations < fewIterations;
}

Stmt NestAnalysis::around(Body statements) const {
  Stmt nest = band[0].stmt();
  bodyAtDepth(nest, band.size()) = std::move(statements);
  return nest;
}

NestAnalysis analyzeNest(const Region &region, Loop loop, const LiveTest &isLive, Privatize privatize,
                         const VariableList &scattered) {
  return NestAnalyzer(region, loop, isLive, privatize, scattered).run(deepestBand);
}

std::vector<Refusal> obstaclesTo(const Region &region, Loop loop, const LiveTest &isLive) {
  const VariableList none;
  return NestAnalyzer(region, loop, isLive, Privatize::HostArraysToo, none).obstacles();
}

std::vector<Bounds> privateBounds(const Region &region, const Variable *array, Loop loop) {
  std::vector<Bounds> bounds = array->bounds;
  const HostData *host = region.host.find(array);
  if (!host) return bounds;
  std::vector<Access> stores = accessesTo(array, accessesIn(loop));
  std::erase_if(stores, [](const Access &access) { return !access.write; });
  const ExprPtr reach = hullOf(stores, bounds.size() - 1).upper;
  if (!reach || !Changes(region.body).isPrecomputable(reach)) return bounds;
  ExprPtr &upper = bounds.back().upper;
  if (!upper || constantOf(sizeOf(array->bounds)) > largestPrivateArray)
    upper = reach;
  else if (host->trust == Trust::Declared && !areEqual(upper, reach))
    upper = maximum(upper, reach);
  return bounds;
}

Refusal markedSerial(const Location &location) {
  return {RefusalCode::Directive, "a directive asks for that", location};
}

Refusal unknownTrips(const Location &location) {
  return {RefusalCode::UnknownTrips, "the number of its iterations is not known when it starts", location};
}

} // namespace f90cuda::analysis
