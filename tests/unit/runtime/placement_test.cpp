// The policy of `auto`, on a made-up machine.
#include "cost/placement.h"

#include <gtest/gtest.h>

#include <deque>

namespace f90cuda::runtime {
namespace {

constexpr MachineProfile server{.cpu = {.coreBytes = 10e9, .memoryBytes = 50e9},
                                .gpu = {.startUp = 0.3, .bytes = 2e12, .copyBytes = 10e9}};

/// Plays a program of whole-array regions against the policy, and adds up the estimated time.
class Program {
public:
  struct Array {
    std::uint64_t bytes;
    bool onHost = true;
    bool onGpu = false;
    Ledger *writer = nullptr;
  };

  explicit Program(const MachineProfile &machine = server) : placement_(machine) {}

  Array &array(std::uint64_t bytes) { return arrays_.emplace_back(Array{bytes}); }

  /// Region number `region` computes `output` from `input`. Returns whether it ran on the GPU.
  bool run(int region, Array &input, Array &output, const Work &work) {
    Demand demand{.work = work, .threadLimit = 8, .gpuPossible = true, .copiedSoFar = copied_};
    if (!input.onGpu) demand.residency.upload.addCopy(input.bytes);
    if (!input.onHost) demand.residency.download.addCopy(input.bytes);
    if (output.onGpu) demand.residency.invalidated.addCopy(output.bytes);
    for (const Array &each : arrays_) demand.mirroredBytes += each.onGpu ? each.bytes : 0;
    const Decision decision = placement_.decide(ledgers_[region], demand);
    started_ |= decision.gpu;
    if (decision.gpu && !input.onGpu) copied_.addCopy(input.bytes);
    decision.gpu ? void(input.onGpu = true) : hostRead(input);
    output = {output.bytes, !decision.gpu, decision.gpu, &ledgers_[region]};
    const MachineProfile &machine = placement_.machine;
    const double host = decision.host == Place::Cpu ? cpuSeconds(machine, work, decision.threads)
                                                    : originalSeconds(machine, work);
    computing_ += decision.gpu ? gpuSeconds(machine, work) : host;
    hostAlone_ += host;
    return decision.gpu;
  }

  bool sweep(int region, Array &input, Array &output) {
    const auto bytes = static_cast<double>(output.bytes);
    return run(region, input, output,
               {.operations = bytes / 8, .bytes = 2 * bytes, .parallelism = bytes / 8});
  }

  void hostRead(Array &data) {
    if (data.onHost) return;
    copied_.addCopy(data.bytes);
    data.writer->pulledBack.addCopy(data.bytes);
    data.onHost = true;
  }

