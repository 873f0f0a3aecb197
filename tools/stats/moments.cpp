#include "moments.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace f90cuda::stats {
namespace {

double magnitudeOf(const Moments &moments) { return std::max(-moments.minimum, moments.maximum); }

/// Brings the squares of values up to `magnitude`, and of their least differences, into range.
double scaleFor(double magnitude) {
  if (magnitude > 0x1p450) return 0x1p-600;
  return magnitude < 0x1p-400 ? 0x1p600 : 1;
}

Wide distance(Wide one, Wide other) { return one < other ? other - one : one - other; }

} // namespace

Moments Moments::repeated(double value, Index count) { return {count, value, value, Wide{value} * count}; }

Moments Moments::measure(Index count, double sample, const std::function<Sums(const Frame &)> &sumsIn) {
  Frame frame{sample};
  Sums sums = sumsIn(frame);
  Moments moments{count, sums.minimum, sums.maximum};
  if (std::isinf(magnitudeOf(moments))) return moments;
  if (sums.minimum == sums.maximum) return repeated(sample, count);

  frame.scale = scaleFor(magnitudeOf(moments));
  frame.pivot *= frame.scale;
  if (frame.scale != 1) sums = sumsIn(frame);
  const Wide sum = Wide{sums.sum} + sums.lost;
  const auto deviations = [&] {
    const Wide offset = sum - Wide{frame.pivot} * count;
    return sums.squares - offset * offset / count;
  };
  constexpr int mostCancellation = 16;
  if (sums.squares > mostCancellation * deviations()) {
    frame.pivot = static_cast<double>(sum / count);
    sums = sumsIn(frame);
  }
  moments.sum = sum / frame.scale;
  moments.deviations = deviations() / frame.scale / frame.scale;
  return moments;
}

void Moments::merge(const Moments &other) {
  if (other.count == 0) return;
  if (other.count > INT64_MAX - count) throw std::runtime_error("there are more than 2^63 values");
  if (count > 0) {
    const Wide step = other.sum / other.count - sum / count;
    deviations += step * step * count * other.count / (count + other.count);
  }
  deviations += other.deviations;
  sum += other.sum;
  count += other.count;
  minimum = std::min(minimum, other.minimum);
  maximum = std::max(maximum, other.maximum);
}

Statistics statisticsOf(const Moments &moments, bool population) {
  // Adding zero turns -0 into 0: which of the two is the extreme would depend on the order.
  Statistics result{moments.maximum + 0.0, moments.minimum + 0.0, NAN, NAN, NAN};
  if (std::isinf(magnitudeOf(moments))) {
    if (moments.minimum != -moments.maximum) result.mean = moments.minimum + moments.maximum;
    return result;
  }
  result.mean = static_cast<double>(moments.sum / moments.count);
  const Index divisor = moments.count - (population ? 0 : 1);
  if (divisor == 0) return result;
  const Wide variance = moments.deviations / divisor;
  result.variance = static_cast<double>(variance);
  result.deviation = static_cast<double>(std::sqrt(static_cast<long double>(variance)));
  return result;
}

bool agree(const Moments &one, const Moments &other) {
  if (one.count != other.count || one.minimum != other.minimum || one.maximum != other.maximum) return false;
  if (std::isinf(magnitudeOf(one))) return true;
  constexpr double tolerance = 1e-12;
  // A sum that cancels is only as exact as twice the digits of its terms.
  const Wide sumSize = distance(one.sum, 0) + Wide{magnitudeOf(one)} * one.count * tolerance;
  return distance(one.sum, other.sum) <= tolerance * sumSize &&
         distance(one.deviations, other.deviations) <= tolerance * one.deviations;
}

} // namespace f90cuda::stats
