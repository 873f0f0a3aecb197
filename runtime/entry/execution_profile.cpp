// What an execution adds to the profile.
#include "entry/execution_state.h"
#include "support/floating_point_guard.h"
#include "support/lock.h"
#include "targets/gpu.h"

#include <bit>
#include <charconv>

namespace f90cuda::inline v2 {

using namespace runtime;

void Execution::addDetail(const char *name, const double *value) {
  const State &self = state();
  if (!self.site || !self.runtime.settings().profiling()) return;
  locked([&] {
    const FloatingPointGuard guard;
    std::string &details = self.site->record.pendingDetails;
    details += (details.empty() ? "" : ", ") + std::string(name);
    if (!value) return;
    char digits[32];
    constexpr int wholeDigits = 15;
    details += " = " + std::string(digits, std::to_chars(digits, digits + sizeof digits, *value,
                                                         std::chars_format::general, wholeDigits)
                                               .ptr);
  });
}

void Execution::State::recordForecast() const {
  RegionRecord &record = site->record;
  record.iterations += work.parallelism;
  record.gpuSeconds += gpuSeconds(runtime.machine(), work);
  // A few looks at the stack tell which loops are around it.
  if (std::has_single_bit(++record.estimates)) record.callers = currentStack();
}

void Execution::State::beginProfiling(Place place) {
  isProfiled = true;
  // A launch that is held is timed with the others that start with it.
  if (place == Place::Cpu || !work.mayBeHeld) startTimer(place);
}

void Execution::State::startTimer(Place place) {
  RegionRecord &record = site->record;
  if (place != Place::Gpu) return timer.start(record.seconds, nullptr);
  const bool isBrief = gpuSeconds(runtime.machine(), work) < threshold::briefKernel;
  timer.start(record.seconds, &runtime.gpu()->timer(),
              isBrief ? RunTimer::sampledWeight(record.runs[static_cast<int>(place)]) : 1);
}

void Execution::State::recordTimes(Place place) {
  timer.stop();
  RegionRecord &record = site->record;
  record.bytes += work.bytes;
  if (place == Place::Gpu) record.predictedSeconds += gpuSeconds(runtime.machine(), work);
  if (place == Place::Cpu) record.predictedSeconds += cpuSeconds(runtime.machine(), work, threads);
}

void Execution::State::recordOutcome(Place place) const {
  if (TransferLog *log = runtime.transferLog(); log && possible) log->endRegion();
  RegionRecord &record = site->record;
  std::string details = std::exchange(record.pendingDetails, {});
  if (isPostponed) return;
  if (!committed) record.countOriginalRun(reasons.whyDeclined());
  RegionRecord::Explanation &explanation =
      committed ? record.explanations[{place, reasons.ofRun(place, threads)}]
                : record.explanations[{Place::Original, reasons.ofOriginalRun(place)}];
  ++explanation.runs;
  explanation.details = std::move(details);
}

} // namespace f90cuda::inline v2
