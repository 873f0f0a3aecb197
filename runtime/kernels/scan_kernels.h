// What scan.cpp passes to the kernels of scan.cu.
#pragma once

#include "f90cuda/device/parts.h"

namespace f90cuda {

/// The elements that a warp loads at once.
constexpr int scanTile = 8 * 32;

/// Each warp takes `each` neighbouring elements.
template <class T> struct Scan {
  T *data;
  Index count;
  Index each;
  T *warpSums;
  T *blockSums;
};

} // namespace f90cuda
