#include "analysis/hull.h"
#include "analysis/polynomial.h"
#include "ir/walk.h"
#include "sketch.h"

namespace f90cuda::analysis {
namespace {

using Polynomials = Sketch;

TEST_F(Polynomials, LikeTermsCancelWhateverTheOrderOfTheirFactors) {
  EXPECT_TRUE(expand((i + j) * (i - j) - i * i + j * j).empty());
  EXPECT_EQ(expand((i + one) * (n + two)).size(), 4U);
}

TEST_F(Polynomials, AChosenFactorStaysWhole) {
  const Polynomial terms =
      expand(j * (n + two), [&](const ExprPtr &factor) { return !mentions(factor, j->variable); });
  ASSERT_EQ(terms.size(), 1U);
  EXPECT_TRUE(sameFactors(terms[0].factors, {j, n + two}));
}

TEST_F(Polynomials, CoefficientsNeverOverflow) {
  const ExprPtr large = integer(std::int64_t{1} << 39);
  const Polynomial terms = expand(large * (large * i));
  ASSERT_EQ(terms.size(), 1U);
  EXPECT_EQ(terms[0].coefficient, 1);
}

TEST_F(Polynomials, OnlyALinearIndexHasASlope) {
  EXPECT_EQ(constantOf(slope(two * (n - i), i->variable)), -2);
  EXPECT_EQ(constantOf(slope(n * j, i->variable)), 0);
  EXPECT_TRUE(equal(slope(j + (i - one) * n, i->variable), n));
  EXPECT_FALSE(slope(i * i, i->variable));
  EXPECT_FALSE(slope(at(a, i), i->variable));
  EXPECT_FALSE(slope(convert(i, {Category::Integer, 1}), i->variable));
}

TEST_F(Polynomials, AHullFollowsTriangularBounds) {
  const Stmt nest = loop(j, n, {loop(i, j, {set(at(a, i + j), at(a, i + j - one))})});
  const Bounds hull = hullOf(accessesIn(nest), 0);
  EXPECT_EQ(constantOf(hull.lower), 1);
  EXPECT_TRUE(expand(hull.upper - two * n).empty());
  const Stmt squares = loop(i, n, {set(at(a, i * i), one)});
  EXPECT_FALSE(hullOf(accessesIn(squares), 0).upper);
}

} // namespace
} // namespace f90cuda::analysis
