// Starts the GPU on a thread of its own, while the program carries on.
#pragma once

#include "targets/gpu.h"

#include <optional>
#include <pthread.h>

namespace f90cuda::runtime {

/// It needs the lock.
class GpuStart {
public:
  explicit GpuStart(int localRank) : localRank_(localRank) {}
  ~GpuStart() { abandon(); }
  GpuStart(const GpuStart &) = delete;
  GpuStart &operator=(const GpuStart &) = delete;

  /// Later calls do nothing.
  void begin();
  /// Waits for the start, or makes it now. Null, with the cause in `problem`, if there is no GPU to use.
  std::unique_ptr<GpuTarget> finish(std::string &problem);
  /// Waits only for the driver's current call, which neither exit nor fork may interrupt.
  void abandon();
  void wait();

private:
  void run();

  int localRank_;
  bool hasBegun_ = false;
  bool hasRun_ = false;
  std::optional<pthread_t> thread_;
  std::atomic<bool> isAbandoned_ = false;
  std::unique_ptr<GpuTarget> gpu_;
  std::string problem_;
};

} // namespace f90cuda::runtime
