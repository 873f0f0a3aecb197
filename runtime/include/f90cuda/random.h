// RANDOM_NUMBER in parallel, with the very numbers that gfortran would give: each thread jumps to its own
// place in the stream.
//
// The Body of a loop that draws is a struct of its arrays and scalars, with
//   using Totals = ...;                                             see device/reduce.h
//   void operator()(Totals &, Generator &, Index iteration) const;  makes the same number of draws every time
#pragma once

#include "f90cuda/device/xoshiro.h"
#include "f90cuda/launch/parts.h"

namespace f90cuda {

/// Whether a RandomStream can be used at the execution's place. Call it after Execution::choose.
bool randomAvailable(Execution &execution);

/// The program's stream of random numbers, borrowed from libgfortran.
class RandomStream {
public:
  /// False if libgfortran is absent or has another generator. Nothing changes until close().
  bool open();
  /// Gives libgfortran the state that follows the draws made here.
  void close() const;

  /// T is float or double.
  template <class T> void fill(Execution &execution, T *data, Index count);
  /// Reserves the next draws, and returns a generator at the first of them.
  Generator take(Index draws);

private:
  Generator generator_{};
};

/// A launch in which each thread takes `each` neighbouring items.
struct Drawing {
  Generator first;
  const Jump *toBlock;  ///< From the first draw to each block's.
  const Jump *toThread; ///< From a block's first draw to each thread's.
  Index count;
  Index each;
};

struct DrawingLaunch {
  Drawing drawing;
  LaunchShape shape;
};

/// Spreads `count` items of `draws` draws each over at most `blocks` blocks.
DrawingLaunch planDrawing(Execution &execution, Generator first, Index count, Index draws, Index blocks);

#ifdef __CUDACC__

/// The generator at this thread's first item. The whole block must call it.
F90CUDA_DEVICE Generator generatorOfThread(const Drawing &drawing) {
  __shared__ Generator ofBlock;
  Generator generator = drawing.first;
#pragma unroll 1
  for (int level = 0; level < 2; ++level) {
    if (level == 1 || threadIdx.x == 0)
      generator.advance(level == 0 ? drawing.toBlock[blockIdx.x] : drawing.toThread[threadIdx.x]);
    if (level == 1) break;
    if (threadIdx.x == 0) ofBlock = generator;
    __syncthreads();
    generator = ofBlock;
  }
  return generator;
}

template <class Body>
F90CUDA_DEVICE void drawingKernel(const Body &body, const Drawing &drawing, const Workspace &space) {
  using Totals = typename Body::Totals;
  Generator generator = generatorOfThread(drawing);
  Totals totals;
  const Index first = (blockIdx.x * threadsPerBlock + threadIdx.x) * drawing.each;
  const Index end = first + drawing.each < drawing.count ? first + drawing.each : drawing.count;
#pragma unroll 1
  for (Index iteration = first; iteration < end; ++iteration) body(totals, generator, iteration);
  if constexpr (hasTotals<Body>)
    mergeGrid(totals, static_cast<Totals *>(space.partials), space.arrivals,
              static_cast<Totals *>(space.result));
}

#define F90CUDA_DRAWING_KERNEL(Body)                                                                         \
  F90CUDA_KERNEL Body##_kernel(const Body body, const f90cuda::Drawing drawing,                              \
                               const f90cuda::Workspace space) {                                             \
    f90cuda::drawingKernel(body, drawing, space);                                                            \
  }

#endif

/// On the CPU or sim: calls `task(totals, generator, begin, end)` on runs of items, each with its generator.
template <class Totals, class Task>
Totals drawOnHost(Execution &execution, Generator first, Index count, Index draws, const Task &task) {
  const auto run = [=](Totals &totals, Index begin, Index end) {
    Generator generator = advanced(first, begin * draws);
    task(totals, generator, begin, end);
  };
  if (execution.place() == Place::Cpu)
    return runThreads<Totals>(execution, {count}, [run](Totals &totals, const Box &part, int) {
      run(totals, part.begin[0], part.end[0]);
    });
  execution.countSimulatedLaunch();
  const Index runs = count < 61 ? count : 61;
  Totals totals;
  forEachScrambled(runs, [&](Index number) {
    Totals own;
    run(own, partStart(count, number, runs), partStart(count, number + 1, runs));
    totals.merge(own);
  });
  return totals;
}

/// Runs iterations 0...count-1. The kernel is Body_kernel. Waits only if there are totals to return.
template <class Body>
typename Body::Totals runDrawing(Execution &execution, Kernel &kernel, RandomStream &stream, Body body,
                                 Index count, Index drawsPerIteration) {
  using Totals = typename Body::Totals;
  if (count <= 0) return {};
  const Generator first = stream.take(count * drawsPerIteration);
  if (execution.place() != Place::Gpu)
    return drawOnHost<Totals>(execution, first, count, drawsPerIteration,
                              [body](Totals &totals, Generator &generator, Index begin, Index end) {
                                for (Index iteration = begin; iteration < end; ++iteration)
                                  body(totals, generator, iteration);
                              });
  DrawingLaunch launch = planDrawing(execution, first, count, drawsPerIteration,
                                     execution.residentBlocks(kernel, threadsPerBlock));
  Workspace space = execution.workspace();
  void *arguments[] = {&body, &launch.drawing, &space};
  execution.launch(kernel, launch.shape, arguments);
  return awaitTotals<Totals>(execution);
}

} // namespace f90cuda
