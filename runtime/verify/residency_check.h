// The part of F90CUDA_VERIFY that stops at a host access which no notice announced: a load of bytes whose
// current value is on the device, or a store to bytes that the device goes on using.
#pragma once

#include "memory/tracker.h"

#include <functional>
#include <string>

namespace f90cuda::runtime {

class ResidencyCheck : public TrackerWatcher {
public:
  /// Names the data at an address.
  using Describe = std::function<std::string(Address)>;

  explicit ResidencyCheck(Describe describe) : describe_(std::move(describe)) {}
  ~ResidencyCheck() override;

  void regionEnded(Place place);
  bool failed() const { return failed_; }

  void begins() override;
  void ends(const Tracker &tracker) override;
  void downloads(Span span) override;
  void noticed(Span span) override;

private:
  [[noreturn]] void report(Address address, Address instruction);

  Describe describe_;
  const Tracker *tracker_ = nullptr;
  Place place_ = Place::Sim;
  IntervalSet protected_;
  IntervalSet exempt_; ///< Pages that a system call may use before the next region.
  bool failed_ = false;
};

} // namespace f90cuda::runtime
