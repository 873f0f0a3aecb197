// Where `auto` runs calls of a library that has a CUDA version.
#include "modelled_program.h"

#include <gtest/gtest.h>

namespace f90cuda::runtime {
namespace {

Work callOf(double seconds) {
  return {.operations = seconds * server.cpu.originalOperations, .parallelism = 1e6};
}

TEST(LibraryPlacement, AProgramIsNoSlowerWhereverItEnds) {
  for (const double seconds : {0.01, 0.3, 1.5, 10.0}) {
    ModelledProgram program;
    auto &data = program.array(1'000'000);
    bool isOnGpu = false;
    for (int call = 0; call < 20'000; ++call) {
      isOnGpu = program.callLibrary(0, data, callOf(seconds), 1);
      ASSERT_TRUE(program.isNoSlowerThanOriginal()) << "call " << call << " of " << seconds << " s";
    }
    EXPECT_TRUE(isOnGpu) << seconds;
  }
}

TEST(LibraryPlacement, OneLongCallPaysForItself) {
  ModelledProgram program;
  EXPECT_TRUE(program.callLibrary(0, program.array(1'000'000), callOf(10), 1));
}

TEST(LibraryPlacement, SmallCallsLoadTheLibraryOnceTheirCopiesHaveCostEnough) {
  ModelledProgram program;
  auto &data = program.array(100'000'000);
  int callsOnHost = 0;
  for (int step = 0; step < 100; ++step) {
    ASSERT_TRUE(program.run(1, data, data, {.operations = 1e11, .bytes = 2e8, .parallelism = 1e7}));
    callsOnHost += program.callLibrary(0, data, callOf(1e-3), 1) ? 0 : 1;
  }
  // Each call on the host costs two copies of 10 ms.
  EXPECT_GT(callsOnHost, 10);
  EXPECT_LT(callsOnHost, 30);
}

TEST(LibraryPlacement, CallsLoseLessOnTheHostThanAnAffordableLoadTakes) {
  constexpr double call = 0.01, load = 1;
  ModelledProgram program;
  auto &field = program.array(100'000'000);
  auto &line = program.array(1000);
  ASSERT_TRUE(program.run(1, field, field, {.operations = 1e12, .bytes = 2e8, .parallelism = 1e7}));
  double secondsOnHost = 0;
  while (secondsOnHost < load && !program.callLibrary(0, line, callOf(call), load)) secondsOnHost += call;
  EXPECT_GT(secondsOnHost, load / 10);
  EXPECT_LT(secondsOnHost, load / 2);
}

TEST(LibraryPlacement, RegionsBetweenTheCallsJoinThemOnTheGpu) {
  ModelledProgram program;
  auto &data = program.array(100'000'000);
  bool endsOnGpu = false;
  for (int step = 0; step < 100; ++step) {
    const bool swept = program.run(1, data, data, {.operations = 1e10, .bytes = 2e8, .parallelism = 1e7});
    endsOnGpu = program.callLibrary(0, data, callOf(1e-3), 1) && program.sweep(2, data, data) && swept;
  }
  EXPECT_TRUE(endsOnGpu);
}

} // namespace
} // namespace f90cuda::runtime
