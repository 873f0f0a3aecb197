// The flags that the host Fortran tests inline.
#include "f90cuda/notices.h"

std::int32_t f90cuda1_resident = 0;
std::int32_t f90cuda1_tracking = 0;
std::int32_t f90cuda1_caller = static_cast<std::int32_t>(f90cuda::Caller::Foreign);
std::int64_t f90cuda1_least_work = INT64_MIN;
