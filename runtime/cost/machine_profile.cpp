#include "cost/machine_profile.h"

namespace f90cuda::runtime {

MachineProfile withGpu(MachineProfile profile, const GpuProperties &properties) {
  constexpr double lanesPerMultiprocessor = 128;
  constexpr double reachableShare = 0.8;
  // Work does not say which precision it has, so all of it is taken to be double.
  if (properties.multiprocessors > 0 && properties.clock > 0 && properties.singleToDoubleRatio > 0)
    profile.gpu.operations = reachableShare * properties.multiprocessors * lanesPerMultiprocessor *
                             properties.clock / properties.singleToDoubleRatio;
  if (properties.memoryClock > 0 && properties.memoryBusBits > 0)
    profile.gpu.bytes = reachableShare * 2 * properties.memoryClock * properties.memoryBusBits / 8;
  if (properties.memory > 0) profile.gpu.memory = properties.memory;
  return profile;
}

} // namespace f90cuda::runtime
