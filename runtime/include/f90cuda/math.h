// Fortran's integer, real and bit intrinsics. complex.h has the complex ones.
#pragma once

#include "f90cuda/device/bits.h"
#include "f90cuda/device/math.h"
