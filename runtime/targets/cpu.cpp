#include "targets/cpu.h"

#include "targets/threads.h"

#include <cstdlib>
#include <cstring>

namespace f90cuda::runtime {

void *CpuTarget::allocate(std::size_t bytes) { return std::aligned_alloc(alignment, bytes); }

void CpuTarget::release(void *block, std::size_t /*bytes*/) { std::free(block); }

void CpuTarget::copy(void *to, const void *from, std::size_t bytes) { copyWithThreads(to, from, bytes); }

void CpuTarget::zero(void *to, std::size_t bytes) { std::memset(to, 0, bytes); }

} // namespace f90cuda::runtime
