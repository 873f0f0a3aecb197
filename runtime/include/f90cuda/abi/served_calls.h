// How a translated file's calls of BLAS, LAPACK and FFTW reach the runtime. The driver writes a thunk for
// each routine, in assembly. See docs/internals/served-calls.md.
#pragma once

#include <cstdint>

namespace f90cuda {

/// The data of one thunk.
struct Thunk {
  const char *symbol;
  void (*routine)(); ///< Whatever the link has made of that symbol.
  void *state;       ///< The runtime's. While it is null, the thunk only jumps to the routine.
  bool isWatched;    ///< The runtime wants its calls even while f90cuda2_tracking is not set.
  bool mayUseGpu;
};

/// What a routine leaves in rax, xmm0 and xmm1.
struct ReturnRegisters {
  std::uintptr_t word;
  double reals[2];
};

} // namespace f90cuda

extern "C" {

/// At the start, after f90cuda2_load of the unit that has these markers.
void f90cuda2_add_thunks(const int *markers, f90cuda::Thunk *first, f90cuda::Thunk *last);
/// Makes the call. `registers` has its first six arguments, and `stack` the rest.
void f90cuda2_serve(f90cuda::Thunk *thunk, const std::uintptr_t *registers, const std::uintptr_t *stack,
                    f90cuda::ReturnRegisters *result);
}
