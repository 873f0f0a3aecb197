// What an execution adds to the profile.
#include "entry/execution_state.h"

namespace f90cuda::inline v2 {

using namespace runtime;

void Execution::State::recordTimes(Place place) {
  timer.stop();
  RegionRecord &record = site->record;
  record.bytes += work.bytes;
  if (place == Place::Gpu) record.predictedSeconds += gpuSeconds(runtime.machine(), work);
  if (place == Place::Cpu) record.predictedSeconds += cpuSeconds(runtime.machine(), work, threads);
}

void Execution::State::recordOutcome(Place place) const {
  if (TransferLog *log = runtime.transferLog(); log && possible) log->endRegion();
  if (isPostponed) return;
  RegionRecord &record = site->record;
  if (!committed) record.countOriginalRun(reasons.whyDeclined());
  if (!runtime.settings().profileTable) return;
  if (committed)
    ++record.explanations[{place, reasons.ofRun(place, threads)}];
  else
    ++record.explanations[{Place::Original, reasons.ofOriginalRun(place)}];
}

} // namespace f90cuda::inline v2
