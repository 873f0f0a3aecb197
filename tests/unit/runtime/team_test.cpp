// The threads that run a loop's parts.
#include "support/floating_point.h"
#include "targets/team.h"
#include "targets/team_trial.h"

#include <gtest/gtest.h>

#include <cfenv>
#include <sys/resource.h>
#include <thread>

namespace f90cuda::runtime {
namespace {

/// Teams are never destroyed.
Team &sharedTeam() {
  static constinit Team team;
  return team;
}

bool eachPartRunsOnce(Team &team, int first, int end) {
  std::vector<int> runs(end);
  team.run(first, end, [&](int part) { ++runs[part]; });
  std::vector<int> expected(first, 0);
  expected.resize(end, 1);
  return runs == expected;
}

TEST(Team, EachPartRunsOnceWhetherThreadsPollOrSleep) {
  for (const bool spins : {true, false}) {
    sharedTeam().setSpinning(spins);
    for (int run = 0; run < 2000; ++run) ASSERT_TRUE(eachPartRunsOnce(sharedTeam(), run % 2, 2 + run % 7));
  }
}

TEST(Team, APartMayRunALoopOfItsOwn) {
  std::atomic<int> right = 0;
  sharedTeam().run(0, 3, [&](int) { right += eachPartRunsOnce(sharedTeam(), 0, 4) ? 1 : 0; });
  EXPECT_EQ(right, 3);
}

TEST(Team, AWorkerTakesTheCallersModesAndReturnsItsFlags) {
  const unsigned before = controlAndStatus();
  setControlAndStatus(defaultModes | flushModes);
  std::atomic<bool> hasRun = false;
  volatile double tiny = 1e-300;
  double product = 1;
  sharedTeam().run(0, 2, [&](int part) {
    // The caller is kept busy, so that the other part is surely a worker's.
    while (part == 0 && !hasRun) std::this_thread::yield();
    if (part == 1) product = tiny * 1e-10;
    hasRun = true;
  });
  const unsigned after = controlAndStatus();
  setControlAndStatus(before);
  EXPECT_EQ(product, 0);
  EXPECT_NE(after & FE_UNDERFLOW, 0U);
}

TEST(Team, TheCallerRunsAllIfNoThreadCanBeCreated) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "the sanitizers need address space";
#endif
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto program = [] {
    const rlimit noMoreMemory{0, 0};
    setrlimit(RLIMIT_AS, &noMoreMemory);
    static constinit Team team;
    std::_Exit(eachPartRunsOnce(team, 0, 5) && team.size() == 1 ? 0 : 2);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(0), "");
}

/// The time of so many runs, over that of always choosing the faster way.
double relativeTime(TeamTrial &trial, double teamSeconds, double aloneSeconds) {
  constexpr int runs = 10000;
  double total = 0;
  for (int run = 0; run < runs; ++run) {
    const double seconds = trial.usesTeam() ? teamSeconds : aloneSeconds;
    trial.ran({seconds, trial.usesTeam() ? 16 * seconds : 0, 1e-3});
    total += seconds;
  }
  return total / (runs * std::min(teamSeconds, aloneSeconds));
}

TEST(TeamTrial, FindsTheFasterWayAndFollowsAChange) {
  TeamTrial trial;
  EXPECT_LT(relativeTime(trial, 2e-3, 1e-3), 1.03);
  EXPECT_LT(relativeTime(trial, 1e-4, 1e-3), 1.15);
  EXPECT_LT(relativeTime(trial, 1e-4, 1e-3), 1.02);
}

} // namespace
} // namespace f90cuda::runtime
