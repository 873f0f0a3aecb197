// The few questions that the runtime puts to the program's MPI. They go through its Fortran profiling
// interface, whose handles are integers in every implementation, so none of its headers or values is needed.
#pragma once

#include <cstdint>
#include <dlfcn.h>
#include <optional>

namespace f90cuda::runtime::mpi {

using Handle = std::int32_t;

/// Of a datatype, in bytes.
struct DatatypeLayout {
  std::int64_t first = 0;  ///< The offset of an item's lowest byte.
  std::int64_t length = 0; ///< From there to just past its highest.
  std::int64_t stride = 0; ///< From one item to the next. It may be negative.
  std::int64_t size = 0;   ///< Without the gaps. Not positive if it is unknown.
  bool isPlain = false;    ///< Items start at offset 0 and follow each other without gaps.
};

struct Group {
  int rank = 0;
  int size = 0;
};

/// The linker drops a weak reference to a library that the program loads only through another.
template <class Query> Query *find(Query *linked, const char *name) {
  return linked ? linked : reinterpret_cast<Query *>(dlsym(RTLD_DEFAULT, name));
}

// Both give nothing if the program has no such interface. The caller must not hold the runtime's lock.
std::optional<DatatypeLayout> layoutOf(Handle datatype);
/// Nothing for an intercommunicator either.
std::optional<Group> groupOf(Handle communicator);

} // namespace f90cuda::runtime::mpi
