// The GPU target, on a real GPU.
#include "fixture.h"
#include "targets/gpu.h"

#include <numeric>

namespace f90cuda::runtime {
namespace {

constexpr const char *ptx = R"(
.version 7.0
.target sm_75
.address_size 64
.visible .entry increment(.param .u64 first, .param .u32 count) {
  .reg .pred %outside;
  .reg .u32 %block, %size, %i, %count, %value;
  .reg .u64 %address;
  mov.u32 %block, %ctaid.x;
  mov.u32 %size, %ntid.x;
  mov.u32 %i, %tid.x;
  mad.lo.u32 %i, %block, %size, %i;
  ld.param.u32 %count, [count];
  setp.ge.u32 %outside, %i, %count;
  @%outside ret;
  ld.param.u64 %address, [first];
  mad.wide.u32 %address, %i, 4, %address;
  ld.global.u32 %value, [%address];
  add.u32 %value, %value, 1;
  st.global.u32 [%address], %value;
  ret;
}
)";

class Gpu : public RuntimeTest {
protected:
  void SetUp() override {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    if (std::string problem; !GpuTarget::start(0, problem)) GTEST_SKIP() << "no GPU: " << problem;
    restart({.mode = TargetMode::Gpu});
    module.image = ptx;
  }

  void launch(Execution &execution, int *first, unsigned count, unsigned sharedBytes = 0) {
    void *arguments[] = {&first, &count};
    execution.launch(kernel, {{(count + 255) / 256, 1, 1}, {256, 1, 1}, sharedBytes}, arguments);
  }

  bool incrementOnGpu(int *first, unsigned count, const Work &work = parallelWork) {
    Execution execution(site, module);
    Footprint footprint = updating(spanOf(first, count));
    if (!begin(execution, footprint, work) || execution.place() != Place::Gpu) return false;
    launch(execution, shifted(first, footprint), count);
    execution.commit();
    return true;
  }

  Kernel kernel{&module, "increment"};
};

TEST_F(Gpu, CopiesOfEverySizeArriveWhole) {
  for (const unsigned count : {1U, 1000U, 1U << 20, (1U << 20) + 1, 11000003U}) {
    const HeapArray a = heapArray(count);
    std::iota(a.get(), a.get() + count, 0);
    ASSERT_TRUE(incrementOnGpu(a.get(), count) && incrementOnGpu(a.get(), count));
    EXPECT_EQ(hostRead(&a[count / 2]), static_cast<int>(count / 2 + 2));
    f90cuda2_write_all();
    EXPECT_EQ(f90cuda2_resident, 0);
    for (unsigned i = 0; i < count; ++i) ASSERT_EQ(a[i], static_cast<int>(i + 2));
  }
}

TEST_F(Gpu, SmallUploadsGoRoundTheRingAndMirrorsMerge) {
  constexpr unsigned piece = 10000;
  std::vector<int> unknown(1000 * piece);
  std::iota(unknown.begin(), unknown.end(), 0);
  for (unsigned first = 0; first < unknown.size(); first += piece)
    ASSERT_TRUE(incrementOnGpu(&unknown[first], piece));
  ASSERT_TRUE(incrementOnGpu(unknown.data(), unknown.size()));
  f90cuda2_write_all();
  EXPECT_EQ(profile().toDevice.bytes, unknown.size() * sizeof(int));
  for (std::size_t i = 0; i < unknown.size(); ++i) ASSERT_EQ(unknown[i], static_cast<int>(i + 2));
}

TEST_F(Gpu, ScratchWorkspaceAndCheckpointWork) {
  const HeapArray a = heapArray(100);
  ASSERT_TRUE(incrementOnGpu(a.get(), 100));
  {
    Execution execution(site, module);
    Footprint footprint = updating(spanOf(a.get(), 100));
    ASSERT_TRUE(begin(execution, footprint) && execution.checkpoint());
    launch(execution, shifted(a.get(), footprint), 100, 60000);
    EXPECT_GE(execution.residentBlocks(kernel, 256), 4);
    EXPECT_EQ(execution.scratch(std::size_t{1} << 50), nullptr);

    auto *scratch = static_cast<int *>(execution.scratch(8));
    std::array<int, 2> values = {5, 6};
    execution.write(scratch, values.data(), 8);
    execution.zero(scratch, 4);
    launch(execution, scratch, 2);
    execution.read(values.data(), scratch, 8);
    EXPECT_EQ(values, (std::array{1, 7}));

    auto *result = static_cast<int *>(execution.workspace().result);
    *result = 41;
    launch(execution, result, 1);
    execution.wait();
    EXPECT_EQ(*result, 42);
  }
  EXPECT_EQ(hostRead(&a[9]), 1);
}

TEST_F(Gpu, AutoStartsItForAHeavyRegionAndSurvivesCodeItCannotLoad) {
  restart({});
  const HeapArray a = heapArray(100000);
  const Work heavy{.operations = 1e13, .parallelism = 1e7};
  module.image = "not a module";
  EXPECT_EQ(choose({}, heavy), Place::Cpu);
  module.image = ptx;
  site.state = nullptr;
  ASSERT_TRUE(incrementOnGpu(a.get(), 100000, heavy));
  EXPECT_EQ(hostRead(&a[5]), 1);
}

TEST_F(Gpu, RegionsAreTimedAndAFailedKernelIsReportedAtExit) {
  const auto program = [&](bool fail) {
    restart({.mode = TargetMode::Gpu, .profileTable = true});
    const HeapArray a = heapArray(100000);
    for (int step = 0; step < 200; ++step) incrementOnGpu(a.get(), 100000);
    if (fail) {
      Execution execution(site, module);
      Footprint none;
      if (begin(execution, none)) launch(execution, nullptr, 1);
      execution.commit();
    }
    std::exit(0);
  };
  EXPECT_EXIT(program(false), testing::ExitedWithCode(0),
              "\\.0*[1-9][0-9]* +[0-9.]+ +0 +0 +200 +0  test.f90");
  EXPECT_EXIT(program(true), testing::ExitedWithCode(1), "test.f90:3: the region failed on the GPU");
}

} // namespace
} // namespace f90cuda::runtime
