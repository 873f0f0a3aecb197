#include "targets/threads.h"

#include "support/openmp.h"
#include "support/this_process.h"
#include "targets/cores.h"
#include "targets/oversubscription.h"
#include "targets/team.h"

#include <climits>
#include <cstring>
#include <emmintrin.h>
#include <vector>

namespace f90cuda::runtime {
namespace {

struct Limits {
  std::optional<MpiRank> rank;
  int share = 0; ///< Of the cores. Zero until it is looked up.
  int most = INT_MAX;
};
constinit Limits limits;
constinit Team team;
constinit Oversubscription oversubscription;
constinit std::uint64_t oversubscribedRunCount = 0;

Index tripCount(const Box &box, int loop) { return std::max<Index>(0, box.end[loop] - box.begin[loop]); }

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
  // OpenMP's own figure starts as OMP_NUM_THREADS, and the program may raise it.
  const int share = !settings.threadCount ? 0 : openmp::threadLimit() ? INT_MAX : *settings.threadCount;
  limits = {settings.rank, share, settings.threadLimit.value_or(INT_MAX)};
  team.setSpinning(settings.threadsSpin);
  oversubscription = {};
  oversubscribedRunCount = 0;
}

int threadLimit() {
  if (limits.share == 0) limits.share = coreShare(limits.rank);
  return std::min({limits.share, limits.most, openmp::threadLimit().value_or(INT_MAX)});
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
  team.run(0, split.parts, [&](int part) { task(context, partOf(box, split, part), part); });
}

void runAlone(const Box &box, int threads, Execution::Task task, void *context) {
  const Split split = splitFor(box, threads);
  for (int part = 0; part < split.parts; ++part)
    task(context, split.parts == 1 ? box : partOf(box, split, part), part);
}

std::optional<TeamTimes> runUnlessOversubscribed(const Box &box, int threads, Execution::Task task,
                                                 void *context) {
  using Clock = Oversubscription::Clock;
  const Split split = splitFor(box, threads);
  // Creating threads takes long on any machine.
  if (split.parts == 1 || split.parts > team.size()) {
    runInParallel(box, threads, task, context);
    return std::nullopt;
  }

  int first = 0;
  Clock::time_point start = Clock::now();
  for (; oversubscription.holdsAt(start); start = Clock::now()) {
    task(context, partOf(box, split, first), first);
    if (++first < split.parts) continue;
    ++oversubscribedRunCount;
    return std::nullopt;
  }

  struct alignas(64) PartTime {
    Clock::duration time;
  };
  static auto &busy = *new std::vector<PartTime>;
  busy.resize(split.parts);
  team.run(first, split.parts, [&](int part) {
    const Clock::time_point begin = Clock::now();
    task(context, partOf(box, split, part), part);
    busy[part].time = Clock::now() - begin;
  });
  const Clock::time_point end = Clock::now();
  Clock::duration alone{};
  for (int part = first; part < split.parts; ++part) alone += busy[part].time;
  oversubscription.teamRan(start, end, alone);
  return first == 0 ? std::optional(TeamTimes{end - start, alone}) : std::nullopt;
}

std::uint64_t oversubscribedRuns() { return oversubscribedRunCount; }

int threadsForCopying(std::size_t bytes) {
  if (bytes < 2 * threshold::copyBytesForThread || !onControllingThread()) return 1;
  return static_cast<int>(std::min<std::size_t>(threadLimit(), bytes / threshold::copyBytesForThread));
}

void copyWithThreads(void *to, const void *from, std::size_t bytes, bool pastCaches) {
  shareBytes(bytes, [&](std::size_t first, std::size_t count) {
    char *target = static_cast<char *>(to) + first;
    const char *source = static_cast<const char *>(from) + first;
    if (pastCaches && count >= threshold::copyBytesForThread)
      copyPastCaches(target, source, count);
    else
      std::memcpy(target, source, count);
  });
}

} // namespace f90cuda::runtime
