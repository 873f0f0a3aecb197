// The commonest lines of large files, such as -1234.567, read without a branch on any digit.
#pragma once

#include "f90cuda/abi/base.h"

#include <vector>

namespace f90cuda::stats {

/// Reads words of up to 16 characters (a minus sign, digits and a point) between blanks and line ends, and
/// returns where it stopped: before any other word, or near `end`. Adds the lines passed to `lines`. The text
/// must be in a Window. On processors without AVX2 it reads nothing.
const char *readShortDecimals(const char *next, const char *end, std::vector<double> &values, Index &lines);

} // namespace f90cuda::stats
