// The GPU's stream of work, and whom to blame when some of it fails.
#pragma once

#include "support/source_lines.h"
#include "targets/cuda_driver.h"

#include <vector>

namespace f90cuda::runtime {

class GpuQueue {
public:
  cuda::Driver driver = {};
  cuda::Context context = nullptr;

  /// Makes the context current on this thread. If that took anything, it returns true, and unbind() must
  /// follow before the program's own code runs: that may have chosen another GPU, or none yet.
  [[nodiscard]] bool bind();
  void unbind() const;
  /// Stops the program on an error, naming the regions whose kernels may be its cause.
  void check(cuda::Result result, const char *action) {
    if (result != cuda::success) fail(result, action);
  }
  bool failed() const { return failed_; }

  /// The work that follows is this region's.
  void beginRegion(const SourceLines &region);
  void endRegion() { running_ = nullptr; }
  /// Until a region ends, its launcher may add work unseen, through a library.
  bool busy() const { return busy_ || running_; }
  void markBusy() { busy_ = true; }
  void wait();
  /// Only inside a region. The second waits for the work that came before the first.
  void mark();
  void waitForMark();

private:
  [[noreturn]] void fail(cuda::Result result, const char *action);

  static constexpr std::size_t mostSuspects = 8;
  /// The latest regions that are not known to have finished, newest last.
  std::vector<const SourceLines *> suspects_;
  bool moreSuspects_ = false;
  const SourceLines *running_ = nullptr;
  cuda::Event mark_ = nullptr;
  bool busy_ = false;
  bool failed_ = false;
};

/// The queue's context is current while one of these lives.
class CurrentContext {
public:
  explicit CurrentContext(GpuQueue &queue) : queue_(queue), isBound_(queue.bind()) {}
  ~CurrentContext() {
    if (isBound_) queue_.unbind();
  }
  CurrentContext(const CurrentContext &) = delete;
  CurrentContext &operator=(const CurrentContext &) = delete;

private:
  GpuQueue &queue_;
  bool isBound_;
};

} // namespace f90cuda::runtime
