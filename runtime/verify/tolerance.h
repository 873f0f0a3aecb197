// When two values count as the same under F90CUDA_VERIFY. docs/trust.md gives the rule.
#pragma once

#include "f90cuda/launch/compared.h"

#include <complex>
#include <map>
#include <optional>
#include <string>

namespace f90cuda::runtime {

struct NumberType {
  Category category;
  int bytes;

  bool isRounded() const { return category == Category::Real || category == Category::Complex; }
  /// Zero unless the type is rounded.
  std::complex<double> load(const void *value) const;
  std::string text(const void *value) const;
  /// The relative tolerance for a value that took so many operations. `chosen` is the user's.
  double tolerance(std::optional<double> chosen, double operations) const;
  /// The tolerance is relative to the values, or to `scale` if that is larger.
  bool agree(const void *first, const void *second, double tolerance, double scale) const;
};

/// The sizes of some values, to a power of two, leaving out zeros and whatever is not finite.
class Magnitudes {
public:
  void add(std::complex<double> value);
  double count() const { return static_cast<double>(count_); }
  double median() const;
  double largest() const;

private:
  std::map<int, std::uint64_t> byExponent_;
  std::uint64_t count_ = 0; ///< With those left out.
};

} // namespace f90cuda::runtime
