#include "transform/nest.h"

#include "analysis/cost.h"
#include "analysis/dependence.h"
#include "analysis/hull.h"
#include "analysis/polynomial.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "transform/describe.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;
using namespace analysis;

namespace {

constexpr std::size_t deepestBand = 7;
/// More elements than this are the program's data, not one iteration's work space.
constexpr std::int64_t largestPrivateArray = 1 << 16;

ExprPtr boundsOf(const Stmt &loop) {
  const Range &range = loop.ranges[0];
  return intrinsic("bounds", indexType, {range.first, range.last, range.step});
}

/// How many random numbers `body` takes; null if that can vary.
ExprPtr drawsOf(const Body &body, const Changes &nest) {
  ExprPtr total = integer(0);
  for (const Stmt &stmt : body) {
    ExprPtr inner = drawsOf(stmt.body, nest);
    if (!inner || constantOf(drawsOf(stmt.otherwise, nest)) != 0) return nullptr;
    if (constantOf(inner) != 0) {
      if (stmt.kind != Kind::Do || !nest.precomputable(boundsOf(stmt))) return nullptr;
      total = total + tripCount(stmt.ranges[0]) * inner;
    }
    if (stmt.kind == Kind::Assign && contains(stmt.value, isRandomDraw)) total = total + integer(1);
  }
  return total;
}

class Judge {
public:
  Judge(const Draft &draft, const Stmt &loop, const LiveTest &isLive, Privatize privatize)
      : draft_(draft), loop_(loop), isLive_(isLive), privatize_(privatize), nest_(loop), region_(draft.body),
        accesses_(accessesIn(loop)) {
    // Variables that later passes made are in the nest but not in the draft's body.
    VariableSet all = region_.variables();
    all.insert(nest_.variables().begin(), nest_.variables().end());
    region_ = Changes(all);
  }

  Verdict run(std::size_t depth) {
    verdict_ = {.band = candidates(depth)};
    if (draft_.isMarked(loop_, Directive::Serial)) return refuse(markedSerial);
    if (jumpsOut(loop_.body)) return refuse("an EXIT or a jump may leave it early");
    verdict_.draws = drawsOf(loop_.body, nest_);
    if (constantOf(verdict_.draws) == 0) {
      verdict_.draws = nullptr;
    } else {
      if (!verdict_.draws || hasAbandon(loop_.body) ||
          contains(loop_.body, [](const Stmt &s) { return s.kind == Kind::Goto; }))
        return refuse("its iterations may take different counts of random numbers");
      verdict_.band.resize(1);
    }
    if (!classifyScalars()) return verdict_;
    testArrays();
    chooseLoops();
    const std::size_t kept =
        verdict_.parallel.rend() - std::find(verdict_.parallel.rbegin(), verdict_.parallel.rend(), true);
    if (kept > 0 && kept < verdict_.band.size()) return run(kept);
    for (std::size_t level = 0; level < kept; ++level)
      if (!verdict_.parallel[level] && !movesThroughArrays(*verdict_.band[level]))
        return refuse(verdict_.obstacle);
    return kept == 0 ? refuse(verdict_.obstacle) : verdict_;
  }

private:
  Verdict refuse(std::string obstacle) {
    if (obstacle.empty()) obstacle = "only its inner loops are sure to be independent";
    verdict_.band.clear();
    verdict_.obstacle = std::move(obstacle);
    return verdict_;
  }

