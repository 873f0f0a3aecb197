// The shapes of program on which offloading can lose. Each may end after any step, and runs on hosts with few
// and many cores, which are as fast as their profile says or nearly twice as fast.
#include "modelled_program.h"

#include <gtest/gtest.h>

#include <cmath>

namespace f90cuda::runtime {
namespace {

class NeverSlower : public testing::TestWithParam<std::tuple<int, double>> {
protected:
  static int threads() { return std::get<0>(GetParam()); }
  template <class Step> void play(int steps, const Step &step) {
    for (int done = 1; done <= steps; ++done) {
      step();
      ASSERT_TRUE(program.isNoSlowerThanOriginal())
          << program.seconds() << " s against " << program.originalTime() << " s after step " << done;
    }
  }

  ModelledProgram program{threads(), std::get<1>(GetParam())};
};

INSTANTIATE_TEST_SUITE_P(Hosts, NeverSlower,
                         testing::Combine(testing::Values(1, 2, 16), testing::Values(1, 1.9)));

TEST_P(NeverSlower, AShortRunOverLargeNewArrays) {
  auto &u = program.array(400'000'000);
  Work first = ModelledProgram::sweepOver(4e8);
  first.untouchedBytes = 4e8;
  play(1, [&] { program.run(0, u, u, first); });
  play(1000, [&] { program.sweep(1, u, u); });
  EXPECT_GT(program.residentBytes(), 0U);
}

TEST_P(NeverSlower, ATimeLoopThatTellsItsLength) {
  for (const int steps : {3, 30, 100, 300, 3000}) {
    ModelledProgram told(threads(), std::get<1>(GetParam()));
    auto &u = told.array(20'000'000);
    for (int left = steps; left > 0; --left) {
      told.startTrip(left);
      told.sweep(0, u, u);
    }
    EXPECT_TRUE(told.isNoSlowerThanOriginal()) << steps << " steps";
  }
}

TEST(Foresight, StartsTheGpuEarlyForALongLoop) {
  ModelledProgram told(1), untold(1);
  auto &u = told.array(20'000'000);
  auto &v = untold.array(20'000'000);
  for (int left = 5000; left > 4990; --left) {
    told.startTrip(left);
    told.sweep(0, u, u);
    untold.sweep(0, v, v);
  }
  EXPECT_TRUE(told.started());
  EXPECT_FALSE(untold.started());
}

/// Whether ten steps start the GPU, if each is `growth` times the one before.
bool startsEarly(double firstStep, double growth, double mostSteps) {
  ModelledProgram program(1);
  auto &u = program.array(20'000'000);
  double time = 0;
  for (int step = 0; step < 10; ++step) {
    program.startTrip({{time, 1, 0}, {static_cast<double>(step), mostSteps, 1}});
    program.sweep(0, u, u);
    time += firstStep * std::pow(growth, step);
  }
  return program.started();
}

TEST(Foresight, FollowsTheNearestOfALoopsLimits) {
  EXPECT_TRUE(startsEarly(1e-4, 1, 1e6));
  EXPECT_FALSE(startsEarly(1e-4, 1, 12));
  EXPECT_FALSE(startsEarly(0.08, 1, 1e6));
}

TEST(Foresight, ExpectsTinyStepsToGoOnGrowing) { EXPECT_FALSE(startsEarly(1e-6, 3, 1e6)); }

TEST(Foresight, LearnsNothingFromAClockThatStands) { EXPECT_FALSE(startsEarly(0, 1, 1e6)); }

TEST_P(NeverSlower, WideLoopsBetweenLineSolvers) {
  auto &field = program.array(20'000'000);
  auto &line = program.array(4000);
  play(300, [&] {
    for (int loop = 0; loop < 30; ++loop) program.sweep(0, field, field);
    for (int lines = 0; lines < 500; ++lines) {
      program.run(1, field, line, {.operations = 3e4, .bytes = 4e3, .parallelism = 64});
      program.hostWrite(line);
      program.hostCode(1e-4, 1);
    }
    program.hostWrite(field);
  });
}

TEST_P(NeverSlower, BatchesThatTheHostFills) {
  auto &batch = program.array(1'000'000);
  auto &sums = program.array(80);
  play(30000, [&] {
    program.hostWrite(batch);
    program.hostCode(1e-4);
    program.run(0, batch, sums, {.operations = 4e5, .bytes = 1e6, .parallelism = 6e4});
    program.hostRead(sums);
  });
}

TEST_P(NeverSlower, AResidentTableAndATinyStatementForEachPair) {
  auto &table = program.array(1'000'000);
  auto &result = program.array(8);
  auto &pair = program.array(24);
  play(100, [&] {
    program.run(0, table, result, {.operations = 5e8, .bytes = 1e6, .parallelism = 1e4});
    program.hostRead(result);
    for (int pairs = 0; pairs < 2000; ++pairs) {
      program.run(1, pair, pair, {.operations = 9, .bytes = 48, .parallelism = 3});
      program.hostCode(1e-4, 10);
    }
    EXPECT_EQ(program.residentBytes(), 0U);
  });
  EXPECT_TRUE(program.started());
}

TEST_P(NeverSlower, NarrowLoopsAfterOneHeavyOne) {
  auto &u = program.array(50'000'000);
  ASSERT_TRUE(program.run(0, u, u, {.operations = 4e10, .bytes = 1e8, .parallelism = 1e7}));
  play(100000, [&] { program.run(1, u, u, {.operations = 300, .bytes = 500, .parallelism = 32}); });
  EXPECT_EQ(program.residentBytes(), 0U);
  EXPECT_LT(program.launcherCalls(), 20000U);
}

TEST_P(NeverSlower, LoopsThatExitFarBelowTheirLimit) {
  auto &x = program.array(64);
  play(300000, [&] { program.run(0, x, x, {.operations = 100, .bytes = 128, .parallelism = 8}, 1e4); });
  EXPECT_LT(program.launcherCalls(), 200000U);
}

TEST_P(NeverSlower, FewUpdatesOfALargeArrayThatMustBeSaved) {
  auto &u = program.array(64'000'000);
  const Work work{
      .operations = 4e5, .bytes = 1e6, .parallelism = 4e4, .mayAbandon = true, .checkpointBytes = 128e6};
  play(1000, [&] { program.run(0, u, u, work); });
}

} // namespace
} // namespace f90cuda::runtime
