// The five statistics of values that are on the GPU already, beside CUB's sum of the same values.
#include "cub_sum.h"
#include "stats/reducer.h"
#include "stats/stopwatch.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>

using namespace f90cuda;
using namespace f90cuda::stats;

namespace {

/// The median, of calls that each wait for their result.
template <class Step> double secondsFor(const Step &step) {
  std::vector<double> times(51);
  for (double &time : times) {
    const Stopwatch watch;
    step();
    time = watch.seconds();
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void run() {
  constexpr Index blockCount = 1'000'000, mostCount = 1000 * blockCount;
  std::vector<double> block(blockCount);
  std::mt19937_64 generator(1); // NOLINT(bugprone-random-generator-seed)
  std::ranges::generate(block, [&] { return std::uniform_real_distribution(0.0, 1000.0)(generator); });
  Reducer reducer(TargetMode::Gpu);
  double *values = reducer.deviceValues(mostCount);
  for (Index first = 0; first < mostCount; first += blockCount)
    reducer.execution().write(values + first, block.data(), blockCount * sizeof(double));
  reducer.execution().wait();

  std::puts("    values  statistics us    GB/s  CUB sum us    GB/s  ratio");
  for (Index count = blockCount; count <= mostCount; count *= 10) {
    Moments moments;
    double sum = 0;
    const double ours = secondsFor([&] { moments = reducer.reduceOnDevice(count, block.front()); });
    const double theirs = secondsFor([&] { sum = cubSum(values, static_cast<int>(count)); });
    if (!(std::abs(static_cast<double>(moments.sum) / sum - 1) < 1e-12))
      throw std::runtime_error("the sums differ");
    const double gigabytes = 1e-9 * static_cast<double>(count * sizeof(double));
    std::printf("%10ld %14.1f %7.0f %11.1f %7.0f %6.3f\n", count, 1e6 * ours, gigabytes / ours, 1e6 * theirs,
                gigabytes / theirs, theirs / ours);
  }
}

} // namespace

int main() {
  try {
    run();
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "device_rate: %s\n", error.what());
    return 1;
  }
}
