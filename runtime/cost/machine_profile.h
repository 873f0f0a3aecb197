// The figures from which the cost model estimates times.
#pragma once

#include "targets/gpu_properties.h"

#include <limits>

namespace f90cuda::runtime {

/// Times are in seconds, and rates are for one second. The defaults suit a server with a data-centre GPU.
struct MachineProfile {
  /// Rises when a field comes, goes or changes its meaning, so that a stored profile can be told from ours.
  static constexpr int version = 1;

  struct Cpu {
    double originalOperations = 2e9; ///< One core, running the user's own code.
    double coreOperations = 3e9;     ///< One core, running generated code, which vectorises more.
    double coreBytes = 12e9;
    double memoryBytes = 70e9; ///< All cores together.
    double launch = 0.5e-6;    ///< Of a region, with no threads.
    double teamStart = 2e-6;
    double teamStartPerThread = 0.2e-6;
    double threadCreation = 60e-6; ///< Once for each thread.
  } cpu;

  struct Gpu {
    double startUp = 0.35;
    double launch = 5e-6;
    double operations = 10e12; ///< In double precision.
    double singleOperations = 20e12;
    double bytes = 2e12;
    double threadOperations = 2e8; ///< One thread alone, which hides no latency.
    double threadBytes = 1e8;
    double copyLatency = 10e-6;
    double copyBytes = 20e9;
    double memory = std::numeric_limits<double>::infinity();
  } gpu;

  /// Only shapes that every kernel of their kind can run with.
  struct Shapes {
    unsigned loopThreads = 256;   ///< In a block of a single loop without totals: 64, 128 or 256.
    unsigned streamingBlocks = 0; ///< The most for a light reduction over a single loop. Zero for no limit.
  } shapes;
};

/// The profile with the GPU's rates derived from its properties.
MachineProfile withGpu(MachineProfile profile, const GpuProperties &properties);

} // namespace f90cuda::runtime
