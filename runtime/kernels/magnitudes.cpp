#include "launch_blocks.h"
#include "magnitudes_kernels.h"
#include "typed_kernel.h"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

namespace f90cuda {

extern Module magnitudesModule;

namespace {

template <class Real> int exponentOf(LargestBits largest) {
  using Limits = std::numeric_limits<Real>;
  constexpr int fractionBits = Limits::digits - 1 - trailingBits<Real>;
  return std::max(0, (largest.bits >> fractionBits) + Limits::min_exponent - 1);
}

/// Makes the lines as long and as dense as they can be.
void straighten(std::span<Elements::Dimension> dimensions) {
  std::ranges::sort(dimensions, {}, [](const Elements::Dimension &dimension) {
    return dimension.count == 1 ? INT64_MAX : std::abs(dimension.stride);
  });
  Elements::Dimension &line = dimensions[0];
  for (Elements::Dimension &next : dimensions.subspan(1))
    if (next.stride == line.count * line.stride) line.count *= std::exchange(next.count, 1);
}

template <class Real> MagnitudeSearch<Real> searchOf(Elements elements) {
  if (elements.band.slope == 0) straighten(elements.dimensions);
  const Index piecesInLine = partsNeeded(elements.dimensions[0].count, MagnitudeSearch<Real>::pieceLength);
  Index pieces = elements.first ? piecesInLine : 0;
  for (const Elements::Dimension &dimension : std::span(elements.dimensions).subspan(1))
    pieces *= dimension.count;
  return {elements, piecesInLine, pieces};
}

template <class Real> LargestBits searchOnHost(Execution &execution, const MagnitudeSearch<Real> &search) {
  constexpr Index leastForThreads = 16;
  const auto task = [&search](LargestBits &largest, const Box &part, int) {
    for (Index piece = part.begin[0]; piece < part.end[0]; ++piece)
      largest.merge(search.template inPiece<1>(piece, 0));
  };
  if (execution.place() == Place::Cpu && search.pieces >= leastForThreads)
    return runThreads<LargestBits>(execution, {search.pieces}, task);
  LargestBits largest;
  task(largest, {.rank = 1, .end = {search.pieces}}, 0);
  return largest;
}

template <class Real> void startOnGpu(Execution &execution, const MagnitudeSearch<Real> &search, int slot) {
  static Kernel kernel{&magnitudesModule, typedName<Real>("findLargest")};
  if (search.pieces == 0) return;
  const Index blocks = std::min<Index>(partsNeeded(search.pieces, warpsPerBlock),
                                       execution.residentBlocks(kernel, threadsPerBlock));
  launchBlocks(execution, kernel, blocks, 0, search, execution.workspace(), slot);
}

} // namespace

template <class Real> int exponentAbove(const Real *numbers, int count) {
  return exponentOf<Real>(largestBitsIn<1>(numbers, count, 1, 0));
}

template <class Real>
std::array<int, 2> exponentsAbove(Execution &execution, const Elements &first, const Elements &second) {
  if (!execution.canRun(magnitudesModule)) return {negligibleExponent<Real>, negligibleExponent<Real>};
  const MagnitudeSearch<Real> searches[] = {searchOf<Real>(first), searchOf<Real>(second)};
  using Both = std::array<LargestBits, 2>;
  Both largest;
  if (execution.place() == Place::Gpu) {
    for (const int slot : {0, 1}) startOnGpu(execution, searches[slot], slot);
    largest = awaitTotals<Both>(execution);
  } else {
    largest = {searchOnHost(execution, searches[0]), searchOnHost(execution, searches[1])};
  }
  const auto exponentIn = [&](int slot) {
    return searches[slot].pieces == 0 ? 0 : exponentOf<Real>(largest[slot]);
  };
  return {exponentIn(0), exponentIn(1)};
}

template int exponentAbove(const float *, int);
template int exponentAbove(const double *, int);
template std::array<int, 2> exponentsAbove<float>(Execution &, const Elements &, const Elements &);
template std::array<int, 2> exponentsAbove<double>(Execution &, const Elements &, const Elements &);

} // namespace f90cuda
