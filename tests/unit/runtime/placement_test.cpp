// The policy of `auto`, on a made-up machine.
#include "modelled_program.h"

#include <gtest/gtest.h>

namespace f90cuda::runtime {
namespace {

/// The time that it would take without a GPU.
template <class Play> double secondsOnHost(const Play &play) {
  MachineProfile withoutGpu = server;
  withoutGpu.gpu.memory = 0;
  ModelledProgram program(8, 1, withoutGpu);
  play(program);
  return program.seconds();
}

constexpr std::uint64_t large = 100'000'000;

TEST(Placement, AShortProgramNeverStartsTheGpu) {
  ModelledProgram program;
  auto &a = program.array(large);
  for (int step = 0; step < 20; ++step) program.sweep(0, a, a);
  EXPECT_FALSE(program.started());
}

TEST(Placement, ALauncherWithManyAccessesNeedsMoreWorkToBeWorthAsking) {
  const Placement placement(server);
  Work work{.operations = 1e3};
  while (!placement.isWorthAsking(work)) work.operations *= 2;
  work.touches = 200;
  EXPECT_FALSE(placement.isWorthAsking(work));
  work.operations *= 1000;
  EXPECT_TRUE(placement.isWorthAsking(work));
}

TEST(Placement, ALargeCheckpointCostsMostOnTheFirstExecution) {
  const Work work{.operations = 1e9, .parallelism = 1e6, .mayAbandon = true, .checkpointBytes = 1e9};
  EXPECT_GT(cpuSeconds(server, onFirstExecution(work, {}), 8), 2 * cpuSeconds(server, work, 8));
}

TEST(Placement, ThreadsTakeAScatterOnlyIfItsBinsAreCheapToCopy) {
  Work work{.operations = 2e8, .bytes = 2e8, .parallelism = 1e7, .scatteredSums = 2e7, .binBytes = 1e5};
  EXPECT_EQ(HostChoice().choose(server, work, {}, 2).place, Place::Cpu);
  work.binBytes = 4e7;
  EXPECT_EQ(HostChoice().choose(server, work, {}, 2).place, Place::Original);
  work.operations = 2e10;
  EXPECT_EQ(HostChoice().choose(server, work, {}, 2).place, Place::Cpu);
}

TEST(Placement, LightArithmeticIsNotReliedOnToHideACheckpoint) {
  Work work{.operations = 1e8, .bytes = 2e8, .parallelism = 1e7};
  EXPECT_EQ(HostChoice().choose(server, work, {}, 2).place, Place::Cpu);
  work.checkpointBytes = 2e8;
  EXPECT_EQ(HostChoice().choose(server, work, {}, 2).place, Place::Original);
}

TEST(Placement, AKernelThatDoesMoreThanTheOriginalCodeNeedsManyThreads) {
  const Work work{.operations = 1e9, .parallelism = 1e6, .kernelOperations = 12e9};
  EXPECT_EQ(HostChoice().choose(server, work, {}, 2).place, Place::Original);
  EXPECT_EQ(HostChoice().choose(server, work, {}, 16).place, Place::Cpu);
  EXPECT_GT(gpuSeconds(server, work), 5 * gpuSeconds(server, {.operations = 1e9, .parallelism = 1e6}));
}

TEST(Placement, ThreadsDoNotPayForADevicesCheckpoint) {
  const Work plain{.operations = 1e9, .parallelism = 1e6};
  const Work checked{.operations = 1e9,
                     .parallelism = 1e6,
                     .mayAbandon = true,
                     .onlyDeviceAbandons = true,
                     .checkpointBytes = 1e9};
  EXPECT_EQ(cpuSeconds(server, checked, 8), cpuSeconds(server, plain, 8));
  EXPECT_GT(gpuSeconds(server, checked), gpuSeconds(server, plain));
}

TEST(Placement, OneHeavyRegionGoesAtOnceAndOneCheapPassDoesNot) {
  ModelledProgram heavy;
  auto &a = heavy.array(large);
  EXPECT_TRUE(heavy.run(0, a, a, {.operations = 1e11, .bytes = 2e8, .parallelism = 1e7}));
  auto &untouched = heavy.array(large);
  EXPECT_FALSE(heavy.sweep(1, untouched, untouched));

  ModelledProgram cheap;
  auto &huge = cheap.array(300 * large);
  EXPECT_FALSE(cheap.sweep(0, huge, huge));
}

TEST(Placement, ATimeLoopMovesAndStaysWithItsBoundaries) {
  ModelledProgram program;
  auto &u = program.array(large);
  auto &next = program.array(large);
  for (int step = 0; step < 3000; ++step) {
    const bool first = program.sweep(0, u, next);
    const bool boundary = program.run(1, next, next, {.operations = 1, .bytes = 16, .parallelism = 1});
    const bool last = program.sweep(2, next, u);
    ASSERT_TRUE(step < 100 || (first && boundary && last)) << step;
  }
  EXPECT_LE(program.copies(), 2U);
  EXPECT_LT(program.seconds(), 0.015 * program.originalTime());
}

TEST(Placement, OccasionalOutputDoesNotSendALoopHome) {
  ModelledProgram program;
  auto &u = program.array(large);
  for (int step = 0; step < 5000; ++step) {
    ASSERT_TRUE(program.sweep(0, u, u) || step < 200) << step;
    if (step % 50 == 0) program.hostRead(u);
  }
}

TEST(Placement, DataThatTheHostKeepsFetchingLeavesTheGpu) {
  const auto play = [](ModelledProgram &program) {
    auto &u = program.array(large);
    for (int step = 0; step < 5000; ++step) {
      program.sweep(0, u, u);
      program.hostRead(u);
    }
  };
  ModelledProgram program;
  play(program);
  EXPECT_TRUE(program.started());
  EXPECT_LT(program.seconds(), 1.05 * secondsOnHost(play));
}

TEST(Placement, AChainOfRegionsGoesHomeOnlyIfItsGainsTogetherAreTooSmall) {
  for (const int links : {1, 8}) {
    const auto play = [&](ModelledProgram &program) {
      auto &u = program.array(large);
      auto &result = program.array(large);
      for (int step = 0; step < 10000; ++step) {
        for (int link = 0; link < links; ++link) program.sweep(0, u, u);
        program.sweep(1, u, result);
        program.hostRead(result);
      }
    };
    ModelledProgram program;
    play(program);
    EXPECT_LT(program.seconds(), (links == 1 ? 1.05 : 0.4) * secondsOnHost(play));
  }
}

TEST(Placement, ALoopReturnsToTheGpuAfterALongPhaseOnTheHost) {
  ModelledProgram program;
  auto &u = program.array(large);
  for (int phase = 0; phase < 5; ++phase) {
    for (int step = 0; step < 500; ++step)
      ASSERT_TRUE(program.sweep(0, u, u) || step < (phase == 0 ? 200 : 10)) << phase << ", " << step;
    program.hostCode(1, 10000);
    EXPECT_EQ(program.residentBytes(), 0U);
  }
}

TEST(Placement, LongSerialWorkLeavesTheGpu) {
  ModelledProgram program;
  auto &a = program.array(large);
  ASSERT_TRUE(program.run(0, a, a, {.operations = 1e11, .parallelism = 1e7}));
  EXPECT_FALSE(program.run(1, a, a, {.operations = 1e8, .bytes = 1e8, .parallelism = 1}));
}

TEST(Placement, ASlowOrSmallGpuIsNotUsed) {
  MachineProfile slow = server;
  slow.gpu.bytes = 40e9;
  MachineProfile small = server;
  small.gpu.memory = 1e6;
  for (const MachineProfile &machine : {slow, small}) {
    ModelledProgram program(8, 1, machine);
    auto &a = program.array(large);
    for (int step = 0; step < 1000; ++step) ASSERT_FALSE(program.sweep(0, a, a));
  }
}

TEST(Placement, SmallWorkGetsTheOriginalCodeOrFewThreads) {
  const auto settled = [](double bytes) {
    Placement placement(server);
    RegionHistory history;
    Decision decision;
    for (int step = 0; step < 1000; ++step)
      decision =
          placement.decide(history, {.work = {.bytes = bytes, .parallelism = bytes / 8}, .threadLimit = 64});
    return decision;
  };
  EXPECT_EQ(settled(1e3).host, Place::Original);
  EXPECT_EQ(settled(2e5).threads, 1);
  EXPECT_GT(settled(2e6).threads, 1);
  EXPECT_LT(settled(2e6).threads, 64);
  EXPECT_EQ(settled(1e9).threads, 64);
}

TEST(Placement, SmallLoopsOverItsDataFollowALargeOneOntoThreadsWhileItsGainLasts) {
  Placement placement(server);
  RegionHistory history;
  const auto threadsFor = [&](Span written) {
    Footprint footprint{.writes = written};
    Footprint *const footprints[] = {&footprint};
    const Work work{.bytes = static_cast<double>(sizeOf(written)), .parallelism = 1e4};
    return placement.decide(history, {.work = work, .footprints = footprints, .threadLimit = 8}).threads;
  };
  const std::int64_t usual = placement.leastWork();
  EXPECT_EQ(threadsFor({0, 2 * large}), 8);
  EXPECT_LT(placement.leastWork(), usual);
  EXPECT_GT(threadsFor({0, 200'000}), 1);
  EXPECT_EQ(threadsFor({3 * large, 3 * large + 200'000}), 1);
  for (int step = 0; step < 10000; ++step) threadsFor({0, 200'000});
  EXPECT_EQ(threadsFor({0, 200'000}), 1);
  EXPECT_EQ(placement.leastWork(), usual);
}

TEST(Placement, WithManyCoresATimeLoopLosesLittleToAnImmediateStart) {
  for (const Work &work : {Work{.operations = 2e7, .parallelism = 1e6}, ModelledProgram::sweepOver(1e8)}) {
    ModelledProgram program(16);
    auto &u = program.array(large);
    for (int step = 0; step < 2000; ++step) program.run(0, u, u, work);
    EXPECT_LT(program.seconds(), 1.4 * server.gpu.startUp + 2000 * gpuSeconds(server, work) + 0.3);
  }
}

TEST(Placement, AHostThatIsSlowerThanItsEstimatesDoesNotKeepAStartedGpuIdle) {
  const Work work = ModelledProgram::sweepOver(5e8);
  const double hostSpeed = 1.0 / 3;
  ModelledProgram program(16, hostSpeed);
  auto &u = program.array(large);
  double begun = 0;
  for (int step = 0; step < 100 && !program.run(0, u, u, work); ++step)
    if (!program.started()) begun = program.elapsed();
  ASSERT_GT(program.residentBytes(), 0U);
  EXPECT_LT(program.elapsed() - begun, server.gpu.startUp + 2 * cpuSeconds(server, work, 16) / hostSpeed);
}

TEST(Placement, HugeNewArraysAreMadeOnTheGpu) {
  Placement placement(server);
  RegionHistory history;
  const Work work{.bytes = 4e9, .parallelism = 1e8, .untouchedBytes = 4e9};
  EXPECT_TRUE(placement.decide(history, {.work = work, .threadLimit = 16, .gpuPossible = true}).gpu);
}

TEST(WorkFilter, RisesWithWasteAndFallsAfterGains) {
  WorkFilter filter(1000);
  filter.earned(0.01);
  filter.wasted(0.01);
  EXPECT_EQ(filter.leastWork(), 1000);
  for (int step = 0; step < 100; ++step) filter.wasted(0.01);
  EXPECT_EQ(filter.leastWork(), INT64_MAX);
  filter.earned(1);
  EXPECT_EQ(filter.leastWork(), 1000);
}

TEST(Placement, ThreadsAreNotCreatedForOneSmallRegion) {
  Placement placement(server);
  RegionHistory history;
  EXPECT_EQ(
      placement.decide(history, {.work = {.bytes = 1e6, .parallelism = 1e5}, .threadLimit = 64}).threads, 1);
}

TEST(Placement, ArithmeticOnLittleDataTakesEvenTwoThreads) {
  const auto settled = [](double operations, int limit) {
    Placement placement(server);
    RegionHistory history;
    const PlacementRequest request{.work = {.operations = operations, .bytes = 5e5, .parallelism = 1e4},
                                   .threadLimit = limit};
    for (int step = 0; step < 1000; ++step) placement.decide(history, request);
    return placement.decide(history, request).threads;
  };
  EXPECT_EQ(settled(1e8, 2), 2);
  EXPECT_EQ(settled(5e5, 16), 1);
}

TEST(Estimates, BytesThatAreUsedAgainCountOnce) {
  Footprint array{.reads = {1000, 2000}, .writes = {1000, 1500}};
  Footprint *const footprints[] = {&array};
  EXPECT_EQ(withFootprints({.bytes = 1e9, .temporaryBytes = 7}, footprints).bytes, 1507);
  EXPECT_EQ(withFootprints({.bytes = 80}, footprints).bytes, 80);
}

TEST(Estimates, OnlyDoublesAreSlowOnAGraphicsCard) {
  const MachineProfile card =
      withGpu(server, {.multiprocessors = 10, .clock = 1e9, .singleToDoubleRatio = 64});
  Work work{.operations = 1e12, .parallelism = 1e9};
  const double slow = gpuSeconds(card, work);
  work.usesDoubles = false;
  EXPECT_NEAR(slow / gpuSeconds(card, work), 64, 0.1);
}

TEST(MachineProfile, RatesFollowTheDevicesProperties) {
  const MachineProfile derived = withGpu(server, {.multiprocessors = 10,
                                                  .clock = 1e9,
                                                  .singleToDoubleRatio = 64,
                                                  .memoryClock = 1e9,
                                                  .memoryBusBits = 256});
  EXPECT_DOUBLE_EQ(derived.gpu.operations, 16e9);
  EXPECT_DOUBLE_EQ(derived.gpu.bytes, 51.2e9);
  EXPECT_EQ(withGpu(server, {}).gpu.bytes, server.gpu.bytes);
}

TEST(Estimates, ACheckpointSavesAllThatMayBeWritten) {
  Footprint array{.writes = {0, large}};
  Footprint *const footprints[] = {&array};
  const Work work = withFootprints({.operations = 1e5, .bytes = 1e5, .mayAbandon = true}, footprints);
  EXPECT_GT(cpuSeconds(server, work, 8), large / server.cpu.memoryBytes);
  EXPECT_GT(gpuSeconds(server, work), large / server.gpu.bytes);
}

TEST(OneCore, KeepsTheOriginalCodeUnlessTheKernelIsKnownToGain) {
  Placement placement(server);
  RegionHistory history;
  Work work{.operations = 1e8, .bytes = 1e6, .parallelism = 1e3};
  EXPECT_EQ(placement.decide(history, {.work = work}).host, Place::Original);
  EXPECT_EQ(placement.decide(history, {.work = work, .threadLimit = 2}).host, Place::Cpu);
  work.gainsOnOneCore = true;
  EXPECT_EQ(placement.decide(history, {.work = work}).host, Place::Cpu);
}

} // namespace
} // namespace f90cuda::runtime
