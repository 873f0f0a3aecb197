#include "cpu_loops.h"

#include "probes.h"

#include <cstring>
#include <type_traits>

#if defined(__x86_64__) && !defined(__clang__)
#define WIDEST_VECTORS [[gnu::flatten, gnu::target_clones("avx2", "default")]]
#else
#define WIDEST_VECTORS
#endif

namespace f90cuda::tune {
namespace {

constexpr int doublesInVector = floatsInVector / 2;
using Floats [[gnu::vector_size(floatsInVector * sizeof(float))]] = float;
using Doubles [[gnu::vector_size(doublesInVector * sizeof(double))]] = double;

template <class Loop> double withConstant(int work, const Loop &loop) {
  if (work == 1) return loop(std::integral_constant<int, 1>());
  if (work == 2) return loop(std::integral_constant<int, 2>());
  return work == 4 ? loop(std::integral_constant<int, 4>()) : loop(std::integral_constant<int, 8>());
}

} // namespace

WIDEST_VECTORS double logisticOnCpu(int work, float rate, int generations) {
  return withConstant(work, [&](auto chains) {
    Floats sums = {};
    iterateLogistic<chains()>(sums, Floats{} + rate, Floats{.1F, .11F, .12F, .13F, .14F, .15F, .16F, .17F},
                              generations);
    double sum = 0;
    for (int lane = 0; lane < floatsInVector; ++lane) sum += sums[lane];
    return sum / (floatsInVector * work);
  });
}

double scalarLogisticOnCpu(int work, float rate, int generations) {
  return withConstant(work, [&](auto chains) {
    double sum = 0;
    iterateLogistic<chains(), double>(sum, rate, 0.1, generations);
    return sum / work;
  });
}

WIDEST_VECTORS double normOnCpu(int work, const double *values, Index count) {
  return withConstant(work, [&](auto loads) {
    Doubles sums[loads()] = {};
    for (const double *next = values; next < values + count;)
      for (Doubles &sum : sums) {
        Doubles loaded;
        std::memcpy(&loaded, next, sizeof loaded);
        sum += loaded * loaded;
        next += doublesInVector;
      }
    double total = 0;
    for (const Doubles &sum : sums) total += sum[0] + sum[1] + sum[2] + sum[3];
    return total / static_cast<double>(count);
  });
}

double randomOnCpu(int work, int thread, int draws) {
  return withConstant(work, [&](auto chains) { return sumRandom<chains()>(thread, draws) / draws / work; });
}

} // namespace f90cuda::tune
