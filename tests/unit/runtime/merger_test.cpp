#include "launch/merger.h"
#include "targets/sim.h"

#include <gtest/gtest.h>

namespace f90cuda::runtime {
namespace {

class Merger : public testing::Test {
protected:
  struct Body {
    std::string *order;
    char name;
  };

  bool hold(char name, Span reads, Span writes, Index iterations = 1, std::intptr_t shift = 0) {
    static constexpr Layout layout{};
    Body body{&order, name};
    const auto record = [](const void *opaque, void *, const Grid &, const Index *, Index) {
      const auto &own = *static_cast<const Body *>(opaque);
      *own.order += own.name;
    };
    Footprint footprint{.reads = reads, .writes = writes, .shift = shift};
    Footprint *const footprints[] = {&footprint};
    return merger.hold(kernel, {layout, &body, sizeof body, record}, {{iterations, 1}, 1}, footprints);
  }

  SimTarget device{SIZE_MAX};
  LaunchMerger merger{device, nullptr};
  Kernel shared{};
  Kernel kernel{.merged = &shared};
  std::string order;
};

TEST_F(Merger, OnlyAConflictKeepsTheOrder) {
  hold('a', {10, 20}, {0, 10});
  hold('b', {10, 20}, {20, 30});
  hold('c', {0, 5}, {40, 50});
  hold('d', {}, {15, 16});
  hold('e', {}, {49, 60});
  hold('f', {}, {0, 10}, 1, 1000);
  EXPECT_EQ(order, "");
  EXPECT_TRUE(merger.busy());
  merger.wait();
  EXPECT_EQ(order, "fbadce");
  EXPECT_EQ(merger.launches(), 3U);
  EXPECT_FALSE(merger.busy());
}

TEST_F(Merger, EveryUseOfTheDevicesMemoryComesAfterWhatIsHeld) {
  char bytes[2] = {};
  hold('a', {}, {0, 1});
  merger.upload(bytes, bytes + 1, 1);
  hold('b', {}, {1, 2});
  merger.download(bytes, bytes + 1, 1);
  hold('c', {}, {2, 3});
  merger.copy(bytes, bytes + 1, 1);
  hold('d', {}, {3, 4});
  merger.zero(bytes, 1);
  hold('e', {}, {4, 5});
  merger.release(merger.allocate(Target::alignment), Target::alignment);
  EXPECT_EQ(order, "abcde");
}

TEST_F(Merger, HoldsNeitherALargeLaunchNorEndlesslyMany) {
  EXPECT_FALSE(hold('a', {}, {0, 1}, 1000000));
  for (int launch = 0; launch < 100; ++launch) hold('b', {}, {0, 1});
  EXPECT_GT(order.size(), 50U);
  merger.flush();
  EXPECT_EQ(order.size(), 100U);
}

} // namespace
} // namespace f90cuda::runtime
