#include "analysis/dependence.h"
#include "analysis/privacy.h"
#include "sketch.h"

#include <algorithm>

namespace f90cuda::analysis {
namespace {

class Dependence : public Sketch {
protected:
  Independence test(const Stmt &nest, std::size_t level = 0) const {
    const Changes changes(nest);
    return independence(perfectNest(Loop(nest))[level], accessesTo(a->variable, accessesIn(nest)), changes,
                        changes);
  }

  Independence own(const Body &body, bool keepLast = false) const {
    const Changes changes(loop(j, n, body));
    return privacy(a->variable, body, keepLast, changes, changes);
  }

  static bool always(const Independence &result) { return result.holds && result.conditions.empty(); }

  bool allows(const Independence &result, int valueOfM, int valueOfN) const {
    return result.holds && std::ranges::all_of(result.conditions, [&](const ExprPtr &condition) {
             return constantOf(folded(condition, valueOfM, valueOfN)) == 1;
           });
  }

private:
  ExprPtr folded(const ExprPtr &expr, int valueOfM, int valueOfN) const {
    if (expr->op == Op::Constant) return expr;
    if (expr->op == Op::Variable) return integer(expr->variable == m->variable ? valueOfM : valueOfN);
    const ExprPtr left = folded(expr->args[0], valueOfM, valueOfN);
    if (expr->op == Op::Not) return logicalNot(left);
    if (expr->name == "abs") return maximum(left, integer(0) - left);
    const ExprPtr right = folded(expr->args[1], valueOfM, valueOfN);
    if (expr->name == "max") return maximum(left, right);
    if (expr->name == "mod") return left - binary(Op::Divide, left, right) * right;
    return binary(expr->op, left, right);
  }
};

TEST_F(Dependence, NeighboursConflictInEitherDirection) {
  const Independence flow = test(loop(i, n, {set(at(a, i), at(a, i - one))}));
  EXPECT_FALSE(flow.holds);
  EXPECT_EQ(flow.conflict.delay, 1);
  const Independence anti = test(loop(i, n, {set(at(a, i), at(a, i + one))}));
  EXPECT_FALSE(anti.holds);
  EXPECT_EQ(anti.conflict.delay, -1);
}

TEST_F(Dependence, BoundsStepsAndGuardsKeepElementsApart) {
  EXPECT_TRUE(always(test(loop(i, n, {set(at(a, i + n), at(a, i))}))));
  EXPECT_TRUE(always(test(loop(i, n, {set(at(a, i), at(a, i + one))}, two))));
  EXPECT_TRUE(always(test(loop(i, n, {when(above(i, m), {set(at(a, i), at(a, m))})}))));
}

TEST_F(Dependence, AnIndexArrayMayRepeat) { EXPECT_FALSE(test(loop(i, n, {set(at(a, at(b, i)), i)})).holds); }

TEST_F(Dependence, AnOffsetIsTestedAtRunTime) {
  const Independence result = test(loop(i, n, {set(at(a, i + m), at(a, i))}));
  EXPECT_TRUE(result.mayFail);
  for (const int offset : {-100, 0, 100}) EXPECT_TRUE(allows(result, offset, 100)) << offset;
  for (const int offset : {-99, -1, 1, 99}) EXPECT_FALSE(allows(result, offset, 100)) << offset;
}

TEST_F(Dependence, AStepIsTestedAtRunTime) {
  const Independence result = test(loop(i, n, {set(at(a, i), at(a, i + integer(6)))}, m));
  EXPECT_TRUE(allows(result, 4, 100));
  EXPECT_FALSE(allows(result, 3, 100));
}

TEST_F(Dependence, ColumnsMustFitTheirLeadingDimension) {
  const auto columns = [&](const ExprPtr &stride) {
    return test(loop(j, n, {loop(i, n, {set(at(a, i + j * stride), i)})}));
  };
  EXPECT_TRUE(allows(columns(m), 10, 10));
  EXPECT_TRUE(allows(columns(m), -10, 10));
  EXPECT_FALSE(allows(columns(m), 9, 10));
  EXPECT_TRUE(allows(columns(m + two), 8, 10));
  EXPECT_FALSE(allows(columns(m + two), 7, 10));
  EXPECT_TRUE(allows(columns(two * m), 5, 10));
  EXPECT_FALSE(allows(columns(two * m), 4, 10));
}

TEST_F(Dependence, EachLoopOfANestIsJudgedAlone) {
  const Stmt nest = loop(j, n, {loop(i, n, {set(at(a, i), at(a, i) * j)})});
  EXPECT_FALSE(test(nest, 0).holds);
  EXPECT_TRUE(always(test(nest, 1)));
}

using Privacy = Dependence;

TEST_F(Privacy, StoresMustComeBeforeReads) {
  const Stmt fill = loop(i, n, {set(at(a, i), j)});
  const Stmt use = loop(i, n, {set(s, at(a, i))});
  EXPECT_TRUE(always(own({fill, use})));
  EXPECT_FALSE(own({use, fill}).holds);
}

TEST_F(Privacy, TheFilledPartIsTestedAtRunTime) {
  const Independence result = own({loop(i, m, {set(at(a, i), j)}), loop(i, n, {set(s, at(a, i))})});
  EXPECT_TRUE(allows(result, 10, 10));
  EXPECT_FALSE(allows(result, 9, 10));
}

TEST_F(Privacy, AConditionalStoreCountsOnlyWithItsAlternative) {
  const ExprPtr test = above(at(b, j), s);
  const Stmt store = set(at(a, one), j);
  const Stmt use = set(s, at(a, one));
  EXPECT_FALSE(own({when(test, {store}), use}).holds);
  EXPECT_TRUE(always(own({when(test, {store}, {store}), use})));
  EXPECT_TRUE(always(own({when(test, {store, use})})));
}

TEST_F(Privacy, AJumpMayPassAStoreOnlyIfItPassesTheRead) {
  const Stmt leave = when(above(at(b, j), one), {makeGoto(7)});
  const Stmt label = makeLabel(7);
  const Stmt store = set(at(a, one), j);
  const Stmt use = set(s, at(a, one));
  EXPECT_TRUE(always(own({leave, store, use, label})));
  EXPECT_FALSE(own({leave, store, label, use}).holds);
  EXPECT_FALSE(own({loop(i, two, {set(at(a, i), j), leave}), set(s, at(a, two)), label}, true).holds);
}

TEST_F(Privacy, LastValuesNeedTheSameStoresInEveryIteration) {
  const Body body{set(at(a, at(b, j)), j)};
  EXPECT_TRUE(own(body).holds);
  EXPECT_FALSE(own(body, true).holds);
}

} // namespace
} // namespace f90cuda::analysis
