#include "analysis/dependence.h"

#include "analysis/delinearize.h"
#include "analysis/integer_sets.h"
#include "analysis/polynomial.h"
#include "analysis/thresholds.h"

#include <algorithm>

namespace f90cuda::analysis {

using namespace loops;

namespace {

/// The common case, which needs no isl: both have the same subscript, in which only the index varies.
bool plainlySeparate(const Access &one, const Access &other, const Variable *index, const Changes &nest) {
  for (std::size_t dimension = 0; dimension < one.subscripts().size(); ++dimension) {
    const ExprPtr &subscript = one.subscripts()[dimension];
    if (equal(subscript, other.subscripts()[dimension]) && movesOnlyWith(subscript, index, nest)) return true;
  }
  return false;
}

/// The same for all pairs at once, which keeps the time linear for a large body.
bool shareASeparatingSubscript(const std::vector<Access> &accesses, const Variable *index,
                               const Changes &nest) {
  for (std::size_t dimension = 0; !accesses.empty() && dimension < accesses[0].subscripts().size();
       ++dimension) {
    const ExprPtr &first = accesses[0].subscripts()[dimension];
    const auto hasIt = [&](const Access &access) { return equal(access.subscripts()[dimension], first); };
    if (movesOnlyWith(first, index, nest) && std::ranges::all_of(accesses, hasIt)) return true;
  }
  return false;
}

/// For a step that is known only at run time, as in a butterfly: that the two lie no whole number of steps
/// apart. Or null.
ExprPtr interleaved(const Access &one, const Access &other, const Range &range, const Changes &nest,
                    const Changes &region) {
  if (constantOf(range.step) || !nest.isInvariant(range.first) || !region.isPrecomputable(range.step))
    return nullptr;
  for (std::size_t dimension = 0; dimension < one.subscripts().size(); ++dimension) {
    const ExprPtr distance = simplified(one.subscripts()[dimension] - other.subscripts()[dimension]);
    if (!movesOnlyWith(one.subscripts()[dimension], range.index, nest) || !region.isPrecomputable(distance))
      continue;
    const ExprPtr stride = slope(one.subscripts()[dimension], range.index) * range.step;
    return binary(Op::NotEqual, intrinsic(Intrinsic::Mod, indexType, {distance, stride}), integer(0));
  }
  return nullptr;
}

std::vector<Access> distinct(const std::vector<Access> &accesses) {
  std::vector<Access> result;
  for (const Access &access : accesses)
    if (!access.implied && std::ranges::none_of(result, [&](const Access &old) {
          return old.write >= access.write && old.enclosing == access.enclosing &&
                 equal(old.element, access.element);
        }))
      result.push_back(access);
  return result;
}

class PairTest {
public:
  PairTest(Loop loop, const Access &write, const Access &other, const Changes &nest)
      : loop_(loop), write_(write), other_(other), sets_(nest),
        isStepFixed_(nest.isInvariant(loop->range.first) && nest.isInvariant(loop->range.step)) {
    Set same = both(sets_.domain(a()), sets_.domain(b()));
    for (std::size_t dimension = 0; dimension < write.subscripts().size(); ++dimension) {
      const Affine left = sets_.affine(write.subscripts()[dimension], a());
      const Affine right = sets_.affine(other.subscripts()[dimension], b());
      if (left.get() && right.get())
        same = both(same, isl_pw_aff_eq_set(left, right));
      else
        allAffine_ = false;
    }
    conflicts_ = both(same, differentIterations());
  }

  bool neverConflict() const { return isEmpty(conflicts_); }

  /// A precomputable condition under which they do not, if there is a useful one.
  ExprPtr safeWhen(const Changes &region) {
    const Set unsafe = sets_.onlyPrecomputable(conflicts_, region);
    Set busy = longLoops(worthwhileDistance, region);
    if (isEmpty(busy)) busy = longLoops(1, region);
    const Set useful = without(busy, unsafe);
    if (!useful.get() || isEmpty(useful)) return nullptr;
    const ExprPtr test = sets_.toCondition(unsafe);
    return test && constantOf(test) != 1 ? logicalNot(test) : nullptr;
  }

  int delay() {
    const auto step = constantOf(loop_->range.step);
    if (!allAffine_ || !step) return 0;
    for (const int direction : {1, -1}) {
      const Affine next = isl_pw_aff_add(sets_.index(a(), loop_), sets_.constant(direction * *step));
      if (isEmpty(both(conflicts_, isl_pw_aff_ne_set(next, sets_.index(b(), loop_))))) return direction;
    }
    return 0;
  }

private:
  Instance a() const { return {'a', write_.enclosing}; }
  Instance b() const { return {'b', other_.enclosing}; }

