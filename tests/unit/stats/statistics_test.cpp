#include "stats/moments.h"
#include "stats/progress.h"
#include "tool.h"

#include <cmath>

namespace f90cuda::stats {
namespace {

class OnTarget : public Tool, public testing::WithParamInterface<const char *> {
protected:
  std::string statistics(const std::string &contents) {
    EXPECT_EQ(run(contents, {"--target", GetParam()}), 0) << errors;
    return out;
  }
};
INSTANTIATE_TEST_SUITE_P(All, OnTarget, testing::Values("serial", "cpu", "sim"));

TEST_P(OnTarget, PrintsFiveLines) {
  EXPECT_EQ(statistics("0.5 2.5\n4.5"), "Maximum: 4.5\nMinimum: 0.5\nMean: 2.5\nVariance: 4\nStd Dev: 2\n");
  EXPECT_EQ(errors, "");
}

TEST_P(OnTarget, DoesNotCancel) {
  statistics("1000000000 1000000001 1000000002 1000000003");
  EXPECT_EQ(printed("Variance:"), 5.0 / 3);
  statistics("1e16 1 -1e16");
  EXPECT_EQ(printed("Mean:"), 1.0 / 3);
  EXPECT_TRUE(contains(statistics(repeated("0.1\n", 700'001)), "Mean: 0.1\nVariance: 0\nStd Dev: 0\n"));
}

TEST_P(OnTarget, SurvivesAnOutlierInFirstPlace) {
  constexpr double count = 100'001, far = 1e9 - 0.1;
  statistics("1e9\n" + repeated("0.1\n", count - 1));
  EXPECT_NEAR(printed("Variance:") / (far * far / count), 1, 1e-13);
}

TEST_P(OnTarget, HasADeviationWhenTheVarianceIsOutOfRange) {
  EXPECT_TRUE(contains(statistics("1.5e308 0 -1.5e308"), "Mean: 0\nVariance: inf\nStd Dev: 1.5e+308\n"));
  EXPECT_TRUE(contains(statistics("-1e-300 0 1e-300"), "Variance: 0\nStd Dev: 1e-300\n"));
  EXPECT_TRUE(contains(statistics("-5e-324 0 5e-324"), "Std Dev: 5e-324\n"));
}

TEST_P(OnTarget, CountsAndSumsBeyondIntegers) {
  statistics("9223372036854775807 9223372036854775807 0 0");
  EXPECT_EQ(printed("Mean:"), 0x1p62);
  ASSERT_EQ(run("3000000000*1 3000000000*3 1 3", {"--json", "--population", "--target", GetParam()}), 0);
  EXPECT_TRUE(contains(out, R"("mean": 2, "variance": 1, "std_dev": 1, "count": 6000000002,)"));
}

TEST_P(OnTarget, FollowsIeeeForInfinities) {
  EXPECT_EQ(statistics("1 inf 2"), "Maximum: inf\nMinimum: 1\nMean: inf\nVariance: nan\nStd Dev: nan\n");
  EXPECT_TRUE(contains(statistics("-Infinity 1 +Inf"), "Mean: nan\n"));
  EXPECT_TRUE(contains(statistics("-inf -inf"), "Mean: -inf\nVariance: nan\n"));
}

TEST_P(OnTarget, MergesManyWindows) {
  constexpr double count = 500'000;
  std::string text;
  for (int value = 1; value <= count; ++value) text += std::to_string(value) + '\n';
  EXPECT_TRUE(contains(statistics(text), "Maximum: 500000\nMinimum: 1\nMean: 250000.5\n"));
  EXPECT_NEAR(printed("Variance:") / (count * (count + 1) / 12), 1, 1e-14);
}

TEST_F(Tool, OneValueHasOnlyAPopulationVariance) {
  ASSERT_EQ(run("7", {"--json"}), 0);
  EXPECT_TRUE(contains(out, R"("variance": "nan")"));
  ASSERT_EQ(run("7", {"--population"}), 0);
  EXPECT_EQ(printed("Variance:"), 0);
}

TEST_F(Tool, ComparesTargets) {
  ASSERT_EQ(run("1 2 3", {"--compare", "--target", "sim"}), 0) << errors;
  for (const char *part : {"Mean: 2\n", "copy ms", "\nserial ", "\ncpu ", "\nsim ", "agree"})
    EXPECT_TRUE(contains(out, part));
}

TEST(Agreement, AllowsOnlyRounding) {
  EXPECT_TRUE(agree({3, 1, 3, 6, 2}, {3, 1, 3, 6, 2 + 1e-14}));
  EXPECT_FALSE(agree({3, 1, 3, 6, 2}, {3, 1, 3, 6, 2 + 1e-10}));
  EXPECT_FALSE(agree({3, 1, 3, 6, 2}, {3, 1, 3, 6 + 1e-10, 2}));
  EXPECT_FALSE(agree({3, 1, 3, 6, 2}, {4, 1, 3, 6, 2}));
}

TEST(ProgressBar, AppearsLateAndIsErased) {
  std::ostringstream terminal;
  {
    Progress progress(&terminal, 8'000'000);
    progress.update(1'000'000, 0.1);
    EXPECT_EQ(terminal.str(), "");
    progress.update(4'000'000, 1);
  }
  EXPECT_EQ(terminal.str(), "\r[" + std::string(20, '#') + std::string(20, ' ') + "]  50% 4 MB\r\033[K");
}

} // namespace
} // namespace f90cuda::stats
