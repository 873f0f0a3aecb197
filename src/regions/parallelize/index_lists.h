// Stores through an index list are independent if its entries differ. Two short loops test that first.
//
//                                  do f;  owner(list(f)) = f
//     do f                   =>    do f;  if (owner(list(f)) /= f) abandon
//       t(list(f)) = ...           do f, in parallel;  t(list(f)) = ...
#pragma once

#include "analysis/nests.h"

namespace f90cuda::regions {

/// The statements that replace `loop`, if one more loop of its perfect nest then becomes parallel. Or
/// nothing.
loops::Body testIndexList(loops::Loop loop, const analysis::NestAnalysis &nest,
                          const analysis::LiveTest &isLive, loops::Region &region);

} // namespace f90cuda::regions
