#include "cost/gpu_account.h"

#include "support/thresholds.h"

#include <utility>

namespace f90cuda::runtime {
namespace {

/// What one execution on the GPU saves, if nothing follows it and the host wants its new arrays.
double savedAlone(const Costs &costs) {
  return costs.leastOriginal - costs.gpu - costs.upload - costs.newData - costs.setUp;
}

} // namespace

bool GpuAccount::affordsSetUp(const Costs &costs) const {
  return savings_ + std::max(-costs.setUp, savedAlone(costs)) >= 0;
}

void GpuAccount::foresee(const MachineProfile &machine, Address loop, std::span<const LoopLimit> limits) {
  Progress &progress = loops_[loop];
  const double missedLately = missedGain_ - std::exchange(progress.missedGain, missedGain_);
  const std::optional<double> timesAsLong = progress.clocks.see(limits);
  if (!wantsForesight() || !timesAsLong) return;
  const double gain = missedLately * *timesAsLong - threshold::toleratedCopiesOfAll * longestUpload_;
  if (threshold::foreseenShare * gain < threshold::startPrice * machine.gpu.startUp) return;
  hasForeseen_ = true;
  savings_ += threshold::foreseenShare * gain;
  missedGain_ += gain;
}

bool GpuAccount::begins(const MachineProfile &machine, const Costs &costs) {
  const double price = threshold::startPrice * machine.gpu.startUp;
  if (missedGain_ < threshold::lossBeforeStart * machine.gpu.startUp ||
      savings_ + std::max(0.0, savedAlone(costs)) < price)
    return false;
  savings_ -= price;
  startLeft_ = machine.gpu.startUp;
  return true;
}

bool GpuAccount::awaitsStart(const Costs &costs) {
  // New arrays that the host fills will have to be uploaded.
  if (startLeft_ <= 0 || startLeft_ + costs.upload < costs.gain() + costs.newData) return true;
  // The more the GPU gains, the less a wait for it loses, and the more it costs to leave it idle.
  startLeft_ -= costs.host + (threshold::hostUnderestimate - 1) * std::max(0.0, costs.gain());
  return false;
}

bool GpuAccount::returns(const Costs &costs) {
  return lastLoss_ == 0 || (missedGain_ >= backOffFactor_ * lastLoss_ &&
                            savings_ + std::max(0.0, savedAlone(costs)) >= lastLoss_);
}

bool GpuAccount::admits(const MachineProfile &machine, const Costs &costs) {
  if (stage_ == Stage::InUse) return true;
  missedGain_ += std::max(0.0, costs.gain());
  longestUpload_ = std::max(longestUpload_, costs.upload);
  if (stage_ == Stage::Unstarted && begins(machine, costs)) stage_ = Stage::Starting;
  if ((stage_ == Stage::Starting && awaitsStart(costs)) ||
      (stage_ == Stage::Left && costs.gain() > 0 && returns(costs)))
    stage_ = Stage::InUse;
  return stage_ == Stage::InUse;
}

void GpuAccount::ranOnGpu(const Costs &costs) {
  savings_ += costs.leastOriginal - costs.gpu;
  profit_ += costs.gain();
  deficit_ = std::max(0.0, deficit_ - costs.gain());
}

void GpuAccount::charge(double seconds) {
  savings_ -= seconds;
  if (stage_ != Stage::InUse) return;
  profit_ -= seconds;
  deficit_ += seconds;
}

bool GpuAccount::decidesToLeave(const MachineProfile &machine) {
  const double copyOfAll = copySeconds(machine, {peakResidentBytes_, threshold::piecesInCopyOfAll});
  if (stage_ != Stage::InUse || deficit_ <= threshold::toleratedCopiesOfAll * copyOfAll) return false;
  lastLoss_ = std::max(0.0, copyOfAll - profit_);
  backOffFactor_ =
      lastLoss_ == 0 ? 0 : std::max(threshold::firstGpuBackOff, threshold::gpuBackOffGrowth * backOffFactor_);
  stage_ = Stage::Left;
  missedGain_ = deficit_ = profit_ = 0;
  peakResidentBytes_ = 0;
  return true;
}

} // namespace f90cuda::runtime
