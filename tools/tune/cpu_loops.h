// What one CPU thread runs. `work` is one of workChoices. Each returns the mean of what it computed.
#pragma once

#include "f90cuda/abi/base.h"

namespace f90cuda::tune {

constexpr int floatsInVector = 8;
/// The length of a norm is a multiple of this.
constexpr Index normGranule = 32;

/// Each chain is a vector of floats.
double logisticOnCpu(int work, float rate, int generations);
/// Each chain is one double.
double scalarLogisticOnCpu(int work, float rate, int generations);
double normOnCpu(int work, const double *values, Index count);
double randomOnCpu(int work, int thread, int draws);

} // namespace f90cuda::tune
