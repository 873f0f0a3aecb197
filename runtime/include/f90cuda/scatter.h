// Sums into array elements that are chosen at run time: histograms, and scatters through an index array.
//
// A histogram's Body is a struct of its arrays and scalars, with a type Totals and
//   template <class Bins> void operator()(Totals &totals, Bins &bins, Index iteration) const;
// which calls bins.add(address, value) instead of adding to *address, and does not read the bins.
#pragma once

#include "f90cuda/device/numeric.h"
#include "f90cuda/launch/parts.h"

namespace f90cuda {

/// T is std::int32_t, std::int64_t, float or double. The order of real sums may differ from run to run.
template <class T, class Value> F90CUDA_INLINE void atomicAdd(T *address, Value term) {
  const T value = static_cast<T>(term);
#ifdef __CUDA_ARCH__
  if constexpr (fortran::Integer<T> && sizeof(T) == 8)
    ::atomicAdd(reinterpret_cast<unsigned long long *>(address), static_cast<unsigned long long>(value));
  else
    ::atomicAdd(address, value);
#else
  if constexpr (fortran::Real<T>) {
    T seen, sum;
    __atomic_load(address, &seen, __ATOMIC_RELAXED);
    do sum = seen + value;
    while (!__atomic_compare_exchange(address, &seen, &sum, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
  } else {
    __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
  }
#endif
}

/// Adds straight to the program's array.
struct AtomicBins {
  template <class T, class Value> F90CUDA_INLINE void add(T *address, Value value) const {
    f90cuda::atomicAdd(address, value);
  }
};

/// Adds to a copy of the bins, whose elements are `spacing` apart and which other threads use if it is
/// `Shared`. An address outside the bins is added to directly.
template <bool Shared, class Offset> struct CopiedBins {
  const void *bins;
  Offset bytes;
  void *copy;
  Offset spacing;

  template <class T, class Value> F90CUDA_INLINE void add(T *address, Value value) const {
    const auto offset = reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(bins);
    if (__builtin_expect(offset >= bytes, 0)) return f90cuda::atomicAdd(address, value);
    T *own = reinterpret_cast<T *>(static_cast<char *>(copy) + static_cast<Offset>(offset) * spacing);
    if constexpr (Shared)
      f90cuda::atomicAdd(own, value);
    else
      *own += static_cast<T>(value);
  }
};

struct Histogram {
  Index iterations;
  void *bins;
  Index binCount;
  unsigned binBytes;
  bool isReal;
  unsigned copies = 0; ///< In a block's shared memory: 0 or a power of two, up to one for each thread.
};

void launchHistogram(Execution &execution, Kernel &kernel, void *body, Histogram histogram, Workspace space);

/// Cleared copies of the bins for the CPU's threads, unless they would cost more than they save.
class ThreadBins {
public:
  ThreadBins(Execution &execution, std::size_t bytes, Index iterations);
  ~ThreadBins();
  ThreadBins(const ThreadBins &) = delete;
  ThreadBins &operator=(const ThreadBins &) = delete;

  bool exist() const { return memory_ != nullptr; }
  void *of(Index thread) const { return memory_ + thread * spacing_; }

  template <class T> void addTo(T *bins, Index binCount) const {
    constexpr Index binsForAThread = 4096;
    if (!exist()) return;
    const int threads = execution_.threads();
    const Index parts = partsNeeded(binCount, binsForAThread);
    forEachPart(execution_, parts, [=, this](Index part) {
      const Index begin = partStart(binCount, part, parts), end = partStart(binCount, part + 1, parts);
      for (int thread = 0; thread < threads; ++thread) {
        const T *sums = static_cast<const T *>(of(thread));
        for (Index bin = begin; bin < end; ++bin)
          if (sums[bin] != 0) bins[bin] += sums[bin];
      }
    });
  }

private:
  Execution &execution_;
  char *memory_ = nullptr;
  std::size_t spacing_ = 0;
};

#ifdef __CUDACC__

/// Puts off an iteration's last addition, so that the loads of the next iterations need not wait for it. The
/// compiler sees which type is held, and drops the others.
template <class Bins> class HeldAddition {
public:
  Bins bins;

  template <class T, class Value> F90CUDA_DEVICE void add(T *address, Value value) {
    release();
    address_ = address;
    if constexpr (fortran::Real<T>)
      real_ = static_cast<T>(value);
    else
      integer_ = static_cast<T>(value);
    kind_ = fortran::Real<T> ? -int{sizeof(T)} : int{sizeof(T)};
  }

  F90CUDA_DEVICE void release() const {
    if (kind_ == 4) bins.add(static_cast<std::int32_t *>(address_), integer_);
    if (kind_ == 8) bins.add(static_cast<std::int64_t *>(address_), integer_);
    if (kind_ == -4) bins.add(static_cast<float *>(address_), real_);
    if (kind_ == -8) bins.add(static_cast<double *>(address_), real_);
  }

private:
  void *address_ = nullptr;
  std::int64_t integer_ = 0;
  double real_ = 0;
  int kind_ = 0; ///< The size of what is held: negative for a real, and 0 for nothing.
};

template <int Batch, class Body, class Bins>
F90CUDA_DEVICE void fillBins(const Body &body, typename Body::Totals &totals, Bins bins, Index iterations) {
  constexpr Index tile = Batch * threadsPerBlock;
  Index first = blockIdx.x * tile + threadIdx.x;
#pragma unroll 1
  for (; first + tile - threadsPerBlock < iterations; first += gridDim.x * tile) {
    HeldAddition<Bins> held[Batch];
#pragma unroll
    for (int item = 0; item < Batch; ++item) {
      held[item].bins = bins;
      body(totals, held[item], first + item * threadsPerBlock);
    }
#pragma unroll
    for (const auto &addition : held) addition.release();
  }
#pragma unroll 1
  for (; first < iterations; first += threadsPerBlock) body(totals, bins, first);
}

template <class T> F90CUDA_DEVICE void flushBins(const void *shared, const Histogram &histogram) {
  const unsigned copies = histogram.copies;
#pragma unroll 1
  for (unsigned bin = threadIdx.x; bin < histogram.binCount; bin += threadsPerBlock) {
    T sum = 0;
#pragma unroll 4
    for (unsigned copy = 0; copy < copies; ++copy)
      sum += static_cast<const T *>(shared)[bin * copies + ((copy + bin) & (copies - 1))];
    if (sum != 0) f90cuda::atomicAdd(static_cast<T *>(histogram.bins) + bin, sum);
  }
}

template <class Body>
F90CUDA_DEVICE void fillBinsOfBlock(const Body &body, typename Body::Totals &totals,
                                    const Histogram &histogram) {
  extern __shared__ __align__(16) unsigned char dynamicShared[];
  const unsigned copies = histogram.copies, bytes = histogram.binCount * histogram.binBytes;
  if (copies == 0) return fillBins<2>(body, totals, AtomicBins{}, histogram.iterations);

  for (unsigned word = threadIdx.x; word < bytes * copies / 4; word += threadsPerBlock)
    reinterpret_cast<unsigned *>(dynamicShared)[word] = 0;
  __syncthreads();
  // The copies of one bin are neighbours, so that a warp's threads use different banks.
  void *own = dynamicShared + (threadIdx.x & (copies - 1)) * histogram.binBytes;
  if (copies == threadsPerBlock)
    fillBins<8>(body, totals, CopiedBins<false, unsigned>{histogram.bins, bytes, own, threadsPerBlock},
                histogram.iterations);
  else
    fillBins<4>(body, totals, CopiedBins<true, unsigned>{histogram.bins, bytes, own, copies},
                histogram.iterations);
  __syncthreads();
  const bool isWide = histogram.binBytes == 8;
  if (histogram.isReal)
    isWide ? flushBins<double>(dynamicShared, histogram) : flushBins<float>(dynamicShared, histogram);
  else
    isWide ? flushBins<std::int64_t>(dynamicShared, histogram) : flushBins<int>(dynamicShared, histogram);
}

template <class Body>
F90CUDA_DEVICE void histogramKernel(const Body &body, const Histogram &histogram, const Workspace &space) {
  using Totals = typename Body::Totals;
  Totals totals;
  fillBinsOfBlock(body, totals, histogram);
  if constexpr (hasTotals<Body>)
    mergeGrid(totals, static_cast<Totals *>(space.partials), space.arrivals,
              static_cast<Totals *>(space.result));
}

#define F90CUDA_HISTOGRAM_KERNEL(Body)                                                                       \
  F90CUDA_KERNEL Body##_kernel(const Body body, const f90cuda::Histogram histogram,                          \
                               const f90cuda::Workspace space) {                                             \
    f90cuda::histogramKernel(body, histogram, space);                                                        \
  }

#endif

/// The bins of a loop on the CPU.
template <class T> class Tally {
public:
  Tally(Execution &execution, T *bins, Index binCount, Index iterations)
      : bins_(bins), binCount_(binCount), isAlone_(execution.threads() == 1),
        copies_(execution, binCount * sizeof(T), iterations) {}

  CopiedBins<false, std::size_t> of(Index thread) const {
    if (isAlone_) return {bins_, SIZE_MAX, bins_, 1};
    return {bins_, copies_.exist() ? binCount_ * sizeof(T) : 0, copies_.of(thread), 1};
  }

  void addUp() const { copies_.addTo(bins_, binCount_); }

private:
  T *bins_;
  Index binCount_;
  bool isAlone_;
  ThreadBins copies_;
};

template <class Body, class T>
typename Body::Totals fillBinsOnThreads(Execution &execution, const Body &body, const Histogram &histogram,
                                        T *bins) {
  using Totals = typename Body::Totals;
  const Tally<T> tally(execution, bins, histogram.binCount, histogram.iterations);
  const Totals totals = runThreads<Totals>(
      execution, {histogram.iterations}, [body, &tally](Totals &own, const Box &part, int thread) {
        auto ownBins = tally.of(thread);
        for (Index iteration = part.begin[0]; iteration < part.end[0]; ++iteration)
          body(own, ownBins, iteration);
      });
  tally.addUp();
  return totals;
}

/// Runs iterations 0...count-1, which add to the `binCount` elements from `bins` on. The kernel is
/// Body_kernel. Waits only if there are totals to return.
template <class Body, class T>
typename Body::Totals runHistogram(Execution &execution, Kernel &kernel, Body body, Index count, T *bins,
                                   Index binCount) {
  using Totals = typename Body::Totals;
  if (count <= 0) return {};
  const Histogram histogram{count, bins, binCount > 0 ? binCount : 0, sizeof(T), fortran::Real<T>};
  if (execution.place() == Place::Cpu) return fillBinsOnThreads(execution, body, histogram, bins);
  if (execution.place() == Place::Gpu) {
    launchHistogram(execution, kernel, &body, histogram, execution.workspace());
    return awaitTotals<Totals>(execution);
  }
  execution.countSimulatedLaunch();
  Totals totals;
  AtomicBins direct;
  forEachScrambled(count, [&](Index iteration) { body(totals, direct, iteration); });
  return totals;
}

} // namespace f90cuda
