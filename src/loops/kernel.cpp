#include "loops/kernel.h"

namespace f90cuda::loops {

bool Kernel::isSearch() const {
  const auto *nest = schedule.as<CpuNest>();
  return nest && nest->isSearch;
}

bool Kernel::inLockstep() const {
  const auto *nest = schedule.as<CpuNest>();
  return nest && nest->lockstep;
}

VariableList Kernel::captured(std::initializer_list<Capture::Kind> kinds) const {
  VariableList variables;
  for (const Capture &capture : captures)
    if (std::ranges::count(kinds, capture.kind) != 0) variables.push_back(capture.variable);
  return variables;
}

} // namespace f90cuda::loops
