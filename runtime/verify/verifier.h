// F90CUDA_VERIFY. A region runs on its target, its results are set aside, and its writes are undone. The
// original code then runs, and what it leaves is compared with those results. On a device, its results then
// move there, as the region's would have, and residency_check.h watches what the host does with them.
#pragma once

#include "f90cuda/launch/compared.h"
#include "support/source_lines.h"
#include "support/span.h"
#include "verify/residency_check.h"
#include "verify/tolerance.h"

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>

namespace f90cuda::runtime {

class Verifier {
public:
  /// Makes some bytes current on the host.
  using Fetch = std::function<void(Span)>;

  Verifier(std::optional<double> tolerance, Fetch fetch) : tolerance_(tolerance), fetch_(std::move(fetch)) {}

  /// Whether some region's original code is running, to be compared.
  bool waiting() const { return region_ != nullptr; }
  void keep(Execution &execution, const SourceLines &region, double operations,
            std::span<const Compared> operands);
  /// Stops the program at a difference that rounding does not explain.
  void compare(const std::int64_t *words, Tracker *tracker);
  void countUnverified() { ++unverified_; }
  /// Says how much was compared.
  void finish() const;

private:
  struct Kept {
    std::string name;
    NumberType type;
    std::optional<ArrayLayout> array;
    Span span;                        ///< What was written or, for an input, read.
    std::vector<std::uint8_t> values; ///< Empty for an input.
    int movedTo = -1;
    std::intptr_t shift = 0; ///< How far the original code moved it.
    const SourceLines *region = nullptr;

    const void *onHost(Address address) const { return pointerTo(address + shift); }
  };

  template <class Visit> static void forEachElement(const Kept &kept, Visit visit);
  static Magnitudes magnitudesOf(const Kept &kept);
  double largestOperand() const;
  void compare(const Kept &output);
  void moveToDevice(const Kept &output, Tracker &tracker);
  /// The element at an address, and the latest region that used it.
  std::string describe(Address address) const;

  std::optional<double> tolerance_;
  Fetch fetch_;
  const SourceLines *region_ = nullptr;
  Place place_ = Place::Original;
  double operations_ = 0;
  std::vector<Kept> kept_;
  std::map<Address, Kept> latest_; ///< The arrays of earlier regions, without their values.
  ResidencyCheck residency_{[this](Address address) { return describe(address); }};
  std::set<const SourceLines *> verified_;
  std::set<const SourceLines *> warnedOf_;
  std::uint64_t executions_ = 0;
  std::uint64_t unverified_ = 0;
  bool failed_ = false;
};

} // namespace f90cuda::runtime
