// A loop that shifts an array in place only overwrites what earlier iterations have read. It can read a copy.
//
//     do i = n, 2, -1        =>    do i;  old(i-1) = a(i-1);  end do
//       a(i) = a(i-1)              do i;  a(i) = old(i-1);  end do
#pragma once

#include "analysis/nests.h"

namespace f90cuda::regions {

/// The statements that replace `loop`, if it then becomes parallel. Or nothing.
loops::Body readFromSnapshots(loops::Loop loop, const analysis::NestAnalysis &nest,
                              const analysis::LiveTest &isLive, loops::Region &region);

} // namespace f90cuda::regions
