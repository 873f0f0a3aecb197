// Checks for the iterations that follow one which takes an error branch. The original code never runs those,
// so their data may be anything. A check that fails abandons the region, and yields a harmless value.
#pragma once

#include "f90cuda/launch/operand.h"

namespace f90cuda {

/// The bytes of an array that a kernel may read, or those that it may write.
struct Reach {
  std::uintptr_t begin;
  std::uintptr_t bytes;
};

inline Reach reachOf(const Footprint &array, Span span) {
  return {span.begin + array.shift, span.empty() ? 0 : span.end - span.begin};
}

/// Before a place is chosen: keeps the footprint of a dummy, whose declaration may lie, to memory that
/// exists. False if that cannot be done.
bool confineToMemory(ArrayLayout &array);

/// A word at the execution's place, by which one iteration tells the others to stop. Null without memory.
inline int *newStopFlag(Execution &execution) {
  void *flag = execution.scratch(sizeof(int));
  if (flag) execution.zero(flag, sizeof(int));
  return static_cast<int *>(flag);
}

/// Of one iteration.
class Speculation {
public:
  F90CUDA_INLINE explicit Speculation(bool &abandoned, int *stopFlag = nullptr)
      : abandoned_(abandoned), stopFlag_(stopFlag) {}

  F90CUDA_INLINE void abandon() {
    abandoned_ = true;
    if (!stopFlag_) return;
#ifdef __CUDA_ARCH__
    *static_cast<volatile int *>(stopFlag_) = 1;
#else
    __atomic_store_n(stopFlag_, 1, __ATOMIC_RELAXED);
#endif
  }

  F90CUDA_INLINE bool reaches(const void *address, Reach reach) {
    return holds(reinterpret_cast<std::uintptr_t>(address) - reach.begin < reach.bytes);
  }
  template <class T> F90CUDA_INLINE T load(const T *address, Reach reach) {
    return reaches(address, reach) ? *address : T{};
  }
  template <class T, class Value> F90CUDA_INLINE void store(T *address, Reach reach, Value value) {
    if (reaches(address, reach)) *address = value;
  }
  F90CUDA_INLINE Index within(Index subscript, Index lower, Index upper) {
    return holds(subscript >= lower && subscript <= upper) ? subscript : lower;
  }

  template <class T> F90CUDA_INLINE T nonzero(T value) { return holds(value != 0) ? value : T(1); }
  /// Dividing the lowest integer by -1 traps too.
  template <class T> F90CUDA_INLINE T quotient(T dividend, T divisor) {
    return holds(divisor != 0 && (divisor != -1 || dividend != lowest<T>())) ? T(dividend / divisor) : T(0);
  }
  template <class T> F90CUDA_INLINE T modulus(T divisor) { return divisor == -1 ? T(1) : nonzero(divisor); }

  /// Counts trips of an inner loop. The limit ends a loop that holds up the very thread which would have
  /// come to the error branch.
  F90CUDA_INLINE bool exhausts(Index trips) {
    constexpr Index mostTrips = Index{1} << 24;
    constexpr Index tripsBetweenLooks = 1024;
    trips_ += trips;
    if (trips_ < nextLook_) return false;
    nextLook_ = trips_ + tripsBetweenLooks;
#ifdef __CUDA_ARCH__
    const int isStopped = *static_cast<volatile int *>(stopFlag_);
#else
    const int isStopped = __atomic_load_n(stopFlag_, __ATOMIC_RELAXED);
#endif
    return isStopped != 0 || trips_ > mostTrips;
  }

private:
  F90CUDA_INLINE bool holds(bool condition) {
    if (__builtin_expect(!condition, 0)) abandon();
    return condition;
  }

  bool &abandoned_;
  int *stopFlag_;
  Index trips_ = 0;
  Index nextLook_ = 64; ///< Most inner loops end before that, and never pay for a look at the flag.
};

} // namespace f90cuda
