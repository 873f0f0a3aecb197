#include "targets/gpu_queue.h"

#include "support/messages.h"

namespace f90cuda::runtime {

bool GpuQueue::bind() {
  if (cuda::Context current = nullptr; driver.ctxGetCurrent(&current) == cuda::success && current == context)
    return false;
  check(driver.ctxPushCurrent(context), "choosing the GPU");
  return true;
}

void GpuQueue::unbind() const {
  cuda::Context ours = nullptr;
  driver.ctxPopCurrent(&ours);
}

void GpuQueue::beginRegion(const SourceLines &region) {
  running_ = &region;
  busy_ = true;
  std::erase(suspects_, &region);
  if (suspects_.size() == mostSuspects) {
    suspects_.erase(suspects_.begin());
    moreSuspects_ = true;
  }
  suspects_.push_back(&region);
}

void GpuQueue::wait() {
  if (!busy()) return;
  const CurrentContext current(*this);
  check(driver.streamSynchronize(cuda::defaultStream), "waiting for the GPU");
  suspects_.clear();
  moreSuspects_ = false;
  busy_ = running_ != nullptr;
  if (running_) suspects_.push_back(running_);
}

void GpuQueue::mark() {
  if (!mark_) check(driver.eventCreate(&mark_, cuda::eventDisableTiming), "making an event");
  check(driver.eventRecord(mark_, cuda::defaultStream), "recording an event");
}

void GpuQueue::waitForMark() { check(driver.eventSynchronize(mark_), "waiting for the GPU"); }

void GpuQueue::fail(cuda::Result result, const char *action) {
  failed_ = true;
  const std::string cause = driver.describe(result);
  if (suspects_.empty()) fatal("%s failed: %s", action, cause.c_str());
  std::string places;
  for (const SourceLines *region : suspects_)
    places += (places.empty() ? "" : ", ") + region->file + ":" + std::to_string(region->line);
  if (suspects_.size() == 1)
    fatal("%s: the region failed on the GPU: %s (seen when %s)", places.c_str(), cause.c_str(), action);
  fatal("one of the regions at %s%s failed on the GPU: %s (seen when %s); set CUDA_LAUNCH_BLOCKING=1 to find "
        "which",
        places.c_str(), moreSuspects_ ? ", or an earlier one," : "", cause.c_str(), action);
}

} // namespace f90cuda::runtime
