#include "targets/threads.h"

#include "support/openmp.h"
#include "support/process.h"
#include "targets/cores.h"
#include "targets/crowding.h"

#include <climits>
#include <cstring>
#include <emmintrin.h>
#include <thread>
#include <vector>

namespace f90cuda::runtime {
namespace {

struct Team {
  std::optional<Rank> rank;
  int share = 0; ///< Zero until it is looked up.
  int size = 1;
  Crowding crowding;
  std::uint64_t crowdedRuns = 0;
};
constinit Team team;

Index tripCount(const Box &box, int loop) { return std::max<Index>(0, box.end[loop] - box.begin[loop]); }

/// Calls `runPart` on each part from `first` on.
template <class RunPart> void runOnTeam(int first, int parts, const RunPart &runPart) {
  // libgomp ends the threads that a smaller team leaves out, and starting them again is slow.
  team.size = std::max(parts, std::min(team.size, threadLimit()));
#ifdef __SANITIZE_THREAD__
  // ThreadSanitizer cannot see libgomp's barriers.
  std::vector<std::jthread> threads;
  for (int part = first + 1; part < parts; ++part) threads.emplace_back(runPart, part);
#pragma omp parallel num_threads(1)
  runPart(first);
#else
#pragma omp parallel num_threads(team.size)
  for (int part = first + omp_get_thread_num(); part < parts; part += omp_get_num_threads()) runPart(part);
#endif
}

/// A plain store would first fetch the line that it replaces.
void copyPastCaches(char *to, const char *from, std::size_t bytes) {
  constexpr std::size_t line = 64;
  const std::size_t head = std::min(bytes, roundUp(addressOf(to), line) - addressOf(to));
  const std::size_t tail = head + roundDown(bytes - head, line);
  std::memcpy(to, from, head);
  for (std::size_t done = head; done < tail; done += sizeof(__m128i))
    _mm_stream_si128(reinterpret_cast<__m128i *>(to + done),
                     _mm_loadu_si128(reinterpret_cast<const __m128i *>(from + done)));
  std::memcpy(to + tail, from + tail, bytes - tail);
  _mm_sfence();
}

} // namespace

void configureThreads(const Settings &settings) {
  team = {settings.rank, settings.threadCountGiven ? INT_MAX : 0};
}

int threadLimit() {
  if (team.share == 0) team.share = coreShare(team.rank);
  // OpenMP's own figure follows OMP_NUM_THREADS, omp_set_num_threads and the affinity mask.
  return std::min({team.share, omp_get_max_threads(), omp_get_thread_limit()});
}

Split splitFor(const Box &box, int threads) {
  constexpr Index evenEnough = 8; // iterations for each thread, so that one more is a small difference
  int longest = 0;
  for (int loop = 0; loop < box.rank; ++loop) {
    const Index trips = tripCount(box, loop);
    if (trips >= evenEnough * threads || (trips > 0 && trips % threads == 0)) return {loop, threads};
    if (trips > tripCount(box, longest)) longest = loop;
  }
  return {longest,
          box.rank == 0 ? 1 : static_cast<int>(std::clamp<Index>(tripCount(box, longest), 1, threads))};
}

Box partOf(const Box &box, Split split, int part) {
  const Index trips = tripCount(box, split.loop);
  const auto startOf = [&](Index number) {
    return box.begin[split.loop] + number * (trips / split.parts) + std::min(number, trips % split.parts);
  };
  Box result = box;
  result.begin[split.loop] = startOf(part);
  result.end[split.loop] = startOf(part + 1);
  return result;
}

void runInParallel(const Box &box, int threads, Execution::Task task, void *context) {
  const Split split = splitFor(box, threads);
  if (split.parts == 1) {
    task(context, box, 0);
    return;
  }
  runOnTeam(0, split.parts, [&](int part) { task(context, partOf(box, split, part), part); });
}

void runUnlessCrowded(const Box &box, int threads, Execution::Task task, void *context) {
  using Clock = Crowding::Clock;
  const Split split = splitFor(box, threads);
  // Creating threads takes long on any machine.
  if (split.parts == 1 || split.parts > team.size) return runInParallel(box, threads, task, context);

  int first = 0;
  Clock::time_point start = Clock::now();
  for (; team.crowding.crowdedAt(start); start = Clock::now()) {
    task(context, partOf(box, split, first), first);
    if (++first < split.parts) continue;
    ++team.crowdedRuns;
    return;
  }

  struct alignas(64) Busy {
    Clock::duration time;
  };
  static auto &busy = *new std::vector<Busy>;
  busy.resize(split.parts);
  runOnTeam(first, split.parts, [&](int part) {
    const Clock::time_point begin = Clock::now();
    task(context, partOf(box, split, part), part);
    busy[part].time = Clock::now() - begin;
  });
  Clock::duration alone{};
  for (int part = first; part < split.parts; ++part) alone += busy[part].time;
  team.crowding.teamRan(start, Clock::now(), alone);
}

std::uint64_t crowdedRuns() { return team.crowdedRuns; }

void copyWithThreads(void *to, const void *from, std::size_t bytes, bool pastCaches) {
  constexpr std::size_t leastForThread = 256 * kibibyte;
  if (bytes < 2 * leastForThread || !onControllingThread()) {
    std::memcpy(to, from, bytes);
    return;
  }
  struct Ends {
    char *to;
    const char *from;
    bool pastCaches;
  } ends{static_cast<char *>(to), static_cast<const char *>(from), pastCaches};
  const auto copyPart = [](void *context, const Box &part, int /*partNumber*/) {
    const Ends &whole = *static_cast<Ends *>(context);
    char *target = whole.to + part.begin[0];
    const char *source = whole.from + part.begin[0];
    const std::size_t count = part.end[0] - part.begin[0];
    if (whole.pastCaches)
      copyPastCaches(target, source, count);
    else
      std::memcpy(target, source, count);
  };
  const int threads = static_cast<int>(std::min<std::size_t>(threadLimit(), bytes / leastForThread));
  runInParallel({1, {0}, {static_cast<Index>(bytes)}}, threads, copyPart, &ends);
}

} // namespace f90cuda::runtime
