// Iterations that each take a block of a GPU's threads, which share the inner loops between barriers.
//
// A Body is a struct of its arrays and scalars, with
//   void operator()(Index team, Index iteration) const;   all the team's threads call it
#pragma once

#include "f90cuda/launch/parts.h"

namespace f90cuda {

constexpr unsigned largestTeam = 512;

/// A thread's trips through a nest that its team shares. The team meets before it and after it.
template <int Depth> class TeamLoop {
public:
  /// `trips` are outermost first. Unless `isShared`, one thread makes them all, in order.
  F90CUDA_INLINE TeamLoop(const Index (&trips)[Depth], bool isShared) {
    isEmpty_ = false;
    for (int level = 0; level < Depth; ++level) {
      trips_[level] = trips[level];
      isEmpty_ |= trips[level] <= 0;
    }
#ifdef __CUDA_ARCH__
    __syncthreads();
    isEmpty_ |= !isShared && threadIdx.x != 0;
    split(threadIdx.x, at_);
    split(isShared ? blockDim.x : 1, step_);
#else
    isReversed_ = isShared;
    split(0, at_);
    split(1, step_);
#endif
  }
#ifdef __CUDA_ARCH__
  F90CUDA_INLINE ~TeamLoop() { __syncthreads(); }
#endif

  F90CUDA_INLINE bool goesOn() const { return !isEmpty_ && at_[0] < trips_[0]; }
  /// On sim a shared nest runs backwards, which shows up a wrong claim of independence.
  F90CUDA_INLINE Index operator[](int level) const {
    return isReversed_ ? trips_[level] - 1 - at_[level] : at_[level];
  }
  F90CUDA_INLINE void next() {
    bool carries = false;
    for (int level = Depth - 1; level >= 0; --level) {
      at_[level] += step_[level] + (carries ? 1 : 0);
      carries = level > 0 && at_[level] >= trips_[level];
      if (carries) at_[level] -= trips_[level];
    }
  }

private:
  /// Into digits, by 32-bit divisions, which are far cheaper.
  F90CUDA_INLINE void split(unsigned count, Index (&digits)[Depth]) const {
    for (int level = Depth - 1; level > 0; --level) {
      const unsigned base = isEmpty_ || trips_[level] > largestTeam ? largestTeam + 1 : trips_[level];
      digits[level] = count % base;
      count /= base;
    }
    digits[0] = count;
  }

  Index trips_[Depth];
  Index at_[Depth];
  Index step_[Depth];
  bool isEmpty_;
  bool isReversed_ = false;
};

#ifdef __CUDACC__
#define F90CUDA_TEAMS_KERNEL(Body)                                                                           \
  extern "C" __global__ void __launch_bounds__(f90cuda::largestTeam)                                         \
      Body##_kernel(const Body body, const f90cuda::Index iterations) {                                      \
    for (f90cuda::Index iteration = blockIdx.x; iteration < iterations; iteration += gridDim.x) {            \
      body(blockIdx.x, iteration);                                                                           \
    }                                                                                                        \
  }
#endif

using SimulatedTeam = void (*)(const void *body, Index team, Index iteration);
void launchTeams(Execution &execution, Kernel &kernel, void *body, SimulatedTeam simulate, Index iterations,
                 Index mostTeams, Index width);

template <class Body> F90CUDA_SIMULATED void simulateTeam(const void *body, Index team, Index iteration) {
  (*static_cast<const Body *>(body))(team, iteration);
}

/// `mostTeams` have work arrays, and `width` is about the iterations of the widest shared nest.
template <class Body>
void runTeams(Execution &execution, Kernel &kernel, Body body, Index iterations, Index mostTeams,
              Index width) {
  launchTeams(execution, kernel, &body, simulateTeam<Body>, iterations, mostTeams, width);
}

} // namespace f90cuda
