// Splits an imperfect nest so that its inner loops can go to neighbouring GPU threads. Values that pass from
// one part to the next get a place for each iteration.
//
//     do j                                      do j;  do i;  w(i,j) = a(i,j) + a(i,j+1);  end do;  end do
//       do i;  w(i) = a(i,j) + a(i,j+1)   =>    do j;  do i;  b(i,j) = w(i-1,j) + w(i,j);  end do;  end do
//       do i;  b(i,j) = w(i-1) + w(i)
#pragma once

#include "analysis/nests.h"

namespace f90cuda::regions {

/// Nests, each with the whole band, which do together what the analysed nest does. Or nothing.
loops::Body distribute(const analysis::NestAnalysis &nest, const analysis::LiveTest &isLive,
                       loops::Region &region);

/// Whether the statement holds a long loop that suits neighbouring threads better than any of the band does.
bool hidesBetterLoop(const analysis::NestAnalysis &nest, const loops::Stmt &stmt);

} // namespace f90cuda::regions
