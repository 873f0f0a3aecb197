// An NVIDIA GPU, through the driver's primary context and legacy default stream.
#pragma once

#include "cost/machine_profile.h"
#include "targets/gpu_staging.h"
#include "targets/gpu_timer.h"
#include "targets/target.h"

#include <memory>

namespace f90cuda::runtime {

/// What it takes from the driver at its start, it keeps until the process ends.
class GpuTarget : public Target {
public:
  /// Ranks on one machine take its GPUs in turn. Null, with the cause in `problem`, if there is none to use.
  static std::unique_ptr<GpuTarget> start(int localRank, std::string &problem);

  const std::string &name() const { return name_; }
  const GpuProperties &properties() const { return properties_; }
  const Workspace &workspace() const { return workspace_; }
  GpuQueue &queue() { return queue_; }
  GpuTimer &timer() { return timer_; }

  std::size_t capacity() const override { return static_cast<std::size_t>(properties_.memory); }
  void *allocate(std::size_t bytes) override;
  void release(void *block, std::size_t bytes) override;
  void upload(void *to, const void *from, std::size_t bytes) override;
  void download(void *to, const void *from, std::size_t bytes) override;
  void copy(void *to, const void *from, std::size_t bytes) override;
  void zero(void *to, std::size_t bytes) override;
  bool busy() const override { return queue_.busy(); }
  void wait() override { queue_.wait(); }

  /// False, with the cause in `problem`, if this GPU and driver cannot run the module's code.
  bool load(Module &module, std::string &problem);
  void launch(Kernel &kernel, const LaunchShape &shape, void **arguments);
  int residentBlocks(Kernel &kernel, unsigned blockThreads, unsigned sharedBytes);
  /// False after a failure, or once the driver has ended.
  bool isUsable();
  /// At exit: waits for the last kernels, so that their failure is reported and their time is counted.
  void finish();

private:
  /// What a Kernel's handle points to.
  struct LoadedKernel {
    cuda::Function function = nullptr;
    unsigned sharedBytesAllowed = 48 * kibibyte;
    unsigned blockThreads = 0; ///< With sharedBytes, the question that residentBlocks answers.
    unsigned sharedBytes = 0;
    int residentBlocks = 0;
  };

  cuda::Result open(int localRank);
  cuda::Result describe(int device);
  cuda::Result allocateWorkspace();
  LoadedKernel &loaded(Kernel &kernel, unsigned sharedBytes);

  GpuQueue queue_;
  const cuda::Driver &driver_ = queue_.driver;
  GpuStaging staging_{queue_};
  GpuTimer timer_{queue_};
  std::string name_;
  GpuProperties properties_;
  Workspace workspace_ = {};
  std::deque<LoadedKernel> kernels_;
};

} // namespace f90cuda::runtime
