// Memory that the kernels keep from one execution to the next, and the loading of their code.
#pragma once

#include "f90cuda/abi/execution.h"

namespace f90cuda {

/// Memory on the device that holds none of the program's data. It lasts until the process ends.
class DeviceMemory {
public:
  /// Makes room for `bytes`, without keeping the contents if it must grow. False if there is no memory left.
  bool reserve(std::size_t bytes);
  template <class T> T *at(std::size_t offset = 0) const {
    return reinterpret_cast<T *>(static_cast<char *>(address_) + offset);
  }

private:
  void *address_ = nullptr;
  std::size_t bytes_ = 0;
};

/// True off the GPU. On it, whether `module` has code that it can run.
bool canRun(const Execution &execution, Module &module);

} // namespace f90cuda
