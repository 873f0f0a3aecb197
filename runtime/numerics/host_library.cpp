#include "numerics/host_library.h"

#include "support/addresses.h"
#include "support/loaded_objects.h"
#include "targets/cores.h"

#include <dlfcn.h>

namespace f90cuda::runtime::numerics {
namespace {

// Operations in a second, for one core. Placement relies on half of an estimate, so twice these is allowed
// for.
constexpr double tunedBlasOperations = 50e9;
constexpr double referenceBlasOperations = 4e9;
constexpr double fftwOperations = 10e9;

/// A library has variables of its own for the number of threads, so OMP_NUM_THREADS is no limit.
int mostThreads() {
  static const int cores = coreShare(std::nullopt);
  return cores;
}

/// A tuned BLAS has megabytes of kernels, or threads, or hands its work to another library.
bool isReferenceBlas(const void *gemm) {
  constexpr std::string_view signsOfTuning[] = {"dlopen", "dlsym", "pthread_create", "GOMP_parallel",
                                                "__kmpc_fork_call"};
  bool isPlain = false;
  inspectLoadedObjects([&](LoadedObjects objects) {
    const auto isPlainRuntime = [](const LoadedObject &object) {
      return std::ranges::any_of(
          std::array{"libc.", "libm.", "libgfortran", "libgcc_s", "libquadmath", "ld-"},
          [&](const char *name) { return object.fileName().starts_with(name); });
    };
    for (const LoadedObject &blas : objects)
      if (blas.holds(gemm))
        isPlain =
            !blas.importsAny(signsOfTuning) && std::ranges::all_of(objects, [&](const LoadedObject &other) {
              return isPlainRuntime(other) || !blas.needs(other.fileName());
            });
  });
  return isPlain && sizeOf(segmentOf(gemm).span) < mebibyte;
}

} // namespace

HostLibrary::HostLibrary(void (*routine)())
    : handle_(dlopen(segmentOf(reinterpret_cast<void *>(routine)).path, RTLD_LAZY | RTLD_NOLOAD)) {}

void *HostLibrary::find(const char *symbol) const { return handle_ ? dlsym(handle_, symbol) : nullptr; }

bool HostLibrary::isReplaced(const std::string &symbol) const {
  const void *first = dlsym(RTLD_DEFAULT, symbol.c_str());
  return first && first != find(symbol.c_str());
}

int HostLibrary::integerBytes() const {
  // The count is 1 in its first four bytes, and negative in all eight.
  const std::int64_t count = 1 - (std::int64_t{1} << 32);
  const std::int64_t increment = 1;
  const double element = 1;
  void *idamax = find("idamax_");
  if (!idamax) return 0;
  return callWith<int>(idamax, {addressOf(&count), addressOf(&element), addressOf(&increment)}) == 1 ? 4 : 8;
}

HostSpeed HostLibrary::blasSpeed() const {
  const void *gemm = find("dgemm_");
  if (gemm && isReferenceBlas(gemm) && !isReplaced("dgemm_")) return {referenceBlasOperations};
  return {tunedBlasOperations, mostThreads()};
}

HostSpeed HostLibrary::fftwSpeed() {
  static const bool hasThreads =
      dlsym(RTLD_DEFAULT, "fftw_init_threads") || dlsym(RTLD_DEFAULT, "fftwf_init_threads");
  return {fftwOperations, hasThreads ? mostThreads() : 1};
}

bool takesResultFirst(void (*dotProduct)()) {
  // Either way the count is negative, and the result is zero.
  alignas(16) std::int64_t first[2] = {-1, -1};
  const std::int64_t negative = -1;
  Words words;
  words.fill(addressOf(&negative));
  words[0] = addressOf(first);
  callWith<void>(dotProduct, words);
  return first[0] != -1;
}

} // namespace f90cuda::runtime::numerics
