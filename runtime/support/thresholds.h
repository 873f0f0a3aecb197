// The runtime's figures that affect speed and nothing else, each with its reason. Those that describe a
// machine are in cost/machine_profile.h, and those that shape one kind of kernel are beside it. Times are in
// seconds.
#pragma once

#include "support/span.h"

#include <chrono>

namespace f90cuda::runtime::threshold {

// ---- Estimates

/// gfortran's vectorised loops do about this many operations for one of a scalar loop.
constexpr double vectorLanes = 4;
/// Storing to a new page is this much slower than to an old one: the system clears it, and later takes it
/// back.
constexpr double firstTouchSlowdown = 8;
/// An array this large comes straight from the system, so its pages are new when a region first stores it.
constexpr std::size_t mappedArrayBytes = 16 * mebibyte;
/// An estimate counts both sides of each branch, and a core may be faster than the profile says. Only this
/// share of the original code's time is relied on when something is spent against it.
constexpr double conservativeShare = 0.5;
/// Huge pages make a first touch cheaper by about as much again.
constexpr double conservativeShareOfFirstTouch = 0.5;
/// A loop that stays in the cache, and vectorises, may run this many times faster than its estimate.
constexpr double bestCaseSpeedUp = 8;

// ---- Threads

/// Estimates are rough, so a kernel must be expected to take less than this share of the original code's
/// time.
constexpr double clearGain = 0.8;
/// Less data than this may sit in one core's cache, from where other cores would have to fetch it.
constexpr double coreCacheBytes = mebibyte;
/// The share of a large loop's gain that the small loops over the same data may spend on threads.
constexpr double smallLoopShare = 0.25;
/// One core runs such a small loop this much slower than usual, as the data is in the other cores' caches.
constexpr int remoteDataSlowdown = 8;
/// Less than this for each thread, and starting it takes longer than the copy.
constexpr std::size_t copyBytesForThread = 256 * kibibyte;
/// A core streams this much in the time of one atomic addition, which is about 6 ns.
constexpr double bytesWorthOfAtomic = 72;
/// Threads that shared so few bins would keep taking the same cache lines from each other.
constexpr double contendedBinBytes = 8 * kibibyte;
/// For all threads' copies of the bins together.
constexpr double mostCopiedBinBytes = 1024 * mebibyte;
/// An idle thread polls for about as long as a few sleeps and wakings would take.
constexpr auto pollingTime = std::chrono::microseconds(200);
/// After this, which covers the gap between two loops in a row, it offers its core to any thread that waits.
constexpr auto pollingBeforeYield = std::chrono::microseconds(10);

// ---- Who runs a loop's parts. These use a clock, as the choice changes no result.

/// A longer loop gains from threads even if they have to wait for their cores.
constexpr double briefLoop = 0.05;
/// Recent gains excuse the odd stall up to this much, which is a few of the scheduler's time slices.
constexpr auto mostTeamCredit = std::chrono::milliseconds(20);
/// More than waking the threads costs, and less than one stall.
constexpr auto toleratedTeamLoss = std::chrono::milliseconds(2);
/// Pauses are long enough that the stall which starts each is about 2% of it, or less.
constexpr auto firstTeamPause = std::chrono::milliseconds(100);
constexpr auto longestTeamPause = std::chrono::milliseconds(1600);
/// The share of a region's time that goes into timing the way of running it that last lost.
constexpr double trialShare = 0.02;
/// The same while its team is no faster than the original code was expected to be.
constexpr double trialShareIfNoGain = 0.25;

// ---- Launchers that are called in vain

/// The share of the original code's time that may be spent with no sure return: less than the 3% promised.
constexpr double allowance = 0.02;
/// A region is passed over after this many calls in a row in vain, which have cost about half a millisecond.
constexpr std::uint32_t wastedCallStreak = 1024;
/// It then sits out this many executions for each call: enough to hide the cost, and few if its work grows.
constexpr std::uint32_t skipsAfterWastedCall = 63;
/// The machine profile prices a launcher with this many boxes in its footprints. Each further one takes
/// longer.
constexpr int usualTouches = 8;
constexpr double furtherTouch = 25e-9;
/// An execution that is passed over still gathers its operands and makes a call.
constexpr double skippedCall = 15e-9;
/// The least work for a launcher is multiplied by the factor whenever this much more has been wasted.
constexpr double toleratedWaste = 1e-3;
constexpr int leastWorkFactor = 4;
/// The share of other regions' gains that may be wasted.
constexpr double wastableShare = 0.1;
/// After this much credit, the few milliseconds that it takes to raise the least work again are nothing.
constexpr double creditToLowerLeastWork = 0.1;
/// A region that fails this often in a row sits out twice as many executions after each further failure.
constexpr int toleratedFailures = 2;
constexpr int mostFailureDoublings = 16;

// ---- The GPU

/// A start in vain costs this many times the start-up time, with the end of the context and a slow start.
constexpr double startPrice = 1.5;
/// The start overlaps with work on the host, so it begins once this share of its time has been lost without
/// it.
constexpr double lossBeforeStart = 0.5;
/// So much of what the remaining trips of a loop would gain on the GPU may be spent ahead, on its start.
constexpr double foreseenShare = 0.5;
/// A region may take this many times its estimate on the host, as a transposed sweep does on 16 cores. The
/// start is taken to have ended that much sooner, if the GPU is far faster: a wait is already paid for.
constexpr double hostUnderestimate = 3;
/// A call from host code that finds nothing to do, with the optimisations that it prevents.
constexpr double hostCall = 5e-9;
/// They are added up in batches, which take long enough that the accounting is lost in them.
constexpr int hostCallBatch = 8192;
/// While the GPU is not in use, host code may spend this long on keeping track of calls in case it soon is. A
/// procedure that was entered untracked has to bring all data back when it returns.
constexpr double idleTracking = 1e-3;
/// Moving in, and the odd output, are to be expected. The program leaves the GPU when its costs there exceed
/// its gains by this many copies of all its resident data, each in so many pieces.
constexpr double toleratedCopiesOfAll = 4;
constexpr std::uint64_t piecesInCopyOfAll = 64;
/// After a stay that lost, the host must lose this many times as much before the next, and the factor times
/// more for each earlier one. All tries together then cost a few per cent of what the GPU seemed to offer.
constexpr double firstGpuBackOff = 32;
constexpr double gpuBackOffGrowth = 4;
/// A region leaves the GPU once it has lost what leaving and coming back would cost.
constexpr double firstHysteresisOnGpu = 2;

// ---- Device memory and launches

/// Left free for the driver, which needs some to load a kernel, and some for the local variables of every
/// thread that the GPU can hold.
constexpr std::size_t leastHeadroom = 16 * mebibyte;
constexpr std::size_t capacityOverHeadroom = 64;
/// While no array is resident the pool keeps no more than this part of the GPU, so that other code can have
/// the rest. For smaller blocks, allocating again would take longer than the copies.
constexpr std::size_t capacityOverIdleBytes = 256;
/// Beyond the most that was ever in use, so that changing sizes cannot fill the memory with unfit blocks.
constexpr std::size_t cachedBytesOverPeak = 64 * mebibyte;
/// Pinned buffers: large enough to hide a copy's latency, and few enough to be pinned in milliseconds.
constexpr std::size_t stagingBufferBytes = 16 * mebibyte;
constexpr std::size_t stagingBuffers = 4;
/// With so many blocks for each multiprocessor, none has much more work than another.
constexpr Index blocksForBalance = 4;
/// So many warps on a multiprocessor overlap their waits for memory, and hardly wait for each other.
constexpr Index warpsThatHideLatency = 16;
/// Copying a larger patch in and out takes longer than launches of its own do.
constexpr Index largestPatchBytes = 4 * mebibyte;
/// A level of a sparse solve with fewer rows than a warp, on average, is far slower than one core.
constexpr Index leastRowsInLevel = 32;
/// Finding a sparse solve's levels takes about as long as this many solves on the host...
constexpr int solvesForInspection = 8;
/// ...and so many matrices, such as those of a multigrid cycle, keep theirs.
constexpr std::size_t keptInspections = 16;
/// A larger launch takes longer to run than to start, so holding it back gains nothing.
constexpr Index mostHeldIterations = 1 << 16;
/// Each launch that is held is compared with all the others, and the GPU may be idle meanwhile.
constexpr std::size_t mostHeldLaunches = 48;
/// Making and timing a graph costs about what so many starts of its batch do.
constexpr int startsBeforeGraph = 32;
/// Half of them are for each way. A graph's first launch is slow, and the best of the others counts.
constexpr int graphTrials = 8;
/// A graph takes some kilobytes for each launch.
constexpr std::size_t mostKnownBatches = 256;

// ---- The profile

/// The host's time is sampled this often. A sample takes a few microseconds.
constexpr auto samplingPeriod = std::chrono::milliseconds(2);
/// Two events take the host about ten microseconds, which is 1% of this. After its first runs, a briefer
/// region is timed in only one run of so many, as are merged launches.
constexpr double briefKernel = 1e-3;
constexpr std::uint64_t fullyTimedRuns = 64;
constexpr std::uint64_t runsForOneTimed = 32;
/// Advice must be worth this share of the run.
constexpr double leastAdvisedShare = 0.02;
/// A region with fewer iterations leaves much of a GPU idle, so the loop around it is worth freeing.
constexpr double narrowRegion = 1 << 15;

} // namespace f90cuda::runtime::threshold
