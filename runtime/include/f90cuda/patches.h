// Loops over `a(i)%w`, where each `w` is allocated on its own and all have the same bounds. The kernels work
// on one array, into which the device copies the patches, and out of which it copies them back.
#pragma once

#include "f90cuda/launch/operand.h"
#include "f90cuda/launch/parts.h"

namespace f90cuda {

struct PatchCopy {
  char *const *patches;
  char *joined;
  Index count;
  Index bytes; ///< Of each patch.
  bool joins;  ///< Or else it copies back.
};

#ifdef __CUDACC__

template <class Unit> F90CUDA_DEVICE void copyPatchUnits(const PatchCopy &copy) {
  const Index each = copy.bytes / sizeof(Unit);
  for (Index unit = Index{blockIdx.x} * blockDim.x + threadIdx.x; unit < copy.count * each;
       unit += Index{gridDim.x} * blockDim.x) {
    Unit &own = reinterpret_cast<Unit *>(copy.patches[unit / each])[unit % each];
    Unit &joined = reinterpret_cast<Unit *>(copy.joined)[unit];
    copy.joins ? joined = own : own = joined;
  }
}

F90CUDA_KERNEL Patches_kernel(const PatchCopy copy) {
  copy.bytes % sizeof(uint2) == 0 ? copyPatchUnits<uint2>(copy) : copyPatchUnits<char>(copy);
}

#endif

/// The patches of one execution.
class Patches {
public:
  Patches(Execution &execution, Kernel &kernel);
  ~Patches();
  Patches(const Patches &) = delete;
  Patches &operator=(const Patches &) = delete;

  /// `joined` starts at the first patch, and has its footprint already. `holders` are the addresses of the
  /// first two objects that hold a patch. False if the patches cannot be found, or are large.
  bool add(ArrayLayout &joined, const std::int64_t *holders);
  /// In place of f90cuda::begin. The footprints leave out the arrays that were added.
  template <int Count> bool begin(Footprint *const (&others)[Count], const Work &work) {
    return begin(others, Count, work);
  }
  bool begin(const Work &work) { return begin(nullptr, 0, work); }
  void copyBack();

private:
  bool begin(Footprint *const *others, int count, Work work);

  struct State;
  State *state_;
};

} // namespace f90cuda
