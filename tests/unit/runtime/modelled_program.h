// Plays a program against the policy of `auto` on a made-up machine, and adds up its time.
#pragma once

#include "cost/back_off.h"
#include "cost/placement.h"

#include <deque>

namespace f90cuda::runtime {

constexpr MachineProfile server{.cpu = {.coreBytes = 10e9, .memoryBytes = 50e9},
                                .gpu = {.startUp = 0.3, .bytes = 2e12, .copyBytes = 10e9}};

class ModelledProgram {
public:
  struct Array {
    std::uint64_t bytes;
    bool onHost = true;
    bool onGpu = false;
    RegionHistory *writer = nullptr;
  };

  /// The host's cores really are `hostSpeed` times as fast as the profile says.
  explicit ModelledProgram(int threads = 8, double hostSpeed = 1, const MachineProfile &machine = server)
      : placement_(machine), threads_(threads), hostSpeed_(hostSpeed) {}

  Array &array(std::uint64_t bytes) { return arrays_.emplace_back(Array{bytes}); }

  /// Region number `number` computes `output` from `input`. Returns whether it ran on the GPU. Host code
  /// estimates its work at `overestimate` times the truth.
  bool run(int number, Array &input, Array &output, const Work &work, double overestimate = 1) {
    const MachineProfile &machine = placement_.machine;
    original_ += originalSeconds(machine, work) / hostSpeed_;
    const Decision decision = ask(regions_[number], input, output, work, overestimate);
    if (decision.gpu && !input.onGpu) copied_.addCopy(input.bytes);
    decision.gpu ? void(input.onGpu = true) : hostRead(input);
    output = {output.bytes, !decision.gpu, decision.gpu, &regions_[number].history};
    const double host = decision.host == Place::Cpu ? cpuSeconds(machine, work, decision.threads)
                                                    : originalSeconds(machine, work);
    if (decision.gpu) elapsed_ = std::max(elapsed_, gpuIsReady_);
    elapsed_ += decision.gpu ? gpuSeconds(machine, work) : host / hostSpeed_;
    return decision.gpu;
  }

  /// The same for a call of a library, whose CUDA version takes `load` seconds to load.
  bool callLibrary(int number, Array &data, const Work &work, double load) {
    RegionHistory &history = regions_[number].history;
    history.isLibraryCall = true;
    history.setUp = isLibraryLoaded_ ? 0 : load;
    if (!run(number, data, data, work)) return false;
    elapsed_ += history.setUp;
    return isLibraryLoaded_ = true;
  }

  static Work sweepOver(double bytes) {
    return {.operations = bytes / 8, .bytes = 2 * bytes, .parallelism = bytes / 8};
  }
  bool sweep(int number, Array &input, Array &output) {
    return run(number, input, output, sweepOver(static_cast<double>(output.bytes)));
  }

  void startTrip(std::int64_t tripsLeft) { startTrip({{-static_cast<double>(tripsLeft), 0, 1}}); }
  void startTrip(const std::vector<LoopLimit> &limits) { placement_.foresee(1, limits); }

  void hostRead(Array &data) {
    if (data.onHost) return;
    copied_.addCopy(data.bytes);
    data.writer->hostFetches.addCopy(data.bytes);
    data.onHost = true;
  }
  void hostWrite(Array &data) {
    hostRead(data);
    data.onGpu = false;
  }

  /// Serial code, with so many batches of notices if anything is resident.
  void hostCode(double seconds, int batches = 0) {
    original_ += seconds;
    elapsed_ += seconds;
    for (int batch = 0; batch < batches && residentBytes() > 0; ++batch) {
      elapsed_ += threshold::hostCallBatch * threshold::hostCall;
      placement_.chargeHostCalls(threshold::hostCallBatch);
      leaveIfTold();
    }
  }

  std::size_t residentBytes() const {
    std::size_t bytes = 0;
    for (const Array &each : arrays_) bytes += each.onGpu ? each.bytes : 0;
    return bytes;
  }
  bool started() const { return gpuIsReady_ > 0; }
  std::uint64_t copies() const { return copied_.copies; }
  std::uint64_t launcherCalls() const { return launcherCalls_; }
  /// Without the copies.
  double elapsed() const { return elapsed_; }
  /// If it ended now, when it would wait for the start, and end the context.
  double seconds() const {
    const MachineProfile &machine = placement_.machine;
    return std::max(elapsed_, gpuIsReady_) + copySeconds(machine, copied_) +
           (started() ? machine.gpu.startUp / 3 : 0);
  }
  double originalTime() const { return original_; }
  bool isNoSlowerThanOriginal() const { return seconds() <= 1.03 * original_ + 0.02; }

private:
  struct Region {
    RegionHistory history;
    BackOff backOff;
  };

  void leaveIfTold() {
    if (placement_.decidesToLeaveGpu(copied_, residentBytes()))
      for (Array &each : arrays_) hostWrite(each);
  }

  Decision ask(Region &region, const Array &input, const Array &output, const Work &work,
               double overestimate) {
    if (residentBytes() == 0 && work.operations * overestimate < static_cast<double>(placement_.leastWork()))
      return {};
    ++launcherCalls_;
    if (region.backOff.skip()) {
      elapsed_ += threshold::skippedCall;
      return {};
    }
    leaveIfTold();
    PlacementRequest request{
        .work = work, .threadLimit = threads_, .gpuPossible = true, .residentBytes = residentBytes()};
    if (!input.onGpu) request.residency.upload.addCopy(input.bytes);
    if (!input.onHost) request.residency.download.addCopy(input.bytes);
    if (output.onGpu) request.residency.invalidated.addCopy(output.bytes);
    const Decision decision = placement_.decide(region.history, request);
    if (!started() && placement_.gpuStage() != GpuAccount::Stage::Unstarted)
      gpuIsReady_ = elapsed_ + placement_.machine.gpu.startUp;
    if (decision.gpu || decision.host == Place::Cpu) {
      region.backOff.succeeded();
      return decision;
    }
    elapsed_ += placement_.machine.cpu.launch;
    if (!placement_.isWorthAsking(work))
      placement_.chargeLauncher(work, region.backOff.callWasWasted(), residentBytes() > 0);
    return decision;
  }

  Placement placement_;
  int threads_;
  double hostSpeed_;
  std::deque<Array> arrays_;
  Region regions_[4];
  Traffic copied_;
  std::uint64_t launcherCalls_ = 0;
  bool isLibraryLoaded_ = false;
  double gpuIsReady_ = 0;
  double elapsed_ = 0;
  double original_ = 0;
};

} // namespace f90cuda::runtime
