#include "report/run_reasons.h"

namespace f90cuda::runtime {

std::string RunReasons::ofOriginalRun(Place chosen) const {
  const std::string text = whyDeclined();
  return chosen == Place::Original && whyGpuOrNot_ ? text + " from threads; " + whyGpuOrNot_ : text;
}

std::string RunReasons::ofRun(Place chosen, int threads) const {
  const char *why = whyGpuOrNot_ ? whyGpuOrNot_ : "F90CUDA_TARGET says so";
  if (chosen != Place::Cpu) return why;
  return std::to_string(threads) + (threads == 1 ? " thread; " : " threads; ") + why;
}

} // namespace f90cuda::runtime
