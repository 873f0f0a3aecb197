#include "f90cuda/launch/operand.h"

#include <gtest/gtest.h>
#include <vector>

namespace f90cuda {
namespace {

bool holds(Interval range, Index value) { return range.low <= value && value <= range.high; }

/// Every small interval, with each value in it.
std::vector<std::pair<Interval, Index>> samples() {
  constexpr Index reach = 3;
  std::vector<std::pair<Interval, Index>> all;
  for (Index value = -reach; value <= reach; ++value)
    for (const Index low : {-Interval::infinity, -reach, value})
      for (const Index high : {value, reach, Interval::infinity})
        all.emplace_back(Interval(low, high), value);
  return all;
}

TEST(Interval, ResultsHoldEveryValue) {
  for (const auto &[left, x] : samples())
    for (const auto &[right, y] : samples()) {
      ASSERT_TRUE(holds(left + right, x + y) && holds(left - right, x - y) && holds(left * right, x * y));
      ASSERT_TRUE(holds(interval::min(left, right), std::min(x, y)) &&
                  holds(interval::max(left, right), std::max(x, y)));
      ASSERT_TRUE(holds(interval::abs(left), std::abs(x)));
      if (y == 0) continue;
      ASSERT_TRUE(holds(left / right, x / y) && holds(interval::mod(left, right), x % y));
      ASSERT_TRUE(holds(interval::modulo(left, right), (x % y + y) % y));
    }
}

TEST(Interval, ALoopHoldsEveryIteration) {
  for (const auto &[first, from] : samples())
    for (const auto &[last, to] : samples())
      for (const auto &[step, by] : samples()) {
        Index trips = 0;
        for (Index index = from; by != 0 && (to - index) * by >= 0; index += by, ++trips)
          ASSERT_TRUE(holds(interval::loop(first, last, step), index));
        ASSERT_LE(trips, interval::mostTrips(first, last, step));
      }
}

TEST(Interval, AKnownLoopIsExact) {
  EXPECT_EQ(interval::loop(1, 10, 4).high, 9);
  EXPECT_EQ(interval::loop(10, 1, -4).low, 2);
  EXPECT_TRUE(interval::loop(1, 0, 1).empty());
  EXPECT_FALSE((Interval(Index{1} << 40) * Interval(Index{1} << 40)).boundedAbove());
}

constexpr std::int64_t base = 4096;
constexpr std::int64_t vectorWords[] = {base, 1, 100};
constexpr std::int64_t matrixWords[] = {base, 1, 10, 1, 10};
using Vector = ArrayOperand<char, 1>;
using Matrix = ArrayOperand<char, 2>;

TEST(Operand, AnEstimateEndsAtTheBounds) {
  Vector array("a", Trust::Declared, vectorWords);
  array.perhaps(Use::Read, {Interval()});
  array.perhaps(Use::Write, {Interval(0, 101)});
  EXPECT_EQ(array.reads.end, base + 100U);
  EXPECT_EQ(array.writes.begin, base + 0U);
  EXPECT_EQ(array.writes.end, base + 100U);
  EXPECT_TRUE(array.certain.empty());
}

TEST(Operand, AccessesOutweighADeclaration) {
  Vector sure("a", Trust::Declared, vectorWords);
  sure.surely(Use::Read, {Interval(1, 120)});
  EXPECT_EQ(sure.certain.end, base + 120U);
  Vector likely("a", Trust::Declared, vectorWords);
  likely.perhaps(Use::Read, {Interval(1, 500)});
  EXPECT_EQ(likely.reads.end, base + 500U);
  EXPECT_TRUE(likely.assumedSize);
}

TEST(Operand, TrueBoundsMayNotBePassed) {
  Vector array("a", Trust::True, vectorWords);
  array.surely(Use::Read, {Interval(1, 101)});
  EXPECT_FALSE(array.usable());
}

TEST(Operand, AMissingArrayMattersOnlyIfItIsSurelyUsed) {
  const std::int64_t absent[3] = {};
  Vector array("a", Trust::True, absent);
  array.perhaps(Use::Read, {1});
  EXPECT_TRUE(array.usable());
  array.surely(Use::Read, {1});
  EXPECT_FALSE(array.usable());
}

TEST(Operand, OnlyAStoreWithoutGapsOverwrites) {
  for (const Index rows : {9, 10}) {
    Matrix array("a", Trust::True, matrixWords);
    array.surely(Use::Overwrite, {Interval(1, rows), Interval(2, 5)});
    EXPECT_EQ(array.overwritten, rows == 10);
  }
}

} // namespace
} // namespace f90cuda
