#include "analysis/order.h"

#include "analysis/integer_sets.h"
#include "analysis/thresholds.h"

namespace f90cuda::analysis {

using namespace loops;

namespace {

/// The executions of `first` and `second` that use one element, in that order.
class OrderedUses {
public:
  OrderedUses(const Access &first, const Access &second, bool isFirstInText, const Changes &nest)
      : sets(nest), first_(first), second_(second) {
    pairs = both(both(sets.domain(a()), sets.domain(b())), inOrder(isFirstInText));
    for (std::size_t dimension = 0; dimension < first.subscripts().size(); ++dimension) {
      const Affine left = sets.affine(first.subscripts()[dimension], a());
      const Affine right = sets.affine(second.subscripts()[dimension], b());
      if (left.get() && right.get()) pairs = both(pairs, isl_pw_aff_eq_set(left, right));
    }
  }

  Instance a() const { return {'a', first_.enclosing}; }
  Instance b() const { return {'b', second_.enclosing}; }

  IntegerSets sets;
  Set pairs;

private:
  Set inOrder(bool isFirstInText) const {
    Set earlier = sets.nothing();
    Set sameTrip = sets.everything();
    const auto shared = std::ranges::mismatch(first_.enclosing, second_.enclosing).in1;
    for (auto outer = first_.enclosing.begin(); outer != shared; ++outer) {
      if (outer->branch()) continue;
      const auto step = outer->loop() ? constantOf(outer->loop()->range.step) : std::nullopt;
      if (!step) return either(earlier, sameTrip);
      const Affine one = sets.index(a(), Loop(*outer->stmt)), other = sets.index(b(), Loop(*outer->stmt));
      earlier = either(
          earlier, both(sameTrip, *step > 0 ? isl_pw_aff_lt_set(one, other) : isl_pw_aff_gt_set(one, other)));
      sameTrip = both(sameTrip, isl_pw_aff_eq_set(one, other));
    }
    return isFirstInText ? either(earlier, sameTrip) : earlier;
  }

  const Access &first_;
  const Access &second_;
};

/// One access for all that differ only in what `loops` do not decide, such as a component. It may reach any
/// element that they do, in any order, so a large body makes few pairs.
std::vector<Access> summarized(const std::vector<Access> &accesses, const std::vector<Range> &loops) {
  const auto isMoved = [&](std::size_t dimension) {
    return std::ranges::any_of(accesses, [&](const Access &access) {
      return std::ranges::any_of(
          loops, [&](const Range &range) { return mentions(access.subscripts()[dimension], range.index); });
    });
  };
  std::vector<bool> moved(accesses[0].subscripts().size());
  for (std::size_t dimension = 0; dimension < moved.size(); ++dimension)
    moved[dimension] = isMoved(dimension);
  std::vector<Access> result;
  for (Access access : accesses) {
    std::vector<ExprPtr> args = access.element->args;
    for (std::size_t dimension = 0; dimension < moved.size(); ++dimension)
      if (!moved[dimension]) args[dimension + 1] = integer(0);
    access.element = withArgs(*access.element, std::move(args));
    const auto matters = [&](const Enclosing &outer) {
      return outer.loop() && (mentions(access.element, outer.index()) ||
                              std::ranges::count(loops, outer.index(), &Range::index) != 0);
    };
    const auto pinsTrip = [&](const Enclosing &outer) {
      return outer.branch() && outer.branch()->condition->op == Op::Equal;
    };
    while (!matters(access.enclosing.back()) && !pinsTrip(access.enclosing.back()))
      access.enclosing.pop_back();
    if (std::ranges::none_of(result, [&](const Access &old) {
          return old.write == access.write && old.enclosing == access.enclosing &&
                 equal(old.element, access.element);
        }))
      result.push_back(std::move(access));
  }
  return result;
}

ExprPtr neverFallWhen(const std::vector<ExprPtr> &measures, const std::vector<Range> &loops,
                      OrderedUses &uses, const Changes &region) {
  IntegerSets &sets = uses.sets;
  Set falling = sets.nothing();
  for (const ExprPtr &measure : measures)
    falling =
        either(falling, isl_pw_aff_lt_set(sets.affine(measure, uses.b()), sets.affine(measure, uses.a())));
  falling = both(falling, uses.pairs);
  if (isEmpty(falling)) return logical(true);
  const Set unsafe = sets.onlyPrecomputable(falling, region);
  Set areLong = sets.everything();
  for (const Range &range : loops)
    areLong = both(areLong, isl_pw_aff_ge_set(sets.affine((range.last - range.first) * range.step, uses.a()),
                                              sets.constant(fewestColumns)));
  const Set useful = without(areLong, unsafe);
  const ExprPtr test = useful.get() && !isEmpty(useful) ? sets.toCondition(unsafe) : nullptr;
  return test && constantOf(test) != 1 ? logicalNot(test) : nullptr;
}

} // namespace

bool mayReadStored(const std::vector<Access> &accesses, const Changes &nest) {
  return std::ranges::any_of(accesses, [&](const Access &store) {
    return store.write && !store.implied && std::ranges::any_of(accesses, [&](const Access &read) {
             return !read.write && !isEmpty(OrderedUses(store, read, &store < &read, nest).pairs);
           });
  });
}

ExprPtr neverFallWhen(const std::vector<ExprPtr> &measures, const std::vector<Range> &loops,
                      const std::vector<Access> &accesses, const Changes &nest, const Changes &region) {
  const std::vector<Access> few = summarized(accesses, loops);
  std::vector<ExprPtr> tests;
  for (const Access &first : few)
    for (const Access &second : few) {
      if (!first.write && !second.write) continue;
      // A summary keeps its place among the nests. Within one point no measure falls, whatever the order.
      OrderedUses uses(first, second, &first < &second, nest);
      const ExprPtr test = neverFallWhen(measures, loops, uses, region);
      if (!test) return nullptr;
      if (std::ranges::none_of(tests, [&](const ExprPtr &known) { return equal(known, test); }))
        tests.push_back(test);
    }
  ExprPtr all = logical(true);
  for (const ExprPtr &test : tests) all = binary(Op::And, all, test);
  return all;
}

} // namespace f90cuda::analysis
