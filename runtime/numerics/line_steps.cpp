#include "numerics/line_steps.h"

#include "kernels/launch_blocks.h"
#include "kernels/typed_kernel.h"
#include "numerics/served_routine.h"

namespace f90cuda::runtime::numerics {

template <class T> void launch(Execution &execution, const LineStep &step) {
  static Kernel kernel{&numericsModule, typedName<T>("lineStep")};
  launchBlocks(execution, kernel, partsNeeded(step.items(), threadsPerBlock), 0, step);
}

template void launch<float>(Execution &, const LineStep &);
template void launch<double>(Execution &, const LineStep &);

} // namespace f90cuda::runtime::numerics
