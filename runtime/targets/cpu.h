// The host's own memory as a target.
#pragma once

#include "targets/target.h"

namespace f90cuda::runtime {

class CpuTarget : public Target {
public:
  std::size_t capacity() const override { return SIZE_MAX; }
  void *allocate(std::size_t bytes) override;
  void release(void *block, std::size_t bytes) override;
  void upload(void *to, const void *from, std::size_t bytes) override { copy(to, from, bytes); }
  void download(void *to, const void *from, std::size_t bytes) override { copy(to, from, bytes); }
  void copy(void *to, const void *from, std::size_t bytes) override;
  void zero(void *to, std::size_t bytes) override;
};

} // namespace f90cuda::runtime
