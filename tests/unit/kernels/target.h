// The place where a test runs: that of F90CUDA_TARGET, or sim.
#pragma once

#include "bodies.h"
#include "common/standalone.h"

#include <cstdlib>
#include <gtest/gtest.h>

namespace f90cuda {

class OnTarget : public testing::Test {
protected:
  static void SetUpTestSuite() { setenv("F90CUDA_TARGET", "sim", 0); }

  /// `large` on a GPU, which needs more to reach all of its paths.
  Index sized(Index small, Index large) const { return target.place() == Place::Gpu ? large : small; }

  Standalone target{bodiesModule};
};

} // namespace f90cuda
