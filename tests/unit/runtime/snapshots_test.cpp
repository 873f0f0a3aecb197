#include "memory/snapshots.h"
#include "targets/sim.h"

#include <gtest/gtest.h>

#include <numeric>
#include <utility>

namespace f90cuda::runtime {
namespace {

// The array is large enough for threads, and spans several chunks.
TEST(Snapshots, ADownloadLeavesWhatArrivedOnTheHostMeanwhile) {
  Snapshots snapshots;
  const bool hadAsynchronousData = std::exchange(Snapshots::hasAsynchronousData, true);
  snapshots.reconsider();
  Snapshots::hasAsynchronousData = hadAsynchronousData;
  SimTarget device{SIZE_MAX};
  std::vector<int> host(5'000'001), onDevice(host.size());
  std::iota(host.begin(), host.end(), 0);
  const Span all = spanAt(host.data(), host.size() * sizeof(int));
  const auto shift = static_cast<std::intptr_t>(addressOf(onDevice.data()) - all.begin);
  snapshots.upload(device, {&all, 1}, shift);
  ASSERT_EQ(onDevice, host);

  std::vector<int> expected = host;
  for (std::size_t i = 0; i < host.size(); ++i)
    (i % 3 == 0 ? host : onDevice)[i] = expected[i] = ~expected[i];
  snapshots.download(device, {&all, 1}, shift);
  EXPECT_TRUE(host == expected);
}

} // namespace
} // namespace f90cuda::runtime
