#define _GNU_SOURCE
#include <fenv.h>

#ifdef READS_FLAGS
void before_(void) { feclearexcept(FE_ALL_EXCEPT); }
int after_(void) { return fetestexcept(FE_DIVBYZERO | FE_OVERFLOW); }
#else
void before_(void) { feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_INEXACT); }
int after_(void) { return fedisableexcept(FE_ALL_EXCEPT); }
#endif
