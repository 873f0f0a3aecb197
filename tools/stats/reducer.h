// Reduces pieces on one of the runtime's targets.
#pragma once

#include "piece.h"
#include "support/settings.h"

#include <optional>
#include <string>

namespace f90cuda::stats {

using runtime::TargetMode;

/// Empty if a GPU can be used.
std::string gpuProblem();

/// Starts the runtime afresh on a target other than TargetMode::Auto, so only one may exist at a time.
class Reducer {
public:
  explicit Reducer(TargetMode target);

  /// How many threads should read for it.
  int readers() const;
  Moments reduce(std::span<const Piece> pieces);

  /// Device memory for `count` values, whose contents last until the next call or reduce().
  double *deviceValues(Index count);
  /// Of the first `count` of deviceValues(), one of which is `sample`.
  Moments reduceOnDevice(Index count, double sample);
  Execution &execution() { return *execution_; }

  double computeSeconds = 0;
  double copySeconds = 0;

private:
  void upload(std::span<const Piece> pieces, Index count);
  Sums sumsOnHost(std::span<const Piece> pieces, const Frame &frame);

  Site site_{"f90cuda-stats", 0, 0};
  Module module_;
  Kernel kernel_{&module_, "SumsBody_kernel"};
  std::optional<Execution> execution_; ///< None for TargetMode::Serial.
  double *deviceValues_ = nullptr;
  Index deviceCapacity_ = 0;
};

} // namespace f90cuda::stats
