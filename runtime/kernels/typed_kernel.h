// The runtime's own kernels exist once for each element type, named with a suffix such as _r8.
#pragma once

#include "f90cuda/device/complex_type.h"

#include <forward_list>
#include <string>

namespace f90cuda {

/// The name lasts as long as the program.
template <class T> const char *typedName(const char *stem) {
  const char *type = fortran::ComplexNumber<T> ? "_c" : fortran::Real<T> ? "_r" : "_i";
  const std::size_t kind = fortran::ComplexNumber<T> ? sizeof(T) / 2 : sizeof(T);
  static auto *names = new std::forward_list<std::string>;
  return names->emplace_front(std::string(stem) + type + std::to_string(kind)).c_str();
}

} // namespace f90cuda
