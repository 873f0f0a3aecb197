// Keeps arithmetic that is not the program's from tripping its traps, or raising flags that STOP reports.
#pragma once

#include <cfenv>

namespace f90cuda::runtime {

class QuietArithmetic {
public:
  QuietArithmetic() { std::feholdexcept(&saved_); }
  ~QuietArithmetic() { std::fesetenv(&saved_); }
  QuietArithmetic(const QuietArithmetic &) = delete;
  QuietArithmetic &operator=(const QuietArithmetic &) = delete;

private:
  std::fenv_t saved_;
};

} // namespace f90cuda::runtime
