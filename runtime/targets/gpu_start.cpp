#include "targets/gpu_start.h"

#include "support/background_thread.h"
#include "support/lock.h"

#include <utility>

namespace f90cuda::runtime {

void GpuStart::run() {
  gpu_ = GpuTarget::start(localRank_, problem_, &isAbandoned_);
  hasRun_ = true;
}

void GpuStart::begin() {
  if (std::exchange(hasBegun_, true)) return;
  const auto routine = [](void *start) -> void * {
    // The driver may allocate or fork while the program's thread holds the lock and waits for it.
    Lock::exemptThisThread();
    static_cast<GpuStart *>(start)->run();
    return nullptr;
  };
  thread_ = startThread(routine, this);
}

void GpuStart::wait() {
  if (thread_ && !pthread_equal(*thread_, pthread_self())) pthread_join(*std::exchange(thread_, {}), nullptr);
}

std::unique_ptr<GpuTarget> GpuStart::finish(std::string &problem) {
  hasBegun_ = true;
  wait();
  if (!hasRun_) run();
  problem = problem_;
  return std::move(gpu_);
}

void GpuStart::abandon() {
  isAbandoned_ = true;
  wait();
}

} // namespace f90cuda::runtime
