// Counts what host code spends on the runtime, so that `auto` can end its cause.
#pragma once

#include "support/thresholds.h"

namespace f90cuda::runtime {

inline constinit thread_local int hostCallsUntilReview = threshold::hostCallBatch;
[[gnu::cold]] void reviewHostCalls();

/// Set by f90cuda2_original_is_threaded, for the next execution.
inline constinit thread_local bool originalIsThreaded = false;

/// The weight of a call that takes the lock.
constexpr int lockingCall = 8;

/// For a notice or the bookkeeping of a call. It may bring all data back, and stop the tracking.
inline void countHostCall(int weight = 1) {
  hostCallsUntilReview -= weight;
  if (hostCallsUntilReview <= 0) [[unlikely]]
    reviewHostCalls();
}

} // namespace f90cuda::runtime
