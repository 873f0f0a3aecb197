// The stored machine profile, the launch shapes that come from it, and oversubscribed cores.
#include "f90cuda/map.h"
#include "fixture.h"
#include "launch/shapes.h"
#include "support/whole_files.h"
#include "targets/oversubscription.h"
#include "targets/threads.h"

#include <regex>

namespace f90cuda::runtime {
namespace {

using namespace std::chrono_literals;

constexpr GpuProperties properties{.multiprocessors = 100,
                                   .clock = 1e9,
                                   .singleToDoubleRatio = 2,
                                   .memoryClock = 1e9,
                                   .memoryBusBits = 4000,
                                   .memory = 8e9};

Tuning measured() {
  return {{.cpu = {.coreBytes = 7.25e9}, .gpu = {.startUp = 1.5, .bytes = 9e11}, .shapes = {128, 400}},
          cpuIdentity(),
          gpuIdentity("Some GPU", properties)};
}

TEST(StoredProfile, SurvivesItsText) {
  const Tuning read = parseTuning(toText(measured())).value();
  EXPECT_EQ(read.machine.cpu.coreBytes, 7.25e9);
  EXPECT_EQ(read.machine.gpu.startUp, 1.5);
  EXPECT_EQ(read.machine.shapes.streamingBlocks, 400U);
  EXPECT_EQ(read.gpu, "Some GPU, 100 multiprocessors");
  EXPECT_EQ(toText(read), toText(measured()));
  EXPECT_EQ(parseTuning(toText({.cpu = "x"})).value().gpu, "");
}

TEST(StoredProfile, AnyDamageRejectsAllOfIt) {
  const std::string text = toText(measured());
  for (std::size_t size = 0; size < text.size(); ++size)
    EXPECT_FALSE(parseTuning(text.substr(0, size))) << size;
  EXPECT_FALSE(parseTuning(text + "more\n"));
  const auto with = [&](const std::string &key, const std::string &value) {
    return parseTuning(std::regex_replace(text, std::regex(key + " .*"), key + " " + value));
  };
  EXPECT_TRUE(with("core_bytes", "5e9"));
  for (const char *value : {"", "0", "-5e9", "nan", "inf", "1e30", "1e999", "5e9 x", "fast"})
    EXPECT_FALSE(with("core_bytes", value)) << value;
  for (const char *value : {"0", "32", "96", "512", "128.5"})
    EXPECT_FALSE(with("loop_threads", value)) << value;
  EXPECT_FALSE(with("machine-profile", std::to_string(MachineProfile::version + 1)));
}

TEST(StoredProfile, IsLoadedOnlyOnItsOwnProcessor) {
  const std::string path = testing::TempDir() + "f90cuda-profile-" + std::to_string(getpid());
  constexpr double usual = MachineProfile{}.cpu.coreBytes;
  Tuning tuning = measured();
  ASSERT_TRUE(writeAtomically(path, toText(tuning)));
  EXPECT_EQ(loadTuning(path).machine.cpu.coreBytes, 7.25e9);
  tuning.cpu += " more";
  ASSERT_TRUE(writeAtomically(path, toText(tuning)));
  EXPECT_EQ(loadTuning(path).machine.cpu.coreBytes, usual);
  std::remove(path.c_str());
  for (const std::string &other : {path, testing::TempDir(), std::string()})
    EXPECT_EQ(loadTuning(other).machine.cpu.coreBytes, usual);
}

TEST(StoredProfile, AnotherGpuGetsFiguresFromItsProperties) {
  const MachineProfile same = profileFor(measured(), "Some GPU", properties);
  EXPECT_EQ(same.gpu.bytes, 9e11);
  EXPECT_EQ(same.gpu.memory, 8e9);
  EXPECT_EQ(same.shapes.loopThreads, 128U);
  const MachineProfile other = profileFor(measured(), "Another GPU", properties);
  EXPECT_DOUBLE_EQ(other.gpu.bytes, 8e11);
  EXPECT_EQ(other.shapes.loopThreads, threadsPerBlock);
  EXPECT_EQ(other.cpu.coreBytes, 7.25e9);
}

TEST(StoredProfile, LivesInTheXdgCache) {
  const auto path = [](const char *cache, const char *home) {
    return tuningPath([&](std::string_view name) { return name == "HOME" ? home : cache; });
  };
  EXPECT_EQ(path("/c", "/h"), "/c/f90cuda/machine-profile");
  EXPECT_EQ(path("relative", "/h"), "/h/.cache/f90cuda/machine-profile");
  EXPECT_EQ(path(nullptr, nullptr), "");
}

using TunedShapes = RuntimeTest;

TEST_F(TunedShapes, ApplyToSingleLoopsOnly) {
  Runtime::restart({}, measured());
  Grid loop{{1000000, 1}, 1};
  Grid nest{{1000, 1000}, 1};
  LaunchShape shape;
  ASSERT_TRUE(nextCoveringShape({}, loop, shape, true));
  EXPECT_EQ(shape.block[0], 128U);
  EXPECT_EQ(shape.grid[0], 7813U);
  EXPECT_FALSE(nextCoveringShape({}, loop, shape, false));
  ASSERT_TRUE(nextCoveringShape({.rank = 2}, nest, shape, true));
  EXPECT_EQ(shape.block[0] * shape.block[1], threadsPerBlock);

  EXPECT_EQ(stridingShape({.batch = 4}, loop, 800, threadsPerBlock).grid[0], 400U);
  EXPECT_EQ(stridingShape({.batch = 4}, loop, 300, threadsPerBlock).grid[0], 300U);
  EXPECT_EQ(stridingShape({}, loop, 800, threadsPerBlock).grid[0], 800U);
}

TEST(Shapes, BlocksAreAsWideAsRowsFillThemAndTheBodyAllows) {
  const auto widthFor = [](Index length, unsigned widest = threadsPerBlock) {
    Grid nest{{length, 1000}, 1};
    LaunchShape shape;
    nextCoveringShape({.rank = 2, .widestBlock = widest}, nest, shape, true);
    return shape.block[0];
  };
  EXPECT_EQ(widthFor(4097), 256U);
  EXPECT_EQ(widthFor(380), 128U);
  EXPECT_EQ(widthFor(300), 64U);
  EXPECT_EQ(widthFor(4097, 32), 32U);
}

TEST(Shapes, ALargeLaunchStartsWhereTheLastOneEnded) {
  const auto goesBackwards = [](Index count) {
    Grid loop{{count, 1}, 1};
    LaunchShape shape;
    nextCoveringShape({}, loop, shape, true);
    return loop.direction < 0 && loop.firstBlock[0] == shape.grid[0] - 1;
  };
  constexpr Index large = 1 << 24;
  stridingShape({}, {{large, 1}, 1}, 100, threadsPerBlock);
  EXPECT_TRUE(goesBackwards(large));
  EXPECT_FALSE(goesBackwards(large));
  EXPECT_FALSE(goesBackwards(100));
  EXPECT_TRUE(goesBackwards(large));
}

TEST(Oversubscription, StallsPauseTheTeamForLongerEachTime) {
  Oversubscription oversubscription;
  Oversubscription::Clock::time_point now;
  for (const auto pause : {100ms, 200ms, 400ms, 800ms, 1600ms, 1600ms}) {
    oversubscription.teamRan(now, now + 4ms, 20us);
    now += 4ms + pause;
    EXPECT_TRUE(oversubscription.holdsAt(now - 1us));
    EXPECT_FALSE(oversubscription.holdsAt(now));
  }
}

TEST(Oversubscription, GainsExcuseTheOddStall) {
  Oversubscription oversubscription;
  Oversubscription::Clock::time_point now;
  for (int loop = 1; loop <= 10000; ++loop) {
    const auto took = loop % 1000 == 0 ? 4000us : 12us;
    oversubscription.teamRan(now, now + took, 20us);
    now += took;
    ASSERT_FALSE(oversubscription.holdsAt(now));
  }
}

TEST(Oversubscription, ThePartsAreTheSameWhoeverRunsThem) {
  const auto task = [](void *context, const Box &part, int number) {
    for (Index i = part.begin[0]; i < part.end[0]; ++i) static_cast<int *>(context)[i] += number + 1;
  };
  constexpr int threads = 7;
  const Box box{1, {0}, {1000}};
  std::vector<int> expected(1000), alone(1000), unlessOversubscribed(1000);
  runInParallel(box, threads, task, expected.data());
  runAlone(box, threads, task, alone.data());
  runUnlessOversubscribed(box, threads, task, unlessOversubscribed.data());
  EXPECT_EQ(alone, expected);
  EXPECT_EQ(unlessOversubscribed, expected);
}

} // namespace
} // namespace f90cuda::runtime
