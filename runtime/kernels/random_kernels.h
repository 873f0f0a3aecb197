// What random.cpp passes to the kernels of random.cu.
#pragma once

#include "f90cuda/random.h"

namespace f90cuda {

/// What a thread draws before its warp stores it. Memory is written in pieces of this size.
constexpr int segmentBytes = 256;

/// `head` elements precede `aligned`; `drawing` is for the rest.
template <class T> struct Fill {
  Drawing drawing;
  T *aligned;
  Generator atHead;
  int head;
};

} // namespace f90cuda
