// The tuner's kernels. Those that are swept exist for each amount of work, and leave a sum in the workspace.
#include "f90cuda/abi/execution.h"
#include "f90cuda/device/reduce.h"
#include "probes.h"

namespace f90cuda::tune {
namespace {

struct Sum {
  double value = 0;
  F90CUDA_INLINE void merge(const Sum &other) { value += other.value; }
};

F90CUDA_DEVICE Index threadInGrid() { return Index{blockIdx.x} * blockDim.x + threadIdx.x; }

F90CUDA_DEVICE void deliver(double value, const Workspace &space) {
  mergeGrid(Sum{value}, static_cast<Sum *>(space.partials), space.arrivals, static_cast<Sum *>(space.result));
}

template <int Chains, class T> F90CUDA_DEVICE double logistic(float rate, int generations) {
  T sum = 0;
  iterateLogistic<Chains, T>(sum, rate, 0.1F + 1e-4F * threadIdx.x, generations);
  return sum;
}

template <int Loads> F90CUDA_DEVICE double sumSquares(const double2 *pairs, Index count) {
  const Index step = Index{gridDim.x} * blockDim.x;
  double sum = 0;
  Index first = threadInGrid();
#pragma unroll 1
  for (; first + (Loads - 1) * step < count; first += Loads * step) {
    double2 loaded[Loads];
    for (int load = 0; load < Loads; ++load) loaded[load] = pairs[first + load * step];
    for (const double2 &pair : loaded) sum += pair.x * pair.x + pair.y * pair.y;
  }
#pragma unroll 1
  for (; first < count; first += step)
    sum += pairs[first].x * pairs[first].x + pairs[first].y * pairs[first].y;
  return sum;
}

} // namespace

#define PROBE extern "C" __global__ void __launch_bounds__(1024)
#define PROBES(work)                                                                                         \
  PROBE logistic##work(Workspace space, float rate, int generations) {                                       \
    deliver(logistic<work, float>(rate, generations), space);                                                \
  }                                                                                                          \
  PROBE logisticDouble##work(Workspace space, float rate, int generations) {                                 \
    deliver(logistic<work, double>(rate, generations), space);                                               \
  }                                                                                                          \
  PROBE norm##work(Workspace space, const double2 *pairs, Index count) {                                     \
    deliver(sumSquares<work>(pairs, count), space);                                                          \
  }                                                                                                          \
  PROBE random##work(Workspace space, int draws) { deliver(sumRandom<work>(threadInGrid(), draws), space); }

PROBES(1)
PROBES(2)
PROBES(4)
PROBES(8)

/// A thread for each pair, as a single loop without totals has.
PROBE update(double2 *pairs, Index count, double factor, double term) {
  const Index item = threadInGrid();
  if (item >= count) return;
  const double2 pair = pairs[item];
  pairs[item] = {factor * pair.x + term, factor * pair.y + term};
}

} // namespace f90cuda::tune
