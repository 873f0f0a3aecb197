// Shares regions and large copies out among threads.
#pragma once

#include "support/settings.h"
#include "support/span.h"

#include <chrono>

namespace f90cuda::runtime {

/// Says what limits the team. Nothing is looked up until threads are wanted.
void configureThreads(const Settings &settings);
/// The most threads that the controlling thread may use now.
int threadLimit();

/// How a nest is shared out: `parts` even pieces of loop number `loop`.
struct Split {
  int loop = 0;
  int parts = 1;
};
/// Splits the outermost loop that has enough iterations to keep `threads` evenly busy, or else the longest.
Split splitFor(const Box &box, int threads);
Box partOf(const Box &box, Split split, int part);

void runInParallel(const Box &box, int threads, Execution::Task task, void *context);
/// Runs the same parts, and so gives the same bits, on this thread alone.
void runAlone(const Box &box, int threads, Execution::Task task, void *context);

struct TeamTimes {
  std::chrono::duration<double> elapsed{};
  std::chrono::duration<double> busy{}; ///< Of all threads together.
};
/// Runs them alone while the cores are oversubscribed, and otherwise on the team. Gives the times of an
/// ordinary run there.
std::optional<TeamTimes> runUnlessOversubscribed(const Box &box, int threads, Execution::Task task,
                                                 void *context);
/// How many calls of that have kept to one thread.
std::uint64_t oversubscribedRuns();

int threadsForCopying(std::size_t bytes);
/// Calls `work(first, count)` for parts of so many bytes, on as many threads as a copy of them is worth.
template <class Work> void shareBytes(std::size_t bytes, Work work) {
  const int threads = threadsForCopying(bytes);
  if (threads == 1) return work(0, bytes);
  const auto task = [](void *context, const Box &part, int /*partNumber*/) {
    (*static_cast<Work *>(context))(part.begin[0], part.end[0] - part.begin[0]);
  };
  runInParallel({1, {0}, {static_cast<Index>(bytes)}}, threads, task, &work);
}
/// memcpy, which one core cannot do at the speed of the memory or of the bus.
/// `pastCaches` is for a part of more than the caches hold.
void copyWithThreads(void *to, const void *from, std::size_t bytes, bool pastCaches = false);

} // namespace f90cuda::runtime
