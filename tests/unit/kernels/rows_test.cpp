#include "f90cuda/rows.h"
#include "kernels/rows_planner.h"
#include "target.h"

#include <algorithm>
#include <random>

namespace f90cuda {
namespace {

using Lengths = std::vector<Index>;

constexpr RowSchedule schedules[] = {RowSchedule::Auto, RowSchedule::Thread, RowSchedule::Warp,
                                     RowSchedule::Entry};

class Rows : public OnTarget {
protected:
  /// `how` is a key or a UniformRows.
  template <class How> std::vector<RowResult> run(const Lengths &lengths, How how, RowSchedule schedule) {
    static RowsKernels kernels{&bodiesModule, "WeighRows"};
    const WeighRows body{target.upload(lengths), target.upload(std::vector<RowResult>(lengths.size()))};
    choice = runRows(target, kernels, body, std::ssize(lengths), how, schedule);
    return target.download(body.results, lengths.size());
  }

  template <class How> void check(const Lengths &lengths, How how, RowSchedule schedule) {
    SCOPED_TRACE(testing::Message() << lengths.size() << " rows, schedule " << static_cast<int>(schedule));
    const std::vector<RowResult> results = run(lengths, how, schedule), again = run(lengths, how, schedule);
    for (Index row = 0; row < std::ssize(lengths); ++row) {
      WeighRows::Totals expected;
      for (Index k = 0; k < lengths[row]; ++k) WeighRows{}.entry({row}, k, expected);
      const RowResult &result = results[row];
      ASSERT_EQ(std::tuple(result.sum, result.last, result.ends), std::tuple(expected.sum, expected.last, 1))
          << "row " << row;
      ASSERT_NEAR(result.harmonic, expected.harmonic, schedule == RowSchedule::Thread ? 0 : 1e-10);
      ASSERT_EQ(result.harmonic, again[row].harmonic);
    }
  }

  void checkEverySchedule(const Lengths &lengths) {
    for (const RowSchedule schedule : schedules) check(lengths, newKey(), schedule);
  }

  static std::uint64_t newKey() {
    static std::uint64_t last = 0;
    return ++last;
  }

  static Lengths powerLaw(Index rows) {
    std::mt19937 random(rows);
    Lengths lengths(rows);
    for (Index &length : lengths) length = 20000 / (random() % 10000 + 1) - 2;
    return lengths;
  }

  RowChoice choice;
};

TEST_F(Rows, OfEqualLength) {
  for (const Index length : {1, 3, 4, 5, 9, 31, 64, 129, 257, 1000, 20011})
    checkEverySchedule(Lengths(sized(60000, 600000) / (length + 20), length));
}

TEST_F(Rows, EmptyNegativeOrAbsent) {
  checkEverySchedule({});
  checkEverySchedule({0});
  checkEverySchedule(Lengths(3000, 0));
  checkEverySchedule({-5, 3, -1, 0, 700, -70000});
}

TEST_F(Rows, GiantAmongShortOnes) {
  for (const Index where : {0, 1234, 2999}) {
    Lengths lengths(3000, 2);
    lengths[where] = sized(100003, 1000003);
    checkEverySchedule(lengths);
  }
}

TEST_F(Rows, FewAndLong) {
  checkEverySchedule({sized(100003, 1000003)});
  checkEverySchedule({70001, 0, 0, 50000, 16384, 1});
}

TEST_F(Rows, CutAtEveryOffset) {
  Lengths lengths;
  for (Index length = 250; length < 520; ++length) lengths.push_back(length);
  checkEverySchedule(lengths);
}

TEST_F(Rows, OfAPowerLaw) { checkEverySchedule(powerLaw(sized(10000, 100000))); }

TEST_F(Rows, OutdatedKeyStillGivesTheAnswer) {
  const std::uint64_t key = newKey();
  Lengths lengths = powerLaw(5000);
  check(lengths, key, RowSchedule::Entry);
  std::ranges::reverse(lengths);
  check(lengths, key, RowSchedule::Entry);
}

TEST_F(Rows, OfKnownLength) {
  for (const Adjacent adjacent : {Adjacent::Entries, Adjacent::Rows})
    for (const auto &[rows, length] :
         {std::pair{1, 50001}, {3, 20001}, {40, 2001}, {301, 301}, {9001, 5}, {7, 0}})
      for (const RowSchedule schedule : {RowSchedule::Auto, RowSchedule::Thread})
        check(Lengths(rows, length), UniformRows{length, adjacent}, schedule);
}

TEST_F(Rows, ChoiceFollowsTheLengths) {
  if (!target.onDevice()) GTEST_SKIP() << "the CPU does not plan";
  Lengths lengths(20000, 4);
  run(lengths, newKey(), RowSchedule::Auto);
  EXPECT_EQ(choice.schedule, RowSchedule::Thread);
  run(Lengths(2000, 100), newKey(), RowSchedule::Auto);
  EXPECT_EQ(choice.schedule, RowSchedule::Warp);

  const std::uint64_t key = newKey();
  run(lengths, key, RowSchedule::Auto);
  lengths[7] = 80000;
  run(lengths, key, RowSchedule::Auto);
  EXPECT_EQ(choice.schedule, RowSchedule::Thread) << "the plan was not kept";
  run(lengths, newKey(), RowSchedule::Auto);
  EXPECT_EQ(choice.schedule, RowSchedule::Entry);
}

TEST_F(Rows, LongerThan32Bits) {
  if (target.place() != Place::Gpu) GTEST_SKIP() << "too slow without a GPU";
  const Index periods = 4300000, length = periods * 1009;
  for (const RowSchedule schedule : {RowSchedule::Warp, RowSchedule::Entry}) {
    const RowResult result = run({3, length}, newKey(), schedule)[1];
    EXPECT_EQ(result.sum, periods * (1009 * 1010 / 2));
    EXPECT_EQ(result.last, length - 1);
  }
}

TEST(RowPlanner, FillsTheDeviceWithFewRows) {
  constexpr Index blocks = 1000;
  RowsKernels kernels{};
  for (const Adjacent adjacent : {Adjacent::Entries, Adjacent::Rows})
    for (const Index rows : {1, 4, 100, 5000}) {
      const RowsJob job{kernels, nullptr, sizeof(double), rows, RowSchedule::Auto};
      const RowTeams teams = chooseTeams(job, {(Index{1} << 26) / rows, adjacent}, blocks);
      EXPECT_GE(rows * teams.pieces << teams.logLanes, blocks * threadsPerBlock / 2) << rows;
      EXPECT_LE(rows * teams.pieces * sizeof(double), Workspace::partialBytes);
    }
}

using NoMemory = Rows;

TEST_F(NoMemory, RowsFallBackToTeams) {
  if (std::getenv("F90CUDA_SIM_MEMORY") == nullptr) GTEST_SKIP() << "memory is not limited";
  static RowsKernels kernels{&bodiesModule, "WeighRows"};
  const WeighRows body{target.upload(Lengths{2, 1009, 0}), target.upload(std::vector<RowResult>(3))};
  for (std::size_t bytes = 1 << 20; bytes > 0; bytes /= 2)
    while (target.scratch(bytes) != nullptr) continue;
  EXPECT_NE(runRows(target, kernels, body, 3, newKey(), RowSchedule::Entry).schedule, RowSchedule::Entry);
  EXPECT_EQ(target.download(body.results, 3)[1].sum, 1009 * 1010 / 2);
}

} // namespace
} // namespace f90cuda
