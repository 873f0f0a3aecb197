// The arrays of a kernel's body.
#pragma once

#include "f90cuda/device/array.h"
#include "f90cuda/device/stream.h"
