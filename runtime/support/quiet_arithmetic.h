// Keeps arithmetic that is not the program's from tripping its traps, or raising flags that STOP reports.
#pragma once

#include "support/floating_point.h"

namespace f90cuda::runtime {

class QuietArithmetic {
public:
  QuietArithmetic() : saved_(controlAndStatus()) { setControlAndStatus(startingModes()); }
  ~QuietArithmetic() { setControlAndStatus(saved_); }
  QuietArithmetic(const QuietArithmetic &) = delete;
  QuietArithmetic &operator=(const QuietArithmetic &) = delete;

private:
  unsigned saved_;
};

} // namespace f90cuda::runtime
