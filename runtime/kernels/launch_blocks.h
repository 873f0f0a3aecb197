// Launching a row of ordinary blocks.
#pragma once

#include "f90cuda/launch/parts.h"

namespace f90cuda {

/// A kernel's argument whose type the caller does not know.
struct Opaque {
  void *address;
};

inline void *addressOfArgument(Opaque &argument) { return argument.address; }
template <class T> void *addressOfArgument(T &argument) { return &argument; }

/// `arguments` must have the very types of the kernel's parameters.
template <class... Arguments>
void launchBlocks(Execution &execution, Kernel &kernel, Index blocks, unsigned sharedBytes,
                  Arguments... arguments) {
  void *addresses[] = {addressOfArgument(arguments)...};
  execution.launch(kernel, {{static_cast<unsigned>(blocks), 1, 1}, {threadsPerBlock, 1, 1}, sharedBytes},
                   addresses);
}

} // namespace f90cuda
