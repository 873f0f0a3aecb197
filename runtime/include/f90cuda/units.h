// All that the C++ of a translated file needs to describe the file to the runtime.
#pragma once

#include "f90cuda/abi/units.h"
