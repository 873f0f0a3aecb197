#include "support/timings.h"

#include <gtest/gtest.h>

#include <ctime>
#include <stdexcept>

namespace f90cuda::support {
namespace {

void spend(double seconds) {
  const std::clock_t start = std::clock();
  while (static_cast<double>(std::clock() - start) < seconds * CLOCKS_PER_SEC) {
  }
}

TEST(Timings, NestedWorkIsChargedToTheInnerName) {
  Timings timings(true);
  timings.time("outer", [&] {
    for (int i = 0; i < 2; ++i) timings.time("inner", [] { spend(0.025); });
  });
  ASSERT_EQ(timings.entries().size(), 2U);
  EXPECT_EQ(timings.entries()[0].name, "outer");
  EXPECT_LT(timings.entries()[0].seconds, 0.025);
  EXPECT_GT(timings.entries()[1].seconds, 0.049);
}

TEST(Timings, WorkThatThrowsEnds) {
  Timings timings(true);
  EXPECT_THROW(timings.time("refused", [] { throw std::runtime_error("no"); }), std::runtime_error);
  spend(0.025);
  timings.time("next", [] {});
  EXPECT_LT(timings.entries()[0].seconds, 0.025);
}

TEST(Timings, WhileOffItOnlyRunsTheWork) {
  Timings timings;
  int value = 0;
  timings.time("pass", [&]() -> int & { return value; }) = 3;
  timings.add("tool", 1);
  EXPECT_EQ(value, 3);
  EXPECT_EQ(asTable("heading", timings), "");
}

TEST(Timings, TheTableAddsUpByName) {
  Timings timings(true);
  timings.add("b", 1.5);
  timings.add("a", 0.25);
  timings.add("b", 1);
  EXPECT_EQ(asTable("tools", timings), "tools\n     2.500  b\n     0.250  a\n     2.750  total\n");
}

} // namespace
} // namespace f90cuda::support
