// A device made of host memory, on which a missed copy gives a wrong answer.
#pragma once

#include "targets/cpu.h"

namespace f90cuda::runtime {

class SimTarget : public CpuTarget {
public:
  /// A quiet NaN as a REAL(4) and, twice over, as a REAL(8). As an integer it is huge.
  static constexpr std::uint32_t poison = 0x7ffa5a5a;

  explicit SimTarget(std::size_t capacity) : capacity_(capacity) {}

  std::size_t capacity() const override { return capacity_; }
  void *allocate(std::size_t bytes) override;
  void release(void *block, std::size_t bytes) override;
  void markUndefined(Span bytes) override;

private:
  std::size_t capacity_;
  std::size_t used_ = 0;
};

} // namespace f90cuda::runtime
