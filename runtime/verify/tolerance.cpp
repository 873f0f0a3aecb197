#include "verify/tolerance.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

namespace f90cuda::runtime {
namespace {

template <class T> T loadAs(const void *address, int index = 0) {
  T value;
  std::memcpy(&value, static_cast<const T *>(address) + index, sizeof value);
  return value;
}

std::int64_t loadInteger(const void *address, int bytes) {
  if (bytes == 1) return loadAs<std::int8_t>(address);
  if (bytes == 2) return loadAs<std::int16_t>(address);
  return bytes == 4 ? loadAs<std::int32_t>(address) : loadAs<std::int64_t>(address);
}

bool isSingle(NumberType type) { return type.bytes == (type.category == Category::Complex ? 8 : 4); }

double loadPart(NumberType type, const void *address, int index) {
  return isSingle(type) ? loadAs<float>(address, index) : loadAs<double>(address, index);
}

/// The shortest text that tells it from its neighbours.
std::string partText(NumberType type, double part) {
  char text[32];
  return {text, isSingle(type) ? std::to_chars(text, std::end(text), static_cast<float>(part)).ptr
                               : std::to_chars(text, std::end(text), part).ptr};
}

} // namespace

std::complex<double> NumberType::load(const void *value) const {
  if (!isRounded()) return 0;
  return {loadPart(*this, value, 0), category == Category::Complex ? loadPart(*this, value, 1) : 0};
}

std::string NumberType::text(const void *value) const {
  if (category == Category::Integer) return std::to_string(loadInteger(value, bytes));
  if (category == Category::Logical) return loadInteger(value, bytes) != 0 ? ".true." : ".false.";
  const std::string real = partText(*this, load(value).real());
  return category == Category::Real ? real : "(" + real + ", " + partText(*this, load(value).imag()) + ")";
}

double NumberType::tolerance(std::optional<double> chosen, double operations) const {
  constexpr double usualRoundings = 1000;
  if (chosen == 0.0) return 0;
  const double epsilon =
      isSingle(*this) ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
  return chosen.value_or(usualRoundings * epsilon) + operations * epsilon / 2;
}

bool NumberType::agree(const void *first, const void *second, double tolerance, double scale) const {
  if (std::memcmp(first, second, bytes) == 0) return true;
  if (!isRounded()) return false;
  const std::complex<double> a = load(first);
  const std::complex<double> b = load(second);
  // Underflow loses more than the relative tolerance allows.
  const double tiny =
      isSingle(*this) ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min();
  const double allowed = tolerance * std::max({std::abs(a), std::abs(b), scale, tiny});
  const auto close = [&](double x, double y) {
    if (std::isnan(x) || std::isnan(y)) return std::isnan(x) && std::isnan(y);
    return x == y || (std::isfinite(x - y) && std::abs(x - y) <= allowed);
  };
  return close(a.real(), b.real()) && close(a.imag(), b.imag());
}

void Magnitudes::add(std::complex<double> value) {
  ++count_;
  const double size = std::max(std::abs(value.real()), std::abs(value.imag()));
  if (size > 0 && std::isfinite(size)) ++byExponent_[std::ilogb(size)];
}

double Magnitudes::median() const {
  std::uint64_t total = 0;
  for (const auto &[exponent, count] : byExponent_) total += count;
  std::uint64_t seen = 0;
  for (const auto &[exponent, count] : byExponent_) {
    seen += count;
    if (2 * seen >= total) return std::ldexp(1.0, exponent);
  }
  return 0;
}

double Magnitudes::largest() const {
  return byExponent_.empty() ? 0 : std::ldexp(1.0, byExponent_.rbegin()->first);
}

} // namespace f90cuda::runtime
