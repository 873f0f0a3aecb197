// Memory that the kernels keep from one execution to the next.
#pragma once

#include "f90cuda/abi/execution.h"
#include "targets/target.h"

#include <bit>

namespace f90cuda {

/// Memory on the device that holds none of the program's data. It lasts until the process ends.
class DeviceMemory {
public:
  /// Makes room for `bytes`, without keeping the contents if it must grow. False if there is no memory left.
  bool reserve(Execution &execution, std::size_t bytes) {
    if (bytes <= bytes_) return true;
    bytes = std::bit_ceil(std::max(bytes, runtime::Target::alignment));
    address_ = execution.replacePersistent(address_, bytes_, bytes);
    bytes_ = address_ != nullptr ? bytes : 0;
    return address_ != nullptr;
  }
  template <class T> T *at(std::size_t offset = 0) const {
    return reinterpret_cast<T *>(static_cast<char *>(address_) + offset);
  }

private:
  void *address_ = nullptr;
  std::size_t bytes_ = 0;
};

} // namespace f90cuda
