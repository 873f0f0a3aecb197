#include "launch/repeated_batches.h"

#include "support/thresholds.h"

namespace f90cuda::runtime {

RepeatedBatches::History *RepeatedBatches::historyOf(const LaunchBatch &batch) {
  if (batch.launches().size() < 2) return nullptr;
  key_.clear();
  for (const LaunchBatch::Launch &launch : batch.launches()) key_.push_back(launch.kernel);
  if (const auto known = histories_.find(key_); known != histories_.end()) return &known->second;
  if (histories_.size() == threshold::mostKnownBatches)
    std::erase_if(histories_,
                  [](const auto &entry) { return entry.second.starts < threshold::startsBeforeGraph; });
  return histories_.size() < threshold::mostKnownBatches ? &histories_[key_] : nullptr;
}

bool RepeatedBatches::launch(LaunchBatch &batch, History *asGraph) {
  if (asGraph && asGraph->graph) {
    if (asGraph->graph->launch(batch)) return true;
    asGraph->graph = nullptr;
  }
  for (const LaunchBatch::Launch &single : batch.launches())
    gpu_->launch(*single.kernel, single.shape, batch.argumentsOf(single).data());
  return false;
}

bool RepeatedBatches::launchOnTrial(LaunchBatch &batch, History &history, int trial) {
  using Clock = std::chrono::steady_clock;
  if (trial == 0) history.graph = std::make_unique<GpuGraph>(*gpu_, batch);
  gpu_->wait();
  const Clock::time_point begun = Clock::now();
  const bool isGraph = launch(batch, trial % 2 == 0 ? &history : nullptr);
  const Clock::time_point started = Clock::now();
  gpu_->wait();
  // Either the host or the GPU may be what holds the program up.
  const std::chrono::duration<double> cost = (started - begun) + (Clock::now() - begun);
  double &least = isGraph ? history.leastSecondsAsGraph : history.leastSecondsSingly;
  least = std::min(least, cost.count());
  if (trial + 1 == threshold::graphTrials && history.leastSecondsSingly <= history.leastSecondsAsGraph)
    history.graph = nullptr;
  return isGraph;
}

std::size_t RepeatedBatches::start(LaunchBatch &batch) {
  History *history = historyOf(batch);
  const int trial = history ? history->starts - threshold::startsBeforeGraph : -1;
  if (history && trial < threshold::graphTrials) ++history->starts;
  const bool isOnTrial = trial >= 0 && trial < threshold::graphTrials;
  const bool isGraph = !gpu_       ? trial >= 0
                       : isOnTrial ? launchOnTrial(batch, *history, trial)
                                   : launch(batch, history);
  return isGraph ? 1 : batch.launches().size();
}

} // namespace f90cuda::runtime
