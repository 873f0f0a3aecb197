// The three probes, as one thread of either device runs them. Each returns a sum, by which it is checked.
#pragma once

#include "f90cuda/device/xoshiro.h"

namespace f90cuda::tune {

constexpr int workChoices[] = {8, 4, 2, 1};

constexpr float growth = 2.5F;
constexpr double logisticLimit = 1 - 1 / double{growth};
constexpr double operationsInGeneration = 3;
constexpr double normElement = 2;
constexpr double randomMean = 0.5;

/// T may be a vector. Each chain starts from its own value, or the compiler would merge them.
template <int Chains, class T>
F90CUDA_INLINE void iterateLogistic(T &sum, const T &rate, const T &start, int generations) {
  T values[Chains];
  for (int chain = 0; chain < Chains; ++chain) values[chain] = start + 0.05F * static_cast<float>(chain);
#ifdef __CUDACC__
#pragma unroll 32
#endif
  for (int generation = 0; generation < generations; ++generation)
    for (T &value : values) value = rate * value * (1 - value);
  for (const T &value : values) sum += value;
}

/// RANDOM_NUMBER's generator, in double precision, without storing the numbers.
template <int Chains> F90CUDA_INLINE double sumRandom(std::uint64_t thread, int draws) {
  constexpr std::uint64_t oddMultiplier = 0x9e3779b97f4a7c15;
  Generator generators[Chains];
  std::uint64_t seed = thread + 1;
  for (Generator &generator : generators)
    for (std::uint64_t &word : generator.state) word = seed = (seed ^ seed >> 29) * oddMultiplier;
  double sums[Chains] = {};
  for (int draw = 0; draw < draws; ++draw)
    for (int chain = 0; chain < Chains; ++chain) sums[chain] += generators[chain].template next<double>();
  double sum = 0;
  for (const double part : sums) sum += part;
  return sum;
}

} // namespace f90cuda::tune
