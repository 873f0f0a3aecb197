#include "driver/stand_in.h"
#include "launch/repeated_batches.h"

#include <gtest/gtest.h>

namespace f90cuda::runtime {
namespace {

class Graphs : public testing::Test {
protected:
  static constexpr int rounds = 60;
  static constexpr auto longTime = std::chrono::milliseconds(10);

  Graphs() { stand_in::powerOn(); }

  /// Each round adds 1 to the first cell, and 1 to one of the other two in turn. Returns the last's launches.
  std::size_t play(std::chrono::milliseconds &slowCall) {
    std::string problem;
    const std::unique_ptr<GpuTarget> gpu = GpuTarget::start(0, problem);
    const CurrentContext current(gpu->queue());
    RepeatedBatches batches(gpu.get());
    Module module{""};
    Kernel kernel{&module, "increment"};
    const unsigned one = 1;
    int cells[3] = {};
    std::size_t launches = 0;
    for (int round = 0; round < rounds; ++round) {
      if (round == threshold::startsBeforeGraph) slowCall = longTime;
      LaunchBatch batch;
      for (int *const cell : {&cells[0], &cells[1 + round % 2]})
        batch.add(kernel, {}, {LaunchBatch::bytesOf(cell), LaunchBatch::bytesOf(one)});
      launches = batches.start(batch);
    }
    EXPECT_EQ(std::vector(cells, cells + 3), (std::vector{rounds, rounds / 2, rounds / 2}));
    return launches;
  }
};

TEST_F(Graphs, ABatchThatRepeatsBecomesOneAndFollowsItsArguments) {
  EXPECT_EQ(play(stand_in::machine.launchTime), 1U);
  EXPECT_GT(stand_in::machine.gpus[0].graphLaunches, threshold::graphTrials);
}

TEST_F(Graphs, OneThatIsSlowerIsGivenUp) {
  EXPECT_EQ(play(stand_in::machine.graphLaunchTime), 2U);
  EXPECT_EQ(stand_in::machine.gpus[0].graphLaunches, threshold::graphTrials / 2);
}

TEST_F(Graphs, NoLaunchIsLostIfTheDriverRefuses) {
  stand_in::machine.refusesGraphs = true;
  EXPECT_EQ(play(stand_in::machine.launchTime), 2U);
}

} // namespace
} // namespace f90cuda::runtime
