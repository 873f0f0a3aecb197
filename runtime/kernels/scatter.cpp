#include "f90cuda/scatter.h"

#include "launch_blocks.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>

namespace f90cuda {

void launchHistogram(Execution &execution, Kernel &kernel, void *body, Histogram histogram, Workspace space) {
  // A block has 48 KiB, and needs some to merge its totals.
  constexpr Index mostSharedBytes = 47 << 10;
  // Threads that share a copy collide less in more copies, but those leave room for fewer blocks.
  constexpr Index bytesForSharedCopies = 16 << 10;
  constexpr Index iterationsForABlock = 8 * threadsPerBlock;
  const Index bytes = histogram.binCount * histogram.binBytes;
  if (bytes > 0 && bytes <= mostSharedBytes)
    histogram.copies = bytes * threadsPerBlock <= mostSharedBytes
                           ? threadsPerBlock
                           : std::bit_floor<unsigned>(std::clamp<Index>(bytesForSharedCopies / bytes, 1, 32));
  const auto sharedBytes = static_cast<unsigned>(bytes * histogram.copies);
  // A block must add enough to repay merging its copy.
  const Index each =
      histogram.copies > 0 ? std::max(iterationsForABlock, 2 * histogram.binCount) : iterationsForABlock / 4;
  const Index blocks = std::min<Index>(partsNeeded(histogram.iterations, each),
                                       execution.residentBlocks(kernel, threadsPerBlock, sharedBytes));
  launchBlocks(execution, kernel, blocks, sharedBytes, Opaque{body}, histogram, space);
}

ThreadBins::ThreadBins(Execution &execution, std::size_t bytes, Index iterations) : execution_(execution) {
  constexpr Index cacheLinePair = 128;
  const int threads = execution.threads();
  if (bytes == 0 || threads == 1 || !execution.copiesBins(bytes, iterations)) return;
  spacing_ = partsNeeded(static_cast<Index>(bytes), cacheLinePair) * cacheLinePair;
  memory_ = static_cast<char *>(std::aligned_alloc(cacheLinePair, spacing_ * threads));
  if (memory_)
    forEachPart(execution, threads, [this](Index thread) { std::memset(of(thread), 0, spacing_); });
}

ThreadBins::~ThreadBins() { std::free(memory_); }

} // namespace f90cuda
