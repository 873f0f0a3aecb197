// The one lock over all of the runtime's state.
#pragma once

#include "support/messages.h"

#include <mutex>
#include <new>

namespace f90cuda::runtime {

/// A thread may take it again while it holds it.
class Lock {
public:
  Lock() { acquire(); }
  ~Lock() { release(); }
  Lock(const Lock &) = delete;
  Lock &operator=(const Lock &) = delete;

  static void acquire() {
    if (depth_++ == 0) mutex_.lock();
  }
  static void release() {
    if (--depth_ == 0) mutex_.unlock();
  }
  /// For a thread of the runtime's own that touches none of the state: it never waits for the lock.
  static void exemptThisThread() { ++depth_; }
  /// Whether this thread is inside the runtime, whose own allocations are not the program's.
  static bool held() { return depth_ != 0; }

private:
  static constinit inline std::mutex mutex_;
  static constinit inline thread_local int depth_ = 0;
};

/// The way into the runtime: takes the lock, and lets no exception reach the Fortran caller.
template <class Action> auto locked(Action action) noexcept {
  const Lock lock;
  try {
    return action();
  } catch (const std::bad_alloc &) {
    fatal("out of memory");
  }
}

} // namespace f90cuda::runtime