  /// The perfect nest, as far as the launcher can bound its loops.
  std::vector<const Stmt *> candidates(std::size_t depth) const {
    std::vector<const Stmt *> band = perfectNest(loop_);
    VariableSet varying = nest_.variables();
    bool rectangular = true;
    std::size_t size = 1;
    for (; size < std::min(band.size(), depth); ++size) {
      varying.erase(band[size - 1]->ranges[0].index);
      // A live index gets its final value from the last iteration around it, which must then reach it.
      if (!Changes(varying).precomputable(boundsOf(*band[size])) ||
          draft_.isMarked(*band[size], Directive::Serial) ||
          (!rectangular && isLive_(band[size]->ranges[0].index)))
        break;
      bool boundable = true;
      walk(boundsOf(*band[size]), [&](const ExprPtr &node) {
        const bool isOperation =
            node->op == Op::Variable || isTransparent(*node) || node->name == "bounds" ||
            (node->type.isInteger() &&
             ((node->op >= Op::Negate && node->op <= Op::Divide) || node->name == "min" ||
              node->name == "max" || node->name == "mod" || node->name == "modulo" || node->name == "abs"));
        boundable = boundable && (isOperation || nest_.spare(node));
      });
      if (!boundable) break;
      rectangular = rectangular && nest_.spare(boundsOf(*band[size]));
    }
    band.resize(size);
    return band;
  }

  bool movesThroughArrays(const Stmt &loop) const {
    return std::ranges::any_of(
        accesses_, [&](const Access &access) { return mentions(access.element, loop.ranges[0].index); });
  }

  /// A scalar that is computed from itself is plainly carried, whatever the user says.
  void assumePrivate() {
    ScalarRoles &roles = verdict_.scalars;
    std::erase_if(roles.carried, [&](const Variable *scalar) {
      if (contains(verdict_.body(), [&](const Stmt &stmt) {
            return assignedBy(stmt) == scalar && mentions(stmt.value, scalar);
          }))
        return false;
      roles.privates.push_back(scalar);
      roles.keepEntryValue.push_back(scalar);
      return true;
    });
  }

  bool classifyScalars() {
    VariableSet fresh;
    for (const Variable *variable : nest_.variables())
      if (draft_.isFresh(variable, *verdict_.band.back())) fresh.insert(variable);
    verdict_.scalars = analysis::classifyScalars(verdict_.body(), nest_, fresh, !draft_.options.strictFp);
    if (draft_.isMarked(loop_, Directive::Parallel)) assumePrivate();
    if (verdict_.scalars.carried.empty()) return true;
    const Variable *carried = verdict_.scalars.carried[0];
    const bool isSum =
        draft_.options.strictFp &&
        std::ranges::count(analysis::classifyScalars(verdict_.body(), nest_, fresh, true).carried, carried) ==
            0;
    refuse(isSum ? "--strict-fp keeps the order in which '" + draft_.describe(carried) + "' is accumulated"
                 : "'" + draft_.describe(carried) + "' carries its value from one iteration to the next");
    return false;
  }

  bool tryPrivate(const Variable *array) {
    const HostData *host = draft_.hostData(array);
    if ((host && privatize_ == Privatize::TemporariesOnly) || !movesThroughArrays(loop_)) return false;
    const Variable copy{.bounds = privateBounds(draft_, *array, loop_)};
    if (!copy.bounds.back().upper || !region_.precomputable(sizeOf(copy))) return false;
    const bool isFresh =
        std::ranges::any_of(verdict_.band, [&](const Stmt *loop) { return draft_.isFresh(array, *loop); });
    const ExprPtr isSmall = binary(Op::LessEqual, sizeOf(copy), integer(largestPrivateArray));
    if (!isFresh && (constantOf(isSmall) == 0 || (!host && isLive_(array)))) return false;
    bool keepLast = host && isLive_(array);
    Independence own = privacy(array, verdict_.body(), keepLast, nest_, region_);
    // If a later execution fails the tests, the original code may read what this one left.
    if (own.holds && !keepLast && (!own.conditions.empty() || draft_.doubtful) && draft_.isLiveAfter(array)) {
      keepLast = true;
      own = privacy(array, verdict_.body(), keepLast, nest_, region_);
    }
    if (keepLast &&
        !std::ranges::all_of(verdict_.band, [&](const Stmt *loop) { return nest_.spare(boundsOf(*loop)); }))
      return false;
    if (!own.holds) return false;
    verdict_.privateArrays.push_back(array);
    if (keepLast) verdict_.keepLast.insert(array);
    // The footprint of the last iteration's stores is then an estimate, which ends where the declaration
    // does.
    const bool skips = std::ranges::any_of(verdict_.band, [](const Stmt *loop) {
      return std::abs(constantOf(loop->ranges[0].step).value_or(0)) != 1;
    });
    if (keepLast && host->trust == Trust::Declared && (skips || hasAbandon(draft_.body)))
      verdict_.conditions.push_back(
          binary(Op::LessEqual, copy.bounds.back().upper, array->bounds.back().upper));
    verdict_.conditions.insert(verdict_.conditions.end(), own.conditions.begin(), own.conditions.end());
    if (!isFresh) verdict_.conditions.push_back(isSmall);
    verdict_.doubtful |= !isFresh && !constantOf(isSmall);
    return true;
  }

