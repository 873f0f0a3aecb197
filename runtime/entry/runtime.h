// The runtime's state, which the entry points share. Only this folder may use it.
#pragma once

#include "cost/back_off.h"
#include "cost/placement.h"
#include "cost/tuning.h"
#include "launch/merger.h"
#include "memory/transaction.h"
#include "report/host_sampler.h"
#include "report/profile.h"
#include "report/transfer_log.h"
#include "support/settings.h"
#include "targets/cpu.h"
#include "targets/team_trial.h"
#include "verify/verifier.h"

#include <deque>
#include <memory>
#include <utility>

namespace f90cuda::inline v2 {

struct SiteState {
  runtime::RegionRecord record;
  runtime::RegionHistory history;
  runtime::BackOff backOff;
  runtime::TeamTrial teamTrial;
  bool reached = false;
  bool mayUseGpu = false; ///< At its latest decision.
  bool lacksGpuCode = false;
  bool turnedOff = false; ///< By F90CUDA_SERIAL.
};

} // namespace f90cuda::inline v2

namespace f90cuda::runtime {

class GpuStart;
class GpuTarget;

struct Choice {
  Place place = Place::Original;
  int threads = 1;
  const char *reason = nullptr;      ///< For Place::Original.
  const char *whyGpuOrNot = nullptr; ///< Under `auto`.
  bool usesDeviceMemory = false;     ///< Though threads run it, for a forecast.
};

/// There is one, made on first use and never destroyed, so that it outlives every exit handler. Its members
/// need the lock.
class Runtime {
public:
  static Runtime &instance() {
    Runtime *runtime = ifStarted();
    return runtime ? *runtime : start();
  }
  static Runtime *ifStarted() { return instance_.load(std::memory_order_acquire); }
  /// For tests and tools: drops all resident data and every Site's state, and begins again.
  static Runtime &restart(const Settings &settings, const Tuning &tuning = {});

  const Settings &settings() const { return settings_; }
  /// Whether the program is past the runtime's exit handler, or is a child that fork() made.
  bool finished() const { return finished_; }
  SiteState &stateOf(Site &site);
  RunProfile profile() const;

  /// These are null until a device is started. Only one ever is: the GPU or the simulated one.
  LaunchMerger *device() { return merger_.get(); }
  GpuTarget *gpu() { return gpu_; }
  Tracker *tracker() { return tracker_.get(); }
  /// Null unless there is a device, and a profile is wanted.
  TransferLog *transferLog() { return transferLog_.get(); }
  /// Null without F90CUDA_VERIFY.
  Verifier *verifier() { return verifier_.get(); }
  Target &cpu() { return cpu_; }
  Pool &cpuPool() { return cpuPool_; }
  const MachineProfile &machine() const { return placement_.machine; }

  Transaction &borrowTransaction();
  void giveBack(Transaction &transaction) { idleTransactions_.push_back(&transaction); }
  /// Chooses a place for footprints that do not conflict, and starts the GPU if that is the place.
  Choice choose(SiteState &site, Module &module, Footprints footprints, const Work &work, bool copyable);
  /// Under `auto`, these account for a launcher that has declined, and for a batch of host code's calls.
  void chargeLauncher(SiteState &site, const Work &work);
  void chargeHostCalls(int count);
  void foresee(Address loop, std::span<const LoopLimit> limits);

  void hostAccess(Span span, HostUse access);
  void wait();
  void bringAllBack();
  /// Sets f90cuda2_resident and f90cuda2_least_work, after anything that may have changed them.
  void publish();
  /// Clears f90cuda2_tracking, so that host code makes no more calls. Nothing may be resident.
  static void stopTracking();
  /// For the profile: tracking began inside the latest call, so f90cuda2_caller only stands for ignorance.
  static inline constinit bool callerIsUnknown = false;

private:
  Runtime(Settings settings, Tuning tuning);
  ~Runtime();
  static Runtime &start();
  static void finishAtExit();
  void adopt(std::unique_ptr<Target> device);
  void startVerifying();
  void writeProfile();
  void startTracking();
  void beginGpuStart();
  bool startGpu(std::string &problem);
  void leaveGpuIfItLoses();
  bool loadGpuCode(SiteState &site, Module &module);
  Residency measure(Footprints footprints) const;
  Choice chooseCpu(const Work &work) const;
  Choice chooseDevice(SiteState &site, Module &module, Footprints footprints, const Work &work,
                      bool copyable);
  Choice chooseByCost(SiteState &site, Module &module, Footprints footprints, const Work &work,
                      bool copyable);

  static constinit inline std::atomic<Runtime *> instance_ = nullptr;
  Settings settings_;
  Tuning tuning_;
  Placement placement_;
  std::deque<SiteState> sites_;
  std::deque<Transaction> transactions_;
  std::vector<Transaction *> idleTransactions_;
  CpuTarget cpu_;
  Pool cpuPool_{cpu_};
  std::unique_ptr<GpuStart> gpuStart_;
  std::unique_ptr<Target> device_;
  std::unique_ptr<LaunchMerger> merger_; ///< The only way to `device_`'s memory.
  std::unique_ptr<TransferLog> transferLog_;
  std::unique_ptr<Tracker> tracker_;
  std::unique_ptr<Verifier> verifier_;
  std::unique_ptr<HostSampler> sampler_;
  GpuTarget *gpu_ = nullptr;
  double idleTrackingSeconds_ = 0;
  bool gpuMissing_ = false;
  bool warnedOfNoGpuCode_ = false;
  bool finished_ = false;
};

} // namespace f90cuda::runtime
