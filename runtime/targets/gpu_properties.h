// What the driver says of a GPU.
#pragma once

namespace f90cuda::runtime {

/// A figure that the driver does not give is zero.
struct GpuProperties {
  int multiprocessors = 0;
  double clock = 0;
  int singleToDoubleRatio = 0;
  double memoryClock = 0;
  int memoryBusBits = 0;
  double memory = 0;
  int capability = 0;  ///< 90 for 9.0.
  int sharedBytes = 0; ///< Of one multiprocessor.

  /// In single precision, with a multiply-add counted as one.
  double peakOperations() const {
    const double lanes = capability >= 70 && capability <= 80 ? 64 : 128;
    return multiprocessors * lanes * clock;
  }
  double peakBytes() const { return 2 * memoryClock * memoryBusBits / 8; }
};

} // namespace f90cuda::runtime
