// The GPU's stream of work, and whom to blame when some of it fails.
#pragma once

#include "report/profile.h"
#include "targets/cuda_driver.h"

namespace f90cuda::runtime {

class GpuQueue {
public:
  cuda::Driver driver = {};
  cuda::Context context = nullptr;

  /// Makes the context current. Notices come from any thread, and foreign code may have chosen another GPU.
  void bind() { check(driver.ctxSetCurrent(context), "choosing the GPU"); }
  /// Stops the program on an error, naming the regions whose kernels may be its cause.
  void check(cuda::Result result, const char *action) {
    if (result != cuda::success) fail(result, action);
  }
  bool failed() const { return failed_; }

  /// The work that follows is this region's.
  void beginRegion(const RegionRecord &region);
  void endRegion() { running_ = nullptr; }
  /// Until a region ends, its launcher may add work unseen, through a library.
  bool busy() const { return busy_ || running_; }
  void markBusy() { busy_ = true; }
  void wait();

private:
  [[noreturn]] void fail(cuda::Result result, const char *action);

  static constexpr std::size_t mostSuspects = 8;
  /// The latest regions that are not known to have finished, newest last.
  std::vector<const RegionRecord *> suspects_;
  bool moreSuspects_ = false;
  const RegionRecord *running_ = nullptr;
  bool busy_ = false;
  bool failed_ = false;
};

} // namespace f90cuda::runtime
