// The launcher's side, on the sim and cpu targets.
#include "fixture.h"
#include "targets/sim.h"

#include <cmath>
#include <cstring>
#include <thread>

namespace f90cuda::runtime {
namespace {

using Executions = RuntimeTest;

TEST_F(Executions, OverlapWithAWriteRunsTheOriginalCode) {
  const HeapArray a = heapArray(100);
  const Span front = spanOf(&a[0], 60);
  const Span back = spanOf(&a[40], 60);
  EXPECT_EQ(choose({reading(front), reading(back)}), Place::Sim);
  EXPECT_EQ(choose({reading(front), updating(back)}), Place::Original);
  EXPECT_EQ(choose({{.reads = spanOf(&a[50], 1), .hostOnly = true}, updating(back)}), Place::Original);
  EXPECT_EQ(choose({{.reads = front, .certain = front, .family = 1},
                    {.writes = back, .certain = back, .family = 1}}),
            Place::Sim);
}

TEST_F(Executions, AnEstimateMustLieInOneObject) {
  const HeapArray a = heapArray(100);
  int unknown[100];
  EXPECT_EQ(choose({{.reads = spanOf(a.get(), 100)}}), Place::Sim);
  EXPECT_EQ(choose({{.reads = spanOf(a.get(), 101)}}), Place::Original);
  EXPECT_EQ(choose({{.reads = spanOf(a.get(), 101), .assumedSize = true}}), Place::Sim);
  EXPECT_EQ(choose({{.reads = {addressOf(a.get()), Span::unbounded}}}), Place::Sim);
  EXPECT_EQ(choose({{.reads = spanOf(unknown, 100)}}), Place::Original);
  // It starts in one object, and the array is in another.
  EXPECT_EQ(choose({{.reads = {addressOf(a.get()), Span::unbounded}, .certain = spanOf(unknown, 1)}}),
            Place::Original);
}

TEST_F(Executions, AnUnboundedEndWithoutAnObjectOverlapsEverythingAbove) {
  restart({.mode = TargetMode::Cpu});
  int unknown[100];
  const Footprint rest{.reads = {addressOf(&unknown[50]), Span::unbounded}};
  EXPECT_EQ(choose({rest, updating(spanOf(&unknown[0], 10))}), Place::Cpu);
  EXPECT_EQ(choose({rest, updating(spanOf(&unknown[90], 10))}), Place::Original);
}

TEST_F(Executions, AConstantIsNeverCopiedBack) {
  static const int constant[100] = {1};
  EXPECT_EQ(choose({reading(spanOf(constant, 100))}), Place::Sim);
  EXPECT_EQ(choose({updating(spanOf(constant, 100))}), Place::Original);
}

TEST_F(Executions, SerialWorkFollowsItsData) {
  const HeapArray a = heapArray(100);
  const Work serial{.operations = 1, .parallelism = 1};
  EXPECT_EQ(choose({updating(spanOf(&a[3], 1))}, serial), Place::Original);
  ASSERT_TRUE(increment(a.get(), 100));
  EXPECT_EQ(choose({updating(spanOf(&a[3], 1))}, serial), Place::Sim);
  restart({.mode = TargetMode::Cpu});
  EXPECT_EQ(choose({updating(spanOf(&a[3], 1))}, serial), Place::Original);
}

TEST_F(Executions, WhatIsOverwrittenIsNotUploadedAndStartsAsPoison) {
  const HeapArray a = heapArray(100);
  Execution execution(site, module);
  Footprint footprint = overwriting(spanOf(&a[1], 99));
  ASSERT_TRUE(begin(execution, footprint));
  EXPECT_EQ(profile().toDevice.bytes, 0U);
  EXPECT_EQ(addressOf(shifted(a.get(), footprint)) % 256, 0U);
  EXPECT_EQ(shifted(a.get(), footprint)[5], static_cast<int>(SimTarget::poison));
  const void *scratch = execution.scratch(8);
  double asDouble = 0;
  float asFloat = 0;
  std::memcpy(&asDouble, scratch, sizeof asDouble);
  std::memcpy(&asFloat, scratch, sizeof asFloat);
  EXPECT_TRUE(std::isnan(asDouble) && std::isnan(asFloat));
}

TEST_F(Executions, WhatMayBeAScalarDoesNotStay) {
  int scalar = 4;
  ASSERT_TRUE(increment(&scalar, 1));
  EXPECT_EQ(scalar, 5);
  EXPECT_EQ(f90cuda2_resident, 0);
  {
    Execution abandoned(site, module);
    Footprint footprint = updating(spanOf(&scalar, 1));
    ASSERT_TRUE(begin(abandoned, footprint));
  }
  EXPECT_EQ(f90cuda2_resident, 0);
}

TEST_F(Executions, AStoredScalarReachesTheNextKernel) {
  const HeapArray a = heapArray(100);
  ASSERT_TRUE(increment(a.get(), 100));
  {
    Execution execution(site, module);
    Footprint scalar{.writes = spanOf(&a[9], 1), .hostOnly = true};
    execution.fetch(&a[9], sizeof(int));
    ASSERT_TRUE(begin(execution, scalar));
    execution.commit();
    a[9] += 40;
  }
  ASSERT_TRUE(increment(a.get(), 100));
  EXPECT_EQ(hostRead(&a[9]), 42);
}

TEST_F(Executions, ACheckpointIsPutBackAndRepeatedAbandoningBacksOff) {
  for (const TargetMode mode : {TargetMode::Sim, TargetMode::Cpu}) {
    restart({.mode = mode});
    const HeapArray a = heapArray(100);
    ASSERT_TRUE(increment(a.get(), 100));
    int attempts = 0;
    for (int step = 0; step < 1000; ++step) {
      Execution execution(site, module);
      Footprint footprint = updating(spanOf(a.get(), 100));
      if (!begin(execution, footprint)) continue;
      ++attempts;
      ASSERT_TRUE(execution.checkpoint());
      shifted(a.get(), footprint)[50] = -1;
    }
    EXPECT_EQ(hostRead(&a[50]), 1);
    EXPECT_GE(attempts, 3);
    EXPECT_LE(attempts, 15);
  }
}

TEST_F(Executions, AFullDeviceEvictsOrDeclines) {
  restart({.mode = TargetMode::Sim, .simMemory = 10000});
  const HeapArray arrays[] = {heapArray(1000), heapArray(1000), heapArray(1000)};
  for (int step = 0; step < 9; ++step) ASSERT_TRUE(increment(arrays[step % 3].get(), 1000));
  const HeapArray large = heapArray(5000);
  EXPECT_FALSE(increment(large.get(), 5000));
  EXPECT_TRUE(increment(&large[0], 1500));
  // The two parts and their union do not fit at once.
  EXPECT_TRUE(increment(&large[1000], 1500));
  f90cuda2_write_all();
  for (const HeapArray &array : arrays) EXPECT_EQ(array[999], 3);
  EXPECT_EQ(std::vector({large[999], large[1000], large[2499], large[2500]}), std::vector({1, 2, 1, 0}));
}

TEST_F(Executions, TheVersionChangesWithTheData) {
  const HeapArray a = heapArray(100);
  const auto version = [&] {
    Execution execution(site, module);
    Footprint footprint = reading(spanOf(a.get(), 100));
    EXPECT_TRUE(begin(execution, footprint));
    execution.commit();
    return execution.version(footprint);
  };
  const std::uint64_t first = version();
  EXPECT_EQ(version(), first);
  notify(f90cuda2_write, spanOf(&a[3], 1));
  const std::uint64_t second = version();
  EXPECT_NE(second, first);
  ASSERT_TRUE(increment(a.get(), 100));
  EXPECT_GT(version(), second);
}

TEST_F(Executions, ThreadsSeeWhatTheDeviceWrote) {
  const HeapArray a = heapArray(100);
  ASSERT_TRUE(increment(a.get(), 100));
  Runtime &runtime = Runtime::instance();
  Footprint input = reading(spanOf(&a[0], 50));
  Footprint output = overwriting(spanOf(&a[50], 50));
  Transaction transaction;
  transaction.describe(std::array{&input, &output});
  transaction.placeOnHost(runtime.cpu(), runtime.cpuPool(), runtime.tracker());
  ASSERT_TRUE(transaction.prepare(false));
  std::copy_n(&a[0], 50, &a[50]);
  a[99] = 7;
  transaction.end();
  EXPECT_EQ(profile().toHost.bytes, 200U);
  ASSERT_TRUE(increment(a.get(), 100));
  EXPECT_EQ(hostRead(&a[98]), 2);
  EXPECT_EQ(hostRead(&a[99]), 8);
}

TEST_F(Executions, NoRegionRunsOnAnotherThread) {
  std::thread([&] { EXPECT_FALSE(Execution(site, module).possible()); }).join();
  EXPECT_TRUE(Execution(site, module).possible());
}

TEST_F(Executions, ARegionThatCanGainNowhereIsSeldomAskedHoweverLargeItSeems) {
  restart({.threadCount = 1});
  int asked = 0;
  for (int run = 0; run < 10000; ++run) {
    Execution execution(site, module);
    if (!execution.possible()) continue;
    ++asked;
    ASSERT_EQ(execution.choose(nullptr, 0, {.operations = 1e9, .parallelism = 1e3}), Place::Original);
  }
  EXPECT_LT(asked, 1200);
}

TEST_F(Executions, TheFlagsSayWhenLaunchersAreWanted) {
  EXPECT_EQ(f90cuda2_least_work, INT64_MIN);
  restart({.mode = TargetMode::Serial});
  EXPECT_EQ(f90cuda2_least_work, INT64_MAX);
  EXPECT_FALSE(Execution(site, module).possible());
  restart({});
  EXPECT_GT(f90cuda2_least_work, 1000);
  EXPECT_LT(f90cuda2_least_work, 1000000);
}

} // namespace
} // namespace f90cuda::runtime