  void testArrays() {
    tests_.clear();
    for (const Variable *array : variablesIn(verdict_.body())) {
      if (array->rank() == 0 || !nest_.has(array)) continue;
      if (draft_.isFresh(array, *verdict_.band.back())) {
        verdict_.privateArrays.push_back(array);
        continue;
      }
      std::vector<Independence> results;
      const std::vector<Access> own = accessesTo(array, accesses_);
      for (const Stmt *loop : verdict_.band) {
        // A promise covers one run of its loop, and says nothing of what different runs share.
        const bool runsShareNothing = std::ranges::all_of(
            results, [](const Independence &outer) { return outer.holds && outer.conditions.empty(); });
        const bool isPromised = runsShareNothing && (draft_.independentLoops.contains(loop->id) ||
                                                     draft_.distinctStores.contains({loop->id, array}));
        results.push_back(isPromised ? Independence{} : independence(*loop, own, nest_, region_));
      }
      const bool isShared =
          std::ranges::all_of(results, [](const Independence &r) { return r.holds && !r.doubtful; });
      if (!isShared && tryPrivate(array)) continue;
      // Sums into shared elements stay safe even where the user vouches for the loop.
      for (std::size_t level = 0; level < results.size(); ++level)
        if (draft_.isMarked(*verdict_.band[level], Directive::Parallel) &&
            (results[level].holds || !canScatter(array)))
          results[level] = {};
      if (!results[0].holds) verdict_.conflicting.push_back(array);
      tests_.emplace_back(array, std::move(results));
    }
  }

  bool isIrregular(const Access &access) const {
    return std::ranges::any_of(access.subscripts(), [&](const ExprPtr &subscript) {
      VariableSet varying = nest_.variables();
      for (const Guard &guard : access.guards)
        if (guard.stmt->kind == Kind::Do && slope(subscript, guard.stmt->ranges[0].index))
          varying.erase(guard.stmt->ranges[0].index);
      return !Changes(varying).spare(subscript);
    });
  }

  bool canScatter(const Variable *array) const {
    const Type type = array->type;
    const bool isReal = type.category == Category::Real && !draft_.options.strictFp;
    if ((!isReal && (!type.isInteger() || type.kind < 4)) || !movesThroughArrays(loop_)) return false;
    const std::vector<Access> own = accessesTo(array, accesses_);
    const bool onlyAdds = std::ranges::all_of(own, [&](const Access &access) {
      return access.implied || (updateOf(*access.stmt) == Combine::Sum && assignedBy(*access.stmt) == array);
    });
    // Where only inner loops move the element, and evenly, a better schedule exists, which gives the same
    // bits on every run.
    return onlyAdds && std::ranges::any_of(own, [&](const Access &access) {
             const bool isTally =
                 type.isInteger() &&
                 std::ranges::all_of(access.subscripts(), [&](const ExprPtr &s) { return nest_.spare(s); });
             const bool isExchange = mentions(access.element, loop_.ranges[0].index) &&
                                     std::ranges::any_of(own, [&](const Access &other) {
                                       return !equal(other.element, access.element);
                                     });
             return isTally || isExchange || isIrregular(access);
           });
  }

