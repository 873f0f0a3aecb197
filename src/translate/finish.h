// The translator's part in a link: the launchers and kernels of one object's waiting loops.
#pragma once

#include "translate/protocol.h"

namespace f90cuda::translate {

/// Writes STEM.cpp and STEM.cu if the reply has regions.
Reply finishWaitingLoops(const LinkRequest &request);

} // namespace f90cuda::translate
