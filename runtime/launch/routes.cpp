#include "f90cuda/launch/routes.h"

#include "support/addresses.h"

namespace f90cuda {
namespace {

/// The program may never follow a pointer that dangles.
Index wordAt(Index address) {
  return runtime::isReadable(address) ? *reinterpret_cast<const Index *>(address) : 0;
}

} // namespace

Index addressAlong(Index start, const Index *offsets, int count) {
  Index address = start;
  for (int step = 0; step < count && address != 0; ++step) {
    if (step > 0) address = wordAt(address);
    if (address != 0) address += offsets[step];
  }
  return address;
}

// The descriptor is the one that gfortran has kept since version 8.
DescribedDimension::DescribedDimension(Index descriptor, int dimension, Index elementBytes) {
  constexpr Index spanAt = 4; // After the address, an offset, and two words of type.
  if (wordAt(descriptor) == 0) return;
  const auto field = [&](Index number) { return wordAt(descriptor + number * Index{sizeof(Index)}); };
  const Index strideAt = spanAt + 1 + Index{3} * dimension;
  stride = field(strideAt) * (elementBytes != 0 ? elementBytes : field(spanAt));
  if (field(strideAt + 2) < field(strideAt + 1)) return;
  lower = field(strideAt + 1);
  upper = field(strideAt + 2);
}

} // namespace f90cuda