  /// isl has no strides that are parameters, but can be told that two iterations lie at least a step apart.
  Set differentIterations() {
    const Affine one = sets_.index(a(), loop_);
    const Affine other = sets_.index(b(), loop_);
    const ExprPtr &step = loop_->range.step;
    const Affine gap = constantOf(step) || !isStepFixed_ ? Affine() : sets_.affine(step, a());
    if (!gap.get()) return isl_pw_aff_ne_set(one, other);
    const Affine least = isl_pw_aff_max(gap, sets_.constant(1));
    return either(isl_pw_aff_ge_set(one, isl_pw_aff_add(other, least)),
                  isl_pw_aff_ge_set(other, isl_pw_aff_add(one, least)));
  }

  Set longLoops(int distance, const Changes &region) {
    const Affine far = isl_pw_aff_add(sets_.index(a(), loop_), sets_.constant(distance));
    const Instance c{'c', write_.enclosing};
    Set all = both(both(sets_.domain(a()), sets_.domain(b())), sets_.domain(c));
    // A test that holds only if a loop around this one has a single trip is of no use either.
    for (const Enclosing &outer : write_.enclosing) {
      if (outer.stmt == &loop_.stmt()) break;
      if (outer.loop() && constantOf(tripCount(outer.loop()->range)) != 1)
        all = both(all,
                   isl_pw_aff_ne_set(sets_.index(a(), Loop(*outer.stmt)), sets_.index(c, Loop(*outer.stmt))));
    }
    return sets_.onlyPrecomputable(both(all, isl_pw_aff_ge_set(sets_.index(c, loop_), far)), region);
  }

  Loop loop_;
  const Access &write_;
  const Access &other_;
  IntegerSets sets_;
  bool isStepFixed_; ///< Every run of the loop takes its values from one sequence.
  Set conflicts_;
  bool allAffine_ = true;
};

} // namespace

bool movesOnlyWith(const ExprPtr &subscript, const Variable *index, const Changes &nest) {
  const auto growth = constantOf(slope(subscript, index));
  return growth && *growth != 0 &&
         nest.isInvariant(simplified(subscript - integer(*growth) * reference(index)));
}

Independence independence(Loop loop, std::vector<Access> accesses, const Changes &nest, const Changes &region,
                          Conflicts conflicts) {
  const Variable *index = loop.index();
  if (shareASeparatingSubscript(accesses, index, nest)) return {};
  if (conflicts == Conflicts::All) accesses = distinct(accesses);
  const std::vector<Access> asWritten = accesses;
  const bool plain = std::ranges::all_of(
      accesses, [&](const Access &access) { return plainlySeparate(accesses[0], access, index, nest); });
  Independence result;
  if (!plain) result.conditions = delinearize(accesses, nest, region);
  for (std::size_t one = 0; one < accesses.size(); ++one)
    for (std::size_t other = 0; other < accesses.size() && accesses[one].write; ++other) {
      if (accesses[other].write && (other < one || conflicts == Conflicts::ReadsOnly)) continue;
      if (plainlySeparate(accesses[one], accesses[other], index, nest)) continue;
      PairTest test(loop, accesses[one], accesses[other], nest);
      if (test.neverConflict()) continue;
      ExprPtr condition = test.safeWhen(region);
      if (const ExprPtr apart = interleaved(accesses[one], accesses[other], loop->range, nest, region))
        condition = condition ? binary(Op::Or, condition, apart) : apart;
      result.conflict = {asWritten[one].element, asWritten[other].element, accesses[other].write,
                         condition ? 0 : test.delay(), accesses[other].stmt->location};
      if (!condition) return {.holds = false, .conflict = result.conflict};
      result.conditions.push_back(condition);
      result.mayFail = true;
    }
  return result;
}

bool hasIndependentAccesses(Loop loop) {
  const Changes changes(loop);
  const std::vector<Access> accesses = accessesIn(loop);
  return std::ranges::all_of(changes.variables(), [&](const Variable *array) {
    if (array->rank() == 0) return true;
    const Independence test = independence(loop, accessesTo(array, accesses), changes, changes);
    return test.holds && test.conditions.empty();
  });
}

} // namespace f90cuda::analysis