  bool started() const { return started_; }
  std::uint64_t copies() const { return copied_.copies; }
  /// The whole time, over that of never using the GPU.
  double relativeTime() const {
    const MachineProfile &machine = placement_.machine;
    return (computing_ + copySeconds(machine, copied_) + (started_ ? machine.gpu.startUp : 0)) / hostAlone_;
  }

private:
  Placement placement_;
  std::deque<Array> arrays_;
  Ledger ledgers_[4];
  Traffic copied_;
  bool started_ = false;
  double computing_ = 0;
  double hostAlone_ = 0;
};

constexpr std::uint64_t large = 100'000'000;

TEST(Placement, AShortProgramNeverStartsTheGpu) {
  Program program;
  auto &a = program.array(large);
  for (int step = 0; step < 20; ++step) program.sweep(0, a, a);
  EXPECT_FALSE(program.started());
}

TEST(Placement, OneHeavyRegionGoesAtOnceAndOneCheapPassDoesNot) {
  Program heavy;
  auto &a = heavy.array(large);
  EXPECT_TRUE(heavy.run(0, a, a, {.operations = 1e11, .bytes = 2e8, .parallelism = 1e7}));
  auto &fresh = heavy.array(large);
  EXPECT_FALSE(heavy.sweep(1, fresh, fresh));

  Program cheap;
  auto &huge = cheap.array(300 * large);
  EXPECT_FALSE(cheap.sweep(0, huge, huge));
}

TEST(Placement, ATimeLoopMovesAndStaysWithItsBoundaries) {
  Program program;
  auto &u = program.array(large);
  auto &next = program.array(large);
  for (int step = 0; step < 3000; ++step) {
    const bool first = program.sweep(0, u, next);
    const bool boundary = program.run(1, next, next, {.operations = 1, .bytes = 16, .parallelism = 1});
    const bool last = program.sweep(2, next, u);
    ASSERT_TRUE(step < 60 || (first && boundary && last)) << step;
  }
  EXPECT_LE(program.copies(), 2U);
  EXPECT_LT(program.relativeTime(), 0.06);
}

TEST(Placement, OccasionalOutputDoesNotSendALoopHome) {
  Program program;
  auto &u = program.array(large);
  for (int step = 0; step < 5000; ++step) {
    ASSERT_TRUE(program.sweep(0, u, u) || step < 100) << step;
    if (step % 50 == 0) program.hostRead(u);
  }
}

TEST(Placement, DataThatTheHostKeepsPullingBackGoesHome) {
  Program program;
  auto &u = program.array(large);
  for (int step = 0; step < 5000; ++step) {
    program.sweep(0, u, u);
    program.hostRead(u);
  }
  EXPECT_TRUE(program.started());
  EXPECT_LT(program.relativeTime(), 1.05);
}

TEST(Placement, AChainOfRegionsGoesHomeOnlyIfItsGainsTogetherAreTooSmall) {
  for (const int links : {1, 8}) {
    Program program;
    auto &u = program.array(large);
    auto &result = program.array(large);
    for (int step = 0; step < 10000; ++step) {
      for (int link = 0; link < links; ++link) program.sweep(0, u, u);
      program.sweep(1, u, result);
      program.hostRead(result);
    }
    EXPECT_LT(program.relativeTime(), links == 1 ? 1.05 : 0.4);
  }
}

TEST(Placement, LongSerialWorkLeavesTheGpu) {
  Program program;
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
    Program program(machine);
    auto &a = program.array(large);
    for (int step = 0; step < 1000; ++step) ASSERT_FALSE(program.sweep(0, a, a));
  }
}

TEST(Placement, SmallWorkGetsTheOriginalCodeOrFewThreads) {
  const auto settled = [](double bytes) {
    Placement placement(server);
    Ledger ledger;
    Decision decision;
    for (int step = 0; step < 1000; ++step)
      decision =
          placement.decide(ledger, {.work = {.bytes = bytes, .parallelism = bytes / 8}, .threadLimit = 64});
    return decision;
  };
  EXPECT_EQ(settled(1e3).host, Place::Original);
  EXPECT_EQ(settled(2e5).threads, 1);
  EXPECT_GT(settled(2e6).threads, 1);
  EXPECT_LT(settled(2e6).threads, 64);
  EXPECT_EQ(settled(1e9).threads, 64);
}

TEST(Placement, SmallLoopsFollowALargeOneOntoThreadsWhileItsGainLasts) {
  Placement placement(server);
  Ledger ledger;
  const auto threadsFor = [&](double bytes) {
    return placement.decide(ledger, {.work = {.bytes = bytes, .parallelism = 1e4}, .threadLimit = 8}).threads;
  };
  const std::int64_t usual = placement.leastWork();
  EXPECT_EQ(threadsFor(2e8), 8);
  EXPECT_LT(placement.leastWork(), usual);
  EXPECT_GT(threadsFor(2e5), 1);
  for (int step = 0; step < 10000; ++step) threadsFor(2e5);
  EXPECT_EQ(threadsFor(2e5), 1);
  EXPECT_EQ(placement.leastWork(), usual);
}

TEST(Placement, TheGpuStartsSoonerWhereThreadsAreFarAheadOfTheOriginalCode) {
  const auto secondsOnHost = [](int threads) {
    Placement placement(server);
    Ledger ledger;
    const Demand demand{
        .work = {.operations = 2e7, .parallelism = 1e6}, .threadLimit = threads, .gpuPossible = true};
    double seconds = 0;
    while (!placement.decide(ledger, demand).gpu) seconds += cpuSeconds(server, demand.work, threads);
    return seconds;
  };
  EXPECT_GE(secondsOnHost(1), 0.99 * server.gpu.startUp);
  EXPECT_NEAR(secondsOnHost(16), server.gpu.startUp / 2, 0.01);
}

TEST(Placement, TheGpuStartsOnceLongLoopsWouldHaveTakenTheOriginalCodeLonger) {
  const auto runsOnHost = [](const Work &work) {
    Placement placement(server);
    Ledger ledger;
    int runs = 0;
    while (!placement.decide(ledger, {.work = work, .threadLimit = 16, .gpuPossible = true}).gpu) ++runs;
    return runs;
  };
  EXPECT_EQ(runsOnHost({.bytes = 1e9, .parallelism = 1e8}), 6);
  EXPECT_EQ(runsOnHost({.bytes = 1e9, .parallelism = 1e8, .untouchedBytes = 1e9}), 0);
}

TEST(Placement, ThreadsAreNotCreatedForOneSmallRegion) {
  Placement placement(server);
  Ledger ledger;
  EXPECT_EQ(placement.decide(ledger, {.work = {.bytes = 1e6, .parallelism = 1e5}, .threadLimit = 64}).threads,
            1);
}

TEST(Placement, ArithmeticOnLittleDataTakesEvenTwoThreads) {
  const auto settled = [](double operations, int limit) {
    Placement placement(server);
    Ledger ledger;
    const Demand demand{.work = {.operations = operations, .bytes = 5e5, .parallelism = 1e4},
                        .threadLimit = limit};
    for (int step = 0; step < 1000; ++step) placement.decide(ledger, demand);
    return placement.decide(ledger, demand).threads;
  };
  EXPECT_EQ(settled(1e8, 2), 2);
  EXPECT_EQ(settled(5e5, 16), 1);
}

TEST(Estimates, BytesThatAreUsedAgainCountOnce) {
  Footprint array{.reads = {1000, 2000}, .writes = {1000, 1500}};
  Footprint *const footprints[] = {&array};
  EXPECT_EQ(withCaches({.bytes = 1e9, .temporaryBytes = 7}, footprints).bytes, 1507);
  EXPECT_EQ(withCaches({.bytes = 80}, footprints).bytes, 80);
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

TEST(OneCore, KeepsTheOriginalOfWhatMayBeAbandoned) {
  Placement placement(server);
  Ledger ledger;
  Work work{.operations = 1e8, .bytes = 1e6, .parallelism = 1e3};
  EXPECT_EQ(placement.decide(ledger, {.work = work}).host, Place::Cpu);
  work.mayAbandon = true;
  EXPECT_EQ(placement.decide(ledger, {.work = work}).host, Place::Original);
  EXPECT_EQ(placement.decide(ledger, {.work = work, .threadLimit = 8}).host, Place::Cpu);
}

} // namespace
} // namespace f90cuda::runtime
