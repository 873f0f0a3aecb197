// Why one execution ran where it did.
#pragma once

#include "f90cuda/abi/execution.h"

#include <string>

namespace f90cuda::runtime {

/// The texts must outlive it.
class RunReasons {
public:
  /// Says why the original code runs. The first reason that is not null counts.
  void decline(const char *reason) {
    if (!declined_) declined_ = reason;
  }
  /// What `auto` says for or against the GPU.
  void setWhyGpuOrNot(const char *why) { whyGpuOrNot_ = why; }

  const char *whyDeclined() const { return declined_ ? declined_ : "the launcher gave no reason"; }
  /// The table's line for an execution that was to run at `chosen`, but was left to the original code.
  std::string ofOriginalRun(Place chosen) const;
  /// The table's line for one that did run there.
  std::string ofRun(Place chosen, int threads) const;

private:
  const char *declined_ = nullptr;
  const char *whyGpuOrNot_ = nullptr;
};

} // namespace f90cuda::runtime
