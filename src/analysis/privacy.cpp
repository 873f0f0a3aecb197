#include "analysis/privacy.h"

#include "analysis/integer_sets.h"
#include "analysis/scalar_flow.h"

#include <algorithm>
#include <map>

namespace f90cuda::analysis {

using namespace loops;

namespace {

/// What can differ between two statements of one iteration. A scalar that is set once, first thing, cannot.
Changes changingWithin(const Body &body) {
  VariableSet variables = Changes(body).variables();
  if (jumpsBack(body)) return Changes(variables);
  std::map<const Variable *, int> assignments;
  walk(body, [&](const Stmt &stmt) { ++assignments[assignedBy(stmt)]; });
  const VariableSet exposed = scalarFlow(body).exposed;
  for (const Stmt &stmt : body)
    if (const Variable *scalar = assignedBy(stmt);
        asScalarAssign(stmt) && assignments[scalar] == 1 && !exposed.contains(scalar))
      variables.erase(scalar);
  return Changes(variables);
}

/// Whether every iteration makes this store at the same elements.
bool isUniform(const Access &access, Changes varying) {
  for (const Enclosing &outer : access.enclosing) {
    bool same = !outer.stmt->is<While>();
    forEachRead(*outer.stmt, [&](const ExprPtr &read) { same = same && varying.isInvariant(read); });
    if (!same) return false;
    if (outer.loop()) varying = varying.without(outer.index());
  }
  return !access.skippable && varying.isInvariant(access.subscripts());
}

class Coverage {
public:
  Coverage(const Access &use, const Changes &within) : use_(use), sets_(within) {
    reached_ = sets_.domain(a());
    for (std::size_t dimension = 0; dimension < use.subscripts().size(); ++dimension) {
      Affine subscript = sets_.affine(use.subscripts()[dimension], a());
      if (!subscript.get()) subscript = sets_.unknown(a(), "any" + std::to_string(dimension));
      const Bounds &bounds = use.array()->bounds[dimension];
      if (const Affine lower = sets_.affine(bounds.lower, a()); lower.get())
        reached_ = both(reached_, isl_pw_aff_ge_set(subscript, lower));
      if (const Affine upper = bounds.upper ? sets_.affine(bounds.upper, a()) : Affine(); upper.get())
        reached_ = both(reached_, isl_pw_aff_le_set(subscript, upper));
      element_.push_back(subscript);
    }
    exposed_ = reached_;
  }

  bool complete() const { return isEmpty(exposed_); }

  void subtract(const Access &store, bool comesFirst) {
    const Instance b{'b', store.enclosing};
    const std::size_t shared =
        std::ranges::mismatch(store.enclosing, use_.enclosing).in1 - store.enclosing.begin();
    // Within one trip of the loops that they share, a jump that passes the store by must pass the use by too.
    if (store.leavableDepth > shared || !std::ranges::includes(use_.bypasses, store.bypasses)) return;
    Set covering = sets_.everything();
    // A store under a condition that isl cannot express still precedes a use under the same one, in the same
    // trip of the loops around it.
    std::size_t sameTripUpTo = store.skippable ? shared : 0;
    for (std::size_t depth = 0; depth < store.enclosing.size(); ++depth) {
      bool exact = true;
      covering = both(covering, sets_.where(store.enclosing[depth], b, exact));
      if (!exact && depth >= shared) return;
      if (!exact) sameTripUpTo = std::max(sameTripUpTo, depth + 1);
    }
    for (std::size_t dimension = 0; dimension < element_.size(); ++dimension) {
      const Affine subscript = sets_.affine(store.subscripts()[dimension], b);
      if (!subscript.get()) return;
      covering = both(covering, isl_pw_aff_eq_set(subscript, element_[dimension]));
    }
    Set earlier = sets_.nothing();
    Set sameTrip = sets_.everything();
    for (std::size_t depth = 0; depth < shared; ++depth) {
      if (!store.enclosing[depth].loop()) continue;
      const Loop loop(*store.enclosing[depth].stmt);
      const Affine stored = sets_.index(b, loop);
      const Affine used = sets_.index(a(), loop);
      if (depth >= sameTripUpTo)
        earlier = either(earlier,
                         both(sameTrip, constantOf(loop->range.step) > 0 ? isl_pw_aff_lt_set(stored, used)
                                                                         : isl_pw_aff_gt_set(stored, used)));
      sameTrip = both(sameTrip, isl_pw_aff_eq_set(stored, used));
    }
    if (comesFirst) earlier = either(earlier, sameTrip);
    exposed_ = without(exposed_, IntegerSets::exists('b', both(covering, earlier)));
  }

  ExprPtr completeWhen(const Changes &region) const {
    const Set unsafe = sets_.onlyPrecomputable(exposed_, region);
    const Set useful = without(sets_.onlyPrecomputable(reached_, region), unsafe);
    if (!useful.get() || isEmpty(useful)) return nullptr;
    const ExprPtr test = sets_.toCondition(unsafe);
    return test && constantOf(test) != 1 ? logicalNot(test) : nullptr;
  }

private:
  Instance a() const { return {'a', use_.enclosing}; }

  const Access &use_;
  IntegerSets sets_;
  std::vector<Affine> element_;
  Set reached_;
  Set exposed_;
};

} // namespace

Independence privacy(const Variable *array, const Body &body, bool keepLast, const Changes &nest,
                     const Changes &region) {
  const std::vector<Access> accesses = accessesTo(array, accessesIn(body));
  const Changes within = changingWithin(body);
  const bool onlyJumpsAhead = !jumpsBack(body);
  Independence result;
  for (std::size_t use = 0; use < accesses.size(); ++use) {
    const bool isStore = accesses[use].write;
    if (isStore && (!keepLast || accesses[use].implied || isUniform(accesses[use], nest))) continue;
    Coverage coverage(accesses[use], within);
    for (std::size_t store = 0; store < accesses.size() && !coverage.complete(); ++store)
      if (accesses[store].write && (onlyJumpsAhead || !accesses[store].skippable) &&
          (!isStore || isUniform(accesses[store], nest)))
        coverage.subtract(accesses[store], isStore || store < use);
    if (coverage.complete()) continue;
    const ExprPtr condition = coverage.completeWhen(region);
    if (!condition) return {.holds = false};
    result.conditions.push_back(condition);
  }
  return result;
}

} // namespace f90cuda::analysis
