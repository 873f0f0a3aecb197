// Living beside the program's own CUDA code, other processes, and a full GPU.
#include "fixture.h"

namespace f90cuda::runtime {
namespace {

class Sharing : public OnStandIn {
protected:
  void start() { restart({.mode = TargetMode::Gpu}); }

  /// Runs a region on more arrays than the GPU holds.
  std::vector<HeapArray> fillGpu() {
    std::vector<HeapArray> arrays;
    for (std::size_t bytes = 0; bytes < firstGpu.capacity; bytes += mebibyte)
      EXPECT_EQ(run(arrays.emplace_back(heapArray(intsInMebibyte)).get(), intsInMebibyte), Place::Gpu);
    return arrays;
  }
};

TEST_F(Sharing, TheProgramKeepsItsCurrentContextOrItsLackOfOne) {
  for (const int chosen : {-1, 0, 1}) {
    if (chosen >= 0) stand_in::setDevice(chosen);
    forgetKernels();
    start();
    EXPECT_EQ(stand_in::currentDevice(), chosen);
    const HeapArray a = heapArray(1000);
    ASSERT_EQ(run(a.get(), 1000), Place::Gpu);
    EXPECT_EQ(stand_in::currentDevice(), chosen);
    EXPECT_EQ(hostRead(&a[7]), 1);
    EXPECT_EQ(profile().launches, 1U);
    EXPECT_EQ(stand_in::currentDevice(), chosen);
  }
  EXPECT_EQ(firstGpu.launches, 3);
}

TEST_F(Sharing, AGpuThatIsBusyOrFullIsPassedOver) {
  for (const bool isBusy : {true, false}) {
    firstGpu.isHeldByAnother = isBusy;
    firstGpu.used = isBusy ? 0 : firstGpu.capacity;
    start();
    EXPECT_EQ(profile().gpu, "stand-in 1");
  }
  stand_in::machine.gpus[1].isHeldByAnother = true;
  EXPECT_EXIT(start(), testing::ExitedWithCode(1), "no GPU can be used: busy");
}

TEST_F(Sharing, RanksTakeTheGpusInTurnAndPassOverABusyOne) {
  const auto gpuOf = [&](int localRank) {
    restart({.mode = TargetMode::Gpu, .rank = MpiRank{.global = 7, .local = localRank, .localCount = 4}});
    return profile().gpu;
  };
  EXPECT_EQ(gpuOf(1), "stand-in 1");
  EXPECT_EQ(gpuOf(2), "stand-in 0");
  stand_in::machine.gpus[1].isHeldByAnother = true;
  EXPECT_EQ(gpuOf(3), "stand-in 0");
}

TEST_F(Sharing, AResetBeforeExitIsNoFailure) {
  const auto program = [&] {
    restart({.mode = TargetMode::Gpu, .profileTable = true});
    const HeapArray a = heapArray(1000);
    run(a.get(), 1000);
    callForeignCode();
    stand_in::resetDevice(0);
    std::exit(a[3] == 1 ? 0 : 2);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(0), "f90cuda profile");
}

TEST_F(Sharing, AfterAResetNothingOfTheOldContextIsUsed) {
  for (const bool reopens : {false, true}) {
    start();
    module.handle = nullptr;
    const HeapArray a = heapArray(1000);
    ASSERT_EQ(run(a.get(), 1000, parallelWork, true), Place::Gpu);
    callForeignCode();
    stand_in::resetDevice(0);
    if (reopens) stand_in::setDevice(0);
    EXPECT_EQ(run(a.get(), 1000), Place::Original);
    EXPECT_EQ(hostRead(&a[3]), 2);
    restart({});
    EXPECT_EQ(stand_in::machine.wrongFrees, 0);
  }
}

TEST_F(Sharing, ForeignCodeGetsTheMemoryOfDeadAndLiveArrays) {
  start();
  stand_in::setDevice(0);
  constexpr unsigned count = 100 * intsInMebibyte;
  const HeapArray live = heapArray(count);
  ASSERT_EQ(run(live.get(), count), Place::Gpu);
  ASSERT_EQ(run(heapArray(count).get(), count), Place::Gpu);
  callForeignCode();
  EXPECT_NE(stand_in::allocate(240 * mebibyte), nullptr);
  EXPECT_EQ(live[count - 1], 1);
}

TEST_F(Sharing, LoadsAndLaunchesEvictArrays) {
  firstGpu.capacity = 96 * mebibyte;
  start();
  for (std::size_t *need :
       {&stand_in::machine.moduleBytes, &stand_in::machine.functionBytes, &stand_in::machine.localBytes}) {
    const std::vector<HeapArray> arrays = fillGpu();
    *need = 20 * mebibyte;
    module.handle = nullptr;
    EXPECT_EQ(run(arrays.back().get(), intsInMebibyte, parallelWork, true), Place::Gpu);
    *need = 0;
    for (const HeapArray &array : arrays) ASSERT_EQ(hostRead(&array[5]), &array == &arrays.back() ? 2 : 1);
  }
}

TEST_F(Sharing, OneArrayLeavesRoomForItsKernel) {
  firstGpu.capacity = 64 * mebibyte;
  stand_in::machine.functionBytes = 4 * mebibyte;
  start();
  const auto count = static_cast<unsigned>((firstGpu.capacity - firstGpu.used - mebibyte) / sizeof(int));
  const HeapArray a = heapArray(count);
  EXPECT_EQ(run(a.get(), count), Place::Original);
  EXPECT_EQ(run(a.get(), count / 2), Place::Gpu);
  EXPECT_EQ(hostRead(&a[0]), 2);
}

TEST_F(Sharing, RegionsStayOnTheHostWhileOthersFillTheGpu) {
  stand_in::machine.moduleBytes = mebibyte;
  start();
  const HeapArray a = heapArray(1000);
  const std::size_t ours = std::exchange(firstGpu.used, firstGpu.capacity);
  EXPECT_EQ(run(a.get(), 1000), Place::Original);
  firstGpu.used = ours;
  EXPECT_EQ(run(a.get(), 1000), Place::Gpu);
  EXPECT_EQ(hostRead(&a[0]), 2);
}

} // namespace
} // namespace f90cuda::runtime
