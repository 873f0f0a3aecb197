#include "analysis/polynomial.h"
#include "analysis/scalars.h"
#include "ir/walk.h"
#include "sketch.h"

namespace f90cuda::analysis {
namespace {

class Scalars : public Sketch {
protected:
  ScalarRoles roles(const Body &body, bool mayReorder = true) const {
    return classifyScalars(body, Changes(loop(i, n, body)), {}, mayReorder);
  }

  const ExprPtr x = declare("x", {Category::Real, 8}), y = declare("y", {Category::Real, 8});
  const ExprPtr item = at(a, i);
  const VariableList onlyS{s->variable};
};

using Updates = Scalars;

TEST_F(Updates, TheTargetMayStandAnywhereInAChain) {
  const Stmt update = set(s, item + s - j);
  EXPECT_EQ(updateOf(update), Combine::Sum);
  EXPECT_TRUE(expand(incrementOf(update) - item + j).empty());
  EXPECT_EQ(updateOf(set(item, j * item)), Combine::Product);
  EXPECT_EQ(updateOf(set(s, maximum(maximum(j, s), item))), Combine::Max);
}

TEST_F(Updates, OtherUsesOfTheTargetAreNone) {
  for (const ExprPtr &value : {item - s, s + s, two * s + item, s + at(a, s), maximum(s + one, item)})
    EXPECT_FALSE(updateOf(set(s, value)));
  EXPECT_FALSE(updateOf(set(item, at(a, j) + one)));
}

TEST_F(Updates, AnArgMaxIsSeenFromItsCandidate) {
  const ArgMax mirrored = argMaxOf(when(above(s, item), {set(t, i), set(s, item)})).value_or(ArgMax{});
  EXPECT_EQ(mirrored.comparison, Op::Less);
  EXPECT_EQ(mirrored.companions, VariableList{t->variable});
  const ArgMax negated = argMaxOf(when(logicalNot(above(x, y)), {set(x, y)})).value_or(ArgMax{});
  EXPECT_EQ(negated.comparison, Op::GreaterEqual);
  EXPECT_TRUE(negated.takesNaN);
  EXPECT_FALSE(argMaxOf(when(above(item, s), {set(t, s), set(s, item)})));
  EXPECT_FALSE(argMaxOf(when(above(item, s), {set(s, item + one)})));
}

TEST_F(Scalars, AReductionHasOneOperationAndNoOtherReader) {
  EXPECT_EQ(roles({set(s, s + item), set(s, s - i)}).reductions.size(), 1U);
  EXPECT_EQ(roles({set(s, s + item), set(s, s * two)}).carried, onlyS);
  EXPECT_EQ(roles({set(s, s + item), set(at(b, i), s)}).carried, onlyS);
}

TEST_F(Scalars, RealSumsMayHaveToKeepTheirOrder) {
  EXPECT_TRUE(roles({set(x, x + y)}).carried.empty());
  EXPECT_EQ(roles({set(x, x + y)}, false).carried, VariableList{x->variable});
}

TEST_F(Scalars, AConditionalValueIsCarriedUnlessItsUseHasTheSameCondition) {
  const Stmt define = when(above(item, one), {set(s, i)});
  const Stmt use = set(at(b, i), s);
  EXPECT_EQ(roles({define, use}).carried, onlyS);
  const Stmt guardedUse = when(above(item, one), {use});
  EXPECT_EQ(roles({define, guardedUse}).privates, onlyS);
  EXPECT_EQ(roles({define, set(item, two), guardedUse}).carried, onlyS);
}

TEST_F(Scalars, AGuardThatNeverChangesMayLeaveTheEntryValue) {
  const Stmt use = set(at(b, i), s);
  EXPECT_EQ(roles({when(above(m, one), {set(s, i)}), use}).keepEntryValue, onlyS);
  EXPECT_EQ(roles({loop(j, m, {set(s, j)}), use}).keepEntryValue, onlyS);
  EXPECT_EQ(roles({loop(j, item, {set(s, j)}), use}).carried, onlyS);
}

} // namespace
} // namespace f90cuda::analysis
