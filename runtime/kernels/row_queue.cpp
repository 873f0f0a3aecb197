#include "f90cuda/launch/rows_cpu.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>

namespace f90cuda {

RowQueue::RowQueue(Index rows, int threads, Cursor *cursors)
    : rows_(rows), threads_(threads), cursors_(cursors) {
  std::fill_n(cursors, threads, Cursor{});
}

RowQueue::~RowQueue() { std::free(aside_); }

bool RowQueue::take(Index thread, Index &begin, Index &end) {
  constexpr Index runsInAPart = 16;
  for (int &used = cursors_[thread].part; used < threads_; ++used) {
    const Index part = (thread + used) % threads_;
    const std::atomic_ref next(cursors_[part].nextRun);
    if (next.load(std::memory_order_relaxed) >= runsInAPart) continue;
    const int run = next.fetch_add(1, std::memory_order_relaxed);
    if (run >= runsInAPart) continue;
    begin = partStart(rows_, part * runsInAPart + run, threads_ * runsInAPart);
    end = partStart(rows_, part * runsInAPart + run + 1, threads_ * runsInAPart);
    return true;
  }
  return false;
}

bool RowQueue::putAside(Index row) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (asideCount_ == asideCapacity_) {
    const Index capacity = std::max<Index>(2 * asideCapacity_, 64);
    auto *larger = static_cast<Index *>(std::realloc(aside_, capacity * sizeof(Index)));
    if (larger == nullptr) return false;
    aside_ = larger;
    asideCapacity_ = capacity;
  }
  aside_[asideCount_++] = row;
  return true;
}

} // namespace f90cuda
