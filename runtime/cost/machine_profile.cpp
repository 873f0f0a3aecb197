#include "cost/machine_profile.h"

namespace f90cuda::runtime {

MachineProfile withGpu(MachineProfile profile, const GpuProperties &properties) {
  constexpr double reachableShare = 0.8;
  if (properties.peakOperations() > 0 && properties.singleToDoubleRatio > 0) {
    profile.gpu.singleOperations = reachableShare * properties.peakOperations();
    profile.gpu.operations = profile.gpu.singleOperations / properties.singleToDoubleRatio;
  }
  if (properties.peakBytes() > 0) profile.gpu.bytes = reachableShare * properties.peakBytes();
  if (properties.memory > 0) profile.gpu.memory = properties.memory;
  return profile;
}

} // namespace f90cuda::runtime
