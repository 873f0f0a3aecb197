// How `auto` starts the GPU, and leaves it.
#include "fixture.h"

#include <thread>

namespace f90cuda::runtime {
namespace {

class Start : public OnStandIn {
protected:
  void SetUp() override {
    OnStandIn::SetUp();
    restart({.threadCount = 4});
  }
  void TearDown() override {
    release();
    OnStandIn::TearDown();
  }

  static void release() {
    stand_in::startIsHeld = false;
    stand_in::startIsHeld.notify_all();
  }
  Place step() { return run(a.get(), 1000, {.operations = 5e7, .bytes = 8000, .parallelism = 1e6}); }
  int stepsUntilGpu() {
    int steps = 0;
    while (step() != Place::Gpu && steps < 1000) ++steps;
    return steps;
  }
  /// Runs the steps of which the last begins the start, with the driver held in its first call.
  void stepIntoHeldStart() {
    stand_in::startIsHeld = true;
    for (int steps = 0; steps < 70; ++steps) ASSERT_EQ(step(), Place::Cpu);
    while (stand_in::startsBegun == 0) std::this_thread::yield();
  }

  HeapArray a = heapArray(1000);
};

TEST_F(Start, ThreadsCarryOnAndTheSwitchComesAtTheSameStepHoweverLongTheStartTakes) {
  const int steps = stepsUntilGpu();
  ASSERT_LT(steps, 1000);
  EXPECT_EQ(hostRead(&a[0]), steps + 1);

  forgetKernels();
  restart({.threadCount = 4});
  stand_in::startsBegun = 0;
  stepIntoHeldStart();
  for (int done = 70; done < steps; ++done) ASSERT_EQ(step(), Place::Cpu);
  const std::jthread releaser(release);
  EXPECT_EQ(step(), Place::Gpu);
  EXPECT_EQ(stand_in::startsBegun, 1);
}

TEST_F(Start, AProgramMayEndMeanwhile) {
  const auto program = [&] {
    stepIntoHeldStart();
    // This stands for a handler of the driver's, which must not run during a call of it.
    std::atexit([] { std::_Exit(stand_in::startIsHeld ? 2 : 0); });
    std::thread([] {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      release();
    }).detach();
    std::exit(3);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(0), "");
}

TEST_F(Start, NoticesAloneEndAStayAndCallsThenEndTheTracking) {
  stepsUntilGpu();
  int unrelated = 0;
  for (int notices = 0; notices < 2'000'000 && f90cuda2_resident != 0; ++notices) hostRead(&unrelated);
  EXPECT_EQ(f90cuda2_resident, 0);
  EXPECT_GT(f90cuda2_least_work, 0);
  EXPECT_GT(a[0], 70);
  for (int calls = 0; calls < 1'000'000 && f90cuda2_tracking != 0; ++calls) callForeignCode();
  EXPECT_EQ(f90cuda2_tracking, 0);
  EXPECT_LT(stepsUntilGpu(), 1000);
  EXPECT_NE(f90cuda2_tracking, 0);
}

} // namespace
} // namespace f90cuda::runtime
