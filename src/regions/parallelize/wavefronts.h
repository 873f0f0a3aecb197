// Finds the sweeps in which each point needs its earlier neighbours, so that only diagonals are independent.
// An imperfect nest is made perfect first (embedding.h). The runtime's wavefront.h does the skewing.
//
//     do k                                             do k;  do j;  do i, as a wavefront
//       do j;  do i;  w(i,j) = f(u(i,j,k-1))     =>      w(i,j) = f(u(i,j,k-1))
//       do j;  do i;  u(i,j,k) = w(i,j)*u(i-1,j,k)       u(i,j,k) = w(i,j)*u(i-1,j,k)
#pragma once

#include "analysis/nests.h"

namespace f90cuda::regions {

/// The loop that replaces `loop`, or nothing.
loops::Body asWavefront(loops::Loop loop, const analysis::LiveTest &isLive, loops::Region &region);

} // namespace f90cuda::regions