  /// Marks the loops that every array allows, but for those in `excused`.
  bool markLoops(bool allowDoubt, const VariableList &excused) {
    std::vector<ExprPtr> conditions;
    VariableSet serialIndices;
    verdict_.parallel.assign(verdict_.band.size(), false);
    for (std::size_t level = 0; level < verdict_.band.size(); ++level) {
      bool parallel = Changes(serialIndices).spare(boundsOf(*verdict_.band[level]));
      std::vector<ExprPtr> own;
      for (const auto &[array, results] : tests_) {
        if (std::ranges::count(excused, array) != 0) continue;
        parallel = parallel && results[level].holds && (allowDoubt || !results[level].doubtful);
        own.insert(own.end(), results[level].conditions.begin(), results[level].conditions.end());
        if (level == 0 && verdict_.obstacle.empty() && !results[0].holds)
          verdict_.obstacle = describe(draft_, results[0].conflict);
      }
      verdict_.parallel[level] = parallel;
      if (parallel)
        conditions.insert(conditions.end(), own.begin(), own.end());
      else
        serialIndices.insert(verdict_.band[level]->ranges[0].index);
      if (parallel && allowDoubt) break;
    }
    verdict_.conditions.insert(verdict_.conditions.end(), conditions.begin(), conditions.end());
    return std::ranges::count(verdict_.parallel, true) > 0;
  }

  void chooseLoops() {
    const std::vector<ExprPtr> conditions = verdict_.conditions;
    const bool any = markLoops(false, {});
    if (any && !verdict_.isPoor()) return;
    VariableList addedTo;
    std::ranges::copy_if(verdict_.conflicting, std::back_inserter(addedTo),
                         [&](const Variable *array) { return canScatter(array); });
    if (any && (addedTo.empty() || addedTo != verdict_.conflicting)) return;
    verdict_.conditions = conditions;
    verdict_.scattered = addedTo;
    if (addedTo.empty() || !markLoops(false, addedTo)) verdict_.doubtful |= markLoops(true, addedTo);
  }

  const Draft &draft_;
  const Stmt &loop_;
  const LiveTest &isLive_;
  Privatize privatize_;
  Changes nest_;
  Changes region_;
  std::vector<Access> accesses_;
  std::vector<std::pair<const Variable *, std::vector<Independence>>> tests_;
  Verdict verdict_;
};

} // namespace

bool Verdict::isPoor() const {
  if (band.empty()) return true;
  std::int64_t iterations = 1;
  for (std::size_t level = 0; level < band.size() && iterations < fewIterations; ++level)
    if (parallel[level]) iterations *= constantOf(tripCount(band[level]->ranges[0])).value_or(fewIterations);
  return !parallel[0] && iterations < fewIterations;
}

std::vector<Bounds> privateBounds(const Draft &draft, const Variable &array, const Stmt &loop) {
  std::vector<Bounds> bounds = array.bounds;
  const HostData *host = draft.hostData(&array);
  if (!host) return bounds;
  std::vector<Access> stores = accessesTo(&array, accessesIn(loop));
  std::erase_if(stores, [](const Access &access) { return !access.write; });
  const ExprPtr reach = hullOf(stores, bounds.size() - 1).upper;
  if (!reach || !Changes(draft.body).precomputable(reach)) return bounds;
  ExprPtr &upper = bounds.back().upper;
  if (!upper || constantOf(sizeOf(array)) > largestPrivateArray)
    upper = reach;
  else if (host->trust == Trust::Declared && !expand(upper - reach).empty())
    upper = maximum(upper, reach);
  return bounds;
}

ExprPtr sizeOf(const Variable &array) {
  ExprPtr size = integer(1);
  for (const Bounds &bounds : array.bounds)
    size = size * toExpr(expand(bounds.upper - bounds.lower + integer(1)));
  return size;
}

Verdict judge(const Draft &draft, const Stmt &loop, const LiveTest &isLive, Privatize privatize) {
  return Judge(draft, loop, isLive, privatize).run(deepestBand);
}

} // namespace f90cuda::transform
