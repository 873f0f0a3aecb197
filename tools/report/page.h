// The report: one page, with no script, that loads nothing.
#pragma once

#include "listing.h"

namespace f90cuda::report {

std::string pageOf(const Run &run, const Listing &listing);

} // namespace f90cuda::report
