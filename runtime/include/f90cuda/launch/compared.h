// What a launcher tells the runtime of its operands under F90CUDA_VERIFY.
#pragma once

#include "f90cuda/launch/operand.h"

namespace f90cuda {

enum class Category : std::uint8_t { Integer, Real, Complex, Logical };

/// A variable that the region wrote, or a real array that it only read.
struct Compared {
  /// `name` is as in the source, with {0} for the fastest subscript, {1} for the next, and so on. If the
  /// original code may reallocate the array, or the scalar is a copy, the host program then puts its address
  /// in word `movedTo`.
  Compared(const char *name, Category category, const ArrayLayout &array, int movedTo = -1)
      : name(name), category(category), bytes(array.elementBytes()), footprint(&array), array(&array),
        movedTo(movedTo) {}
  template <class T>
  Compared(const char *name, Category category, const ScalarOperand<T> &scalar, const T &value,
           int movedTo = -1)
      : name(name), category(category), bytes(sizeof value), footprint(&scalar), value(&value),
        movedTo(movedTo) {}

  const char *name;
  Category category;
  int bytes;
  const Footprint *footprint;
  const ArrayLayout *array = nullptr;
  const void *value = nullptr; ///< A scalar's new value.
  int movedTo = -1;
};

} // namespace f90cuda
