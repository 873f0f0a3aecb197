// An NVIDIA GPU, through the driver's primary context and legacy default stream.
#pragma once

#include "targets/gpu_properties.h"
#include "targets/gpu_staging.h"
#include "targets/gpu_timer.h"
#include "targets/target.h"

#include <atomic>
#include <memory>

namespace f90cuda::runtime {

/// What it takes from the driver at its start, it keeps until the process ends.
class GpuTarget : public Target {
public:
  /// Ranks on one machine take its GPUs in turn, and pass over those that cannot be opened.
  /// Null, with the cause in `problem`, if there is none to use.
  static std::unique_ptr<GpuTarget> start(int localRank, std::string &problem,
                                          const std::atomic<bool> *isAbandoned = nullptr);

  const std::string &name() const { return name_; }
  const GpuProperties &properties() const { return properties_; }
  const Workspace &workspace() const { return workspace_; }
  std::uint64_t launches() const { return launches_; }
  GpuQueue &queue() { return queue_; }
  GpuTimer &timer() { return timer_; }

  std::size_t capacity() const override { return static_cast<std::size_t>(properties_.memory); }
  void *allocate(std::size_t bytes) override;
  void release(void *block, std::size_t bytes) override;
  void upload(void *to, const void *from, std::size_t bytes) override;
  void download(void *to, const void *from, std::size_t bytes) override;
  void copy(void *to, const void *from, std::size_t bytes) override;
  void zero(void *to, std::size_t bytes) override;
  void uploadPieces(std::span<const Span> pieces, std::intptr_t shift, const char *packed) override;
  void downloadPieces(std::span<const Span> pieces, std::intptr_t shift, char *packed) override;
  bool busy() const override { return queue_.busy(); }
  void wait() override { queue_.wait(); }

  enum class Loading : std::uint8_t { Done, NoMemory, Impossible };
  /// Unless it is done, the cause is in `problem`.
  Loading load(Module &module, std::string &problem);
  /// These two are false if the GPU has too little free memory, and may then be tried again.
  bool load(Kernel &kernel, unsigned blockThreads, unsigned sharedBytes);
  bool tryLaunch(Kernel &kernel, const LaunchShape &shape, void **arguments);
  void launch(Kernel &kernel, const LaunchShape &shape, void **arguments);
  bool tryLaunch(cuda::RunnableGraph graph);
  /// Of a kernel that is loaded.
  static cuda::Function functionOf(const Kernel &kernel);
  /// How many blocks the GPU holds at once, of the size that the kernel was last loaded for.
  static int residentBlocks(const Kernel &kernel);
  /// allocate() leaves room for loading kernels, but the program and other processes may take it.
  bool hasRoomForKernels();
  /// False after a failure, a reset of the device by the program, or the end of the driver.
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

  cuda::Result open(int ordinal);
  cuda::Result describe(int device);
  cuda::Result allocateWorkspace();
  unsigned long long idOfWorkspace() const;
  std::size_t freeBytes();
  std::size_t headroom() const;
  /// False for want of memory. Any other error stops the program.
  bool succeeds(cuda::Result result, const char *action);
  // In gpu_packing.cpp.
  bool canPack();
  /// Copies between the pieces and the start of `packingMemory_`. False if the kernel could not be launched.
  bool movePieces(std::span<const Span> pieces, std::intptr_t shift, bool unpacks);

  GpuQueue queue_;
  const cuda::Driver &driver_ = queue_.driver;
  GpuStaging staging_{queue_};
  GpuTimer timer_{queue_};
  int device_ = 0;
  bool isGone_ = false;
  std::uint64_t launches_ = 0;
  unsigned long long workspaceId_ = 0;
  std::string name_;
  GpuProperties properties_;
  Workspace workspace_ = {};
  std::deque<LoadedKernel> kernels_;
  Module packingModule_{nullptr};
  Kernel packingKernel_{&packingModule_, "copy_pieces"};
  void *packingMemory_ = nullptr;
  bool cannotPack_ = false;
};

} // namespace f90cuda::runtime
