// What --emit-passes writes.
#pragma once

#include "regions/pass_log.h"

namespace f90cuda::translate {

/// Runs `work`, and then writes STEM.NN-PASS.txt and STEM.refusals.txt, also if it throws. Nothing is written
/// if `folder` is empty.
void withPassFiles(const std::string &folder, const std::string &stem, support::Timings &timings,
                   const std::function<void(regions::PassLog &)> &work);

} // namespace f90cuda::translate
