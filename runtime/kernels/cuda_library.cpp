#include "cuda_library.h"

#include <dlfcn.h>
#include <utility>

namespace f90cuda {

// For CUDA 13 and 12. The times are for files that are not yet cached, and include the first kernels.
constinit CudaLibrary cublas{"cublas", {13, 12}, "cublasCreate_v2", 0.5};
constinit CudaLibrary cusolver{"cusolver", {12, 11}, "cusolverDnCreate", 0.45};
constinit CudaLibrary cufft{"cufft", {12, 11}, nullptr, 0.3};

void CudaLibrary::load() {
  if (std::exchange(wasTried_, true)) return;
  const std::string file = std::string("lib") + name_ + ".so";
  const auto open = [&](const std::string &path) {
    if (!library_) library_ = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  };
  for (const int version : versions_) open(file + "." + std::to_string(version));
  // The toolkit's own is the last resort, for when the dynamic loader does not know where it is.
  if (const std::string folder = F90CUDA_CUDA_LIBRARIES; !folder.empty()) open(folder + "/" + file);
  if (!library_ || !creator_) return;
  auto *create = reinterpret_cast<int (*)(void **)>(dlsym(library_, creator_));
  if (!create || create(&handle_) != 0) library_ = handle_ = nullptr;
}

void *CudaLibrary::find(const std::string &symbol) {
  load();
  return library_ ? dlsym(library_, symbol.c_str()) : nullptr;
}

void *CudaLibrary::handle() {
  load();
  return handle_;
}

} // namespace f90cuda
