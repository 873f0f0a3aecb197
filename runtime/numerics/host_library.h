// What can be found out about the user's own library, without a clock.
#pragma once

#include "numerics/served_routine.h"

#include <string>

namespace f90cuda::runtime::numerics {

/// The shared library that holds a routine, with those that it needs.
class HostLibrary {
public:
  explicit HostLibrary(void (*routine)());

  /// Null if it has no such symbol.
  void *find(const char *symbol) const;
  /// Whether its own calls of the routine go to another definition, such as the program's.
  bool isReplaced(const std::string &symbol) const;
  /// The size of the integers that its BLAS and LAPACK take, or 0 if that cannot be told.
  int integerBytes() const;
  /// In double precision. These err on the fast side, so that a library call moves only for a real gain.
  HostSpeed blasSpeed() const;
  static HostSpeed fftwSpeed();

private:
  void *handle_;
};

/// Whether a complex dot product stores its result through a hidden first argument, as Intel's compilers
/// expect.
bool takesResultFirst(void (*dotProduct)());

} // namespace f90cuda::runtime::numerics
