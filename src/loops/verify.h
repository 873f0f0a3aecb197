// The rules of lowered code and of plans, checked after every pass. These throw std::logic_error, which
// leaves the whole file to gfortran, so a pass that breaks a rule cannot give a wrong answer.
#pragma once

#include "loops/planned_region.h"

namespace f90cuda::loops {

/// How far a region has come.
enum class Stage : std::uint8_t {
  Lowered, ///< It may hold DeclareTemporary, and Abandons with a refusal.
  Settled,
};

void verify(const Region &region, Stage stage);
/// `region` is the one that it was made from.
void verify(const Kernel &kernel, const Region &region);
void verify(const PlannedRegion &planned, Stage stage);

} // namespace f90cuda::loops
