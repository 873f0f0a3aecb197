// Reads the arguments of FFTW's planners, in both of its interfaces.
#pragma once

#include "numerics/served_routine.h"
#include "numerics/transform.h"

#include <string_view>

namespace f90cuda::runtime::numerics {

struct FftwName {
  bool isLegacy; ///< As dfftw_execute: it takes all by address, and its dimensions in Fortran's order.
  bool isDouble;
  std::string_view rest; ///< As "execute".
};

std::optional<FftwName> fftwNameOf(std::string_view symbol);

struct PlannerForm {
  enum class Layout : std::uint8_t { Basic, Many, Guru, Guru64 };

  bool isLegacy;
  bool isDouble;
  Layout layout = Layout::Basic;
  Domain domain = Domain::Complex;
  int rank = 0; ///< If its name says.
};

std::optional<PlannerForm> plannerFormOf(const FftwName &name);

struct FftwPlan {
  Transform transform;
  void *in = nullptr;
  void *out = nullptr;
  bool mayDestroyInput = false;
  bool triesArrays = false; ///< The planner overwrites them.
};

/// Gives the notices for what it reads. Nothing if the arguments make no sense.
std::optional<FftwPlan> readPlan(const PlannerForm &form, const Words &words);

} // namespace f90cuda::runtime::numerics
