#include "analysis/privacy.h"

#include "analysis/delinearize.h"
#include "analysis/filled_prefix.h"
#include "analysis/integer_sets.h"
#include "analysis/scalar_flow.h"
#include "analysis/scalar_values.h"
#include "ir/print.h"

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

class Coverage {
public:
  Coverage(const Access &use, const Changes &within) : use_(use), sets_(within) {
    reached_ = sets_.domain(a());
    for (std::size_t dimension = 0; dimension < use.subscripts().size(); ++dimension) {
      Affine subscript = sets_.affine(use.subscripts()[dimension], a());
      if (!subscript.get()) subscript = sets_.unknown(a(), "any" + std::to_string(dimension));
      // A subscript that has been taken apart has no bounds of its own.
      const bool isAsDeclared = std::ssize(use.subscripts()) == use.array()->rank();
      const Bounds bounds = isAsDeclared ? use.array()->bounds[dimension] : Bounds{};
      if (const Affine lower = bounds.lower ? sets_.affine(bounds.lower, a()) : Affine(); lower.get())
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

bool hasSamePlace(const Access &one, const Access &other) {
  return one.write == other.write && one.skippable == other.skippable && one.implied == other.implied &&
         one.leavableDepth == other.leavableDepth && one.enclosing == other.enclosing &&
         one.bypasses == other.bypasses && equal(one.element, other.element);
}

/// An access that repeats an earlier one neither covers more, nor is covered less. Large bodies have many.
std::vector<Access> withoutRepeats(const std::vector<Access> &accesses) {
  std::vector<Access> result;
  std::map<std::pair<const Stmt *, std::string>, std::vector<std::size_t>> alike;
  for (const Access &access : accesses) {
    auto &earlier =
        alike[{access.enclosing.empty() ? nullptr : access.enclosing.back().stmt, toString(access.element)}];
    if (std::ranges::any_of(earlier, [&](std::size_t old) { return hasSamePlace(result[old], access); }))
      continue;
    earlier.push_back(result.size());
    result.push_back(access);
  }
  return result;
}

bool differInAConstant(const Access &one, const Access &other) {
  return !std::ranges::equal(
      one.subscripts(), other.subscripts(), [](const ExprPtr &left, const ExprPtr &right) {
        return !constantOf(left) || !constantOf(right) || constantOf(left) == constantOf(right);
      });
}

/// A callee steps by its dummy's extent, which is never negative, where its caller steps by a plain number.
/// Returns what must hold for the two to be the same.
std::vector<ExprPtr> dropClamps(std::vector<Access> &accesses, const Changes &region) {
  std::vector<ExprPtr> conditions;
  for (Access &access : accesses)
    access.element = rewrite(access.element, [&](const ExprPtr &node) -> ExprPtr {
      if (!calls(*node, Intrinsic::Max) || node->args.size() != 2 || constantOf(node->args[1]) != 0 ||
          !region.isPrecomputable(node))
        return nullptr;
      conditions.push_back(binary(Op::GreaterEqual, node->args[0], integer(0)));
      return node->args[0];
    });
  return conditions;
}

Independence coverReads(const std::vector<Access> &accesses, const Body &body, bool keepLast,
                        const Changes &nest, const Changes &region) {
  const Changes within = changingWithin(body);
  const bool onlyJumpsAhead = !jumpsBack(body);
  std::vector<bool> uniform;
  uniform.reserve(accesses.size());
  for (const Access &access : accesses)
    uniform.push_back(keepLast && access.write && isUniform(access, nest));
  Independence result;
  for (std::size_t use = 0; use < accesses.size(); ++use) {
    const bool isStore = accesses[use].write;
    if (isStore && (!keepLast || accesses[use].implied || uniform[use])) continue;
    Coverage coverage(accesses[use], within);
    bool isComplete = coverage.complete();
    for (std::size_t store = 0; store < accesses.size() && !isComplete; ++store) {
      if (!accesses[store].write || (!onlyJumpsAhead && accesses[store].skippable) ||
          (isStore && !uniform[store]) || differInAConstant(accesses[store], accesses[use]))
        continue;
      coverage.subtract(accesses[store], isStore || store < use);
      isComplete = coverage.complete();
    }
    if (isComplete) continue;
    const ExprPtr condition = coverage.completeWhen(region);
    if (!condition) return {.holds = false};
    result.conditions.push_back(condition);
  }
  return result;
}

/// The body of the innermost loop around all the accesses, or null.
const Body *innermostBodyAround(const std::vector<Access> &accesses) {
  const Body *innermost = nullptr;
  for (std::size_t depth = 0; !accesses.empty() && depth < accesses[0].enclosing.size(); ++depth) {
    const Enclosing &outer = accesses[0].enclosing[depth];
    const auto isInside = [&](const Access &access) {
      return depth < access.enclosing.size() && access.enclosing[depth] == outer;
    };
    if (!std::ranges::all_of(accesses, isInside)) break;
    if (outer.loop()) innermost = &outer.loop()->body;
  }
  return innermost;
}

} // namespace

bool isUniform(const Access &access, Changes varying) {
  for (const Enclosing &outer : access.enclosing) {
    bool same = !outer.stmt->is<While>();
    forEachRead(*outer.stmt, [&](const ExprPtr &read) { same = same && varying.isInvariant(read); });
    if (!same) return false;
    if (outer.loop()) varying = varying.without(outer.index());
  }
  return !access.skippable && varying.isInvariant(access.subscripts());
}

Independence privacy(const Variable *array, const Body &body, bool keepLast, const Changes &nest,
                     const Changes &region) {
  std::vector<Access> accesses = withoutRepeats(accessesTo(array, accessesIn(body)));
  Independence result = coverReads(accesses, body, keepLast, nest, region);
  if (result.holds) return result;
  if (!keepLast && readsOnlyFilledPrefix(array, body)) return {};
  // More scalars keep their values through one trip of an inner loop.
  if (const Body *inner = keepLast ? nullptr : innermostBodyAround(accesses)) {
    const Body trip = withScalarsSpelledOut(*inner);
    const Independence local =
        coverReads(withoutRepeats(accessesTo(array, accessesIn(trip))), trip, false, nest, region);
    if (local.holds && local.conditions.empty()) return {};
  }
  // Equal parts make equal subscripts, so it does not matter whether the parts overlap.
  const std::vector<ExprPtr> unclamped = dropClamps(accesses, region);
  if (delinearize(accesses, nest, region).empty()) return result;
  result = coverReads(accesses, body, keepLast, nest, region);
  result.conditions.insert(result.conditions.end(), unclamped.begin(), unclamped.end());
  return result;
}

} // namespace f90cuda::analysis
