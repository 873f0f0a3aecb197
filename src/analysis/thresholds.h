// The numbers by which the compiler chooses between versions that are all correct. They affect only speed.
// The runtime's are in runtime/support/thresholds.h. Limits on the time to compile stand beside what they
// limit.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace f90cuda::analysis {

// Sizes of loops and bodies.

/// A warp. A loop with fewer iterations, known at compile time, is not worth spreading over threads.
constexpr std::int64_t fewIterations = 32;
/// What a loop is taken to make when the host cannot know its bounds: half of one that is worth threads.
constexpr int guessedTrips = 16;
/// Nested loops of that kind mostly divide one length among them, as a transform's do, and too high an
/// estimate starts a GPU in vain. So those further in count only these shares of the guess.
inline constexpr std::array sharesOfGuess{1.0, 0.25, 0.125};
/// The same for one that only repeats the loops inside it, as sub-steps do, which are often just one.
constexpr double shareOfRepeats = 0.125;
/// In additions: about the latency of a division, and of a function such as EXP.
constexpr int divisionCost = 4;
constexpr int mathsFunctionCost = 20;
/// With so many terms in each sum, gfortran's order of a MATMUL's loops fills SIMD lanes better than ours.
constexpr std::int64_t manyMatmulTerms = 16;
/// A body with more operations than this keeps a GPU's memory busy without help.
constexpr int lightBody = 48;

// Whether to take a loop.

/// A test at run time is worth making only if it can hold for a loop that is worth threads.
constexpr int worthwhileDistance = fewIterations;
/// More elements than this are the program's data, not one iteration's work space.
constexpr std::int64_t largestPrivateArray = 1 << 16;
/// The same for an array that a recurrence fills, which no inner loop could do in parallel.
constexpr std::int64_t largestRecurrenceArray = 1 << 22;
/// A shorter loop is over components, and not over a block of columns.
constexpr std::int64_t fewestColumns = 8;
/// With more stores than this, a private array is copied for the last iteration, which saves repeating each.
constexpr std::size_t mostMirroredStores = 12;
/// So many threads keep a large GPU busy, however long each runs.
constexpr std::int64_t threadsThatFillAGpu = 1 << 15;
/// With fewer, a nest needs one thread for every so many inner trips, or its inner loops are the better
/// kernels.
constexpr std::int64_t innerTripsPerThread = 16;
/// That is not so if recurrences would keep those from gaining this much.
constexpr std::int64_t leastInnerGain = 16;
/// One GPU thread is slow, so work follows its data only up to this many operations.
constexpr std::int64_t mostWorkForOneThread = 100000;
/// A longer ragged row would hold up one thread, and is worth a launch of its own...
constexpr std::int64_t longestRow = 1 << 16;
/// ...unless there are so many rows that their launches would take longer still.
constexpr std::int64_t entriesInALaunch = 128;

/// Each read of an array that is shifted in place costs a pass over it, for its copy.
constexpr std::size_t mostCopiedReads = 4;
/// A body is written nine times around a pivot's row and column, which only a small one is worth.
constexpr int mostOperationsAroundPivot = 100;
/// A point of a wavefront with so many operations takes one thread about as long as a launch takes.
constexpr int heavyPoint = 400;
/// The side of a wavefront's tiles, roughly, for an estimate of its fronts.
constexpr std::int64_t typicalTile = 32;
/// A wavefront's thread asks for memory so many points ahead, which is more than a cache line.
constexpr std::int64_t prefetchedPoints = 16;

// What remarks say.

/// With the default machine profile, less work than this is left to the original code.
constexpr std::int64_t leastWorkForThreads = 90000;
/// Fewer iterations leave most of a GPU idle.
constexpr std::int64_t narrowLoop = 1024;

// Fusion and merged launches.

/// Beyond these, a fused kernel runs out of registers, and is no longer bound by memory.
constexpr std::size_t mostFusedNests = 8;
constexpr int mostFusedOperations = 300;
/// A body as light as a boundary's. Merged kernels share the registers of the largest.
constexpr int mostMergedOperations = 16;
/// A heavier one runs for longer than its launch takes, so the GPU should not be kept waiting for it.
constexpr int mostHeldOperations = 400;

// A device's threads.

/// A private array up to this size goes in registers or local memory, which every thread of the GPU reserves.
constexpr std::int64_t largestLocalBytes = 1024;
/// So few bins are worth a copy for each thread, since all threads would wait for each other at the shared
/// ones.
constexpr std::int64_t mostLocalBins = 64;
/// A loop of at most so many trips is over the components of a vector, which fit in registers.
constexpr std::int64_t mostComponents = 4;
/// The widest load that one thread can make.
constexpr int widestAccessBytes = 16;
/// Wide loads help only a body that is bound by memory.
constexpr int mostStreamingOperations = 2 * lightBody;
/// The iterations that a thread takes at once, so that a light body has enough loads in flight.
constexpr int threadBatch = 4;
/// A body in three dimensions with more accesses than this has nearly loads enough already, and its rows
/// share cache lines. It gets smaller batches, and blocks that span several rows.
constexpr std::size_t fewAccesses = 6;
constexpr int denseBatch = 2;
constexpr int denseBlockWidth = 64;
/// A warp wide, so that a block's rows share the cache lines of an array that is read across.
constexpr int transposingBlockWidth = 32;
/// With so many accesses to arrays of several dimensions, a body spends enough on addresses to gain from
/// 32-bit offsets.
constexpr int manyAccesses = 5;
/// An array that is declared smaller than this is far from needing 64-bit offsets.
constexpr std::int64_t surelyNarrowElements = 1 << 28;
/// Left alone, nvcc gives a reduction that is not light so many registers that too few threads hide its
/// loads. One that is larger than this would spill if it were limited.
constexpr int mostOperationsInFewRegisters = 400;
constexpr std::size_t mostTotalsInFewRegisters = 8;

// Teams.

/// A team is worth its barriers if its shared loops hold all but this part of an iteration's work.
constexpr std::int64_t workOverUnsharedWork = 10;
/// About the blocks that a large GPU holds at once. Each needs its own work arrays.
constexpr std::int64_t mostTeams = 2048;
/// The threads of the largest team that the runtime makes.
constexpr std::int64_t largestTeam = 512;

// Loads that an inner loop starts ahead.

/// Beyond these, a trip has work or loads enough of its own, and copies of it would cost registers.
constexpr int mostPipelinedOperations = 150;
constexpr std::size_t mostPipelinedLoads = 6;
/// The trips whose loads start together; twice as many for one load and under `tinyTrip` operations.
constexpr int pipelineDepth = 4;
constexpr int tinyTrip = 8;
/// A thread has registers for about 120 doubles. These leave half of them for the arithmetic.
constexpr std::size_t mostLoadsInFlight = 40;
constexpr std::size_t mostCarriedElements = 32;
/// A large trip asks for memory so far ahead, since a trip takes less time than a load from there does.
constexpr std::int64_t prefetchedTrips = 4;
/// Short loops are written out for the sake of registers only while that makes at most so many operations.
constexpr std::int64_t mostUnrolledOperations = 6000;

} // namespace f90cuda::analysis
