#include "gpu_problem.h"

#include "targets/cuda_driver.h"

namespace f90cuda::tools {

std::string gpuProblem(const Module &module) {
  namespace cuda = runtime::cuda;
  if (module.image == nullptr) return "this program was built without CUDA";
  cuda::Driver driver{};
  if (std::string problem; !driver.load(problem)) return problem;
  const cuda::Result result = driver.init(0);
  return result == cuda::success ? "" : driver.describe(result);
}

} // namespace f90cuda::tools
