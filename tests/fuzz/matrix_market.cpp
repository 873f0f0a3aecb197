// Any file gives a matrix, or an error for the user.
#include "spmv/matrix_market.h"

#include <cstdlib>
#include <stdexcept>
#include <sys/mman.h>
#include <unistd.h>

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  static const int file = memfd_create("matrix", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) != static_cast<ssize_t>(size)) std::abort();
  try {
    f90cuda::spmv::readMatrixMarket("/proc/self/fd/" + std::to_string(file));
  } catch (const std::runtime_error &) {
    return 0;
  }
  return 0;
}
