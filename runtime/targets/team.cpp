#include "targets/team.h"

#include "support/background_thread.h"
#include "support/floating_point.h"
#include "support/thresholds.h"
#include "targets/cores.h"

#include <algorithm>
#include <chrono>
#include <emmintrin.h>
#include <linux/futex.h>
#include <new>
#include <sys/syscall.h>
#include <unistd.h>

namespace f90cuda::runtime {
namespace {

using Word = std::atomic<std::uint32_t>;

void sleepWhile(Word &word, std::uint32_t value) {
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, value, nullptr, nullptr, 0);
}

void wake(Word &word) { syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 1, nullptr, nullptr, 0); }

// What has become of a worker's part.
constexpr std::uint32_t none = 0;
constexpr std::uint32_t offered = 1;
constexpr std::uint32_t begun = 2;
constexpr std::uint32_t awaited = 3; ///< It is begun, and the caller sleeps until it ends.

bool change(Word &word, std::uint32_t from, std::uint32_t to) {
  return word.load(std::memory_order_relaxed) == from && word.compare_exchange_strong(from, to);
}

} // namespace

struct Team::Worker {
  // All that passes between the caller and the worker in a run is on one cache line.
  alignas(128) Word state = none;
  Word sleeping = 0;
  Job job{};
  unsigned arithmetic = 0; ///< MXCSR: the caller's before the part, and the worker's after it.
  alignas(128) std::atomic<Worker *> next = nullptr;
  Team *team = nullptr;
};

template <class Condition> bool Team::spinUntil(const Condition &condition) const {
  using Clock = std::chrono::steady_clock;
  constexpr int pollsForClock = 64;
  if (!spins_.load(std::memory_order_relaxed) || exceedsCores_.load(std::memory_order_relaxed))
    return condition();
  for (Clock::time_point start;;) {
    for (int poll = 0; poll < pollsForClock; ++poll, _mm_pause())
      if (condition()) return true;
    const Clock::time_point now = Clock::now();
    if (start == Clock::time_point()) start = now;
    if (now - start > threshold::pollingTime) return false;
    if (now - start > threshold::pollingBeforeYield) sched_yield();
  }
}

void Team::grow(int workers) {
  const std::optional<cpu_set_t> cores = allowedCores();
  if (cores) exceedsCores_ = workers >= CPU_COUNT(&*cores);
  std::atomic<Worker *> *link = &firstWorker_;
  while (*link) link = &link->load()->next;
  const auto routine = [](void *worker) -> void * {
    static_cast<Worker *>(worker)->team->serve(*static_cast<Worker *>(worker));
    return nullptr;
  };
  for (; workerCount_ < workers; ++workerCount_) {
    auto *worker = new (std::nothrow) Worker{.team = this};
    const std::optional<pthread_t> thread = worker ? startThread(routine, worker) : std::nullopt;
    if (!thread) {
      delete worker;
      cannotGrow_ = true;
      return;
    }
    if (cores) pthread_setaffinity_np(*thread, sizeof *cores, &*cores);
    pthread_detach(*thread);
    *link = worker;
    link = &worker->next;
  }
}

void Team::wakeSleepers(int most) {
  int left = wanted_.load(std::memory_order_relaxed);
  for (Worker *worker = firstWorker_; worker && left > 0 && most > 0; worker = worker->next, --left)
    if (worker->sleeping.load() != 0 && worker->sleeping.exchange(0) != 0) {
      wake(worker->sleeping);
      --most;
    }
}

void Team::offer(Job job, int workers) {
  const unsigned arithmetic = controlAndStatus();
  Worker *worker = firstWorker_;
  for (int count = 0; count < workers; ++count, worker = worker->next) {
    ++job.part;
    worker->job = job;
    worker->arithmetic = arithmetic;
    worker->state.store(offered, std::memory_order_release);
  }
  // This is a full barrier too, so a worker that is falling asleep either sees its part or is seen asleep.
  wanted_.exchange(workers);
  // Waking a thread takes microseconds, so the caller wakes one, and that one wakes the others.
  wakeSleepers(1);
}

void Team::runJob(Job job, int end) {
  if (running_.exchange(true, std::memory_order_acquire)) {
    for (int part = job.part; part < end; ++part) job.task(job.context, part);
    return;
  }
  const int others = end - job.part - 1;
  if (others > workerCount_ && !cannotGrow_) grow(others);
  const int workers = std::min(others, workerCount_);
  offer(job, workers);
  job.task(job.context, job.part);
  for (int part = job.part + workers + 1; part < end; ++part) job.task(job.context, part);

  Worker *worker = firstWorker_;
  for (int count = 0; count < workers; ++count, worker = worker->next)
    if (change(worker->state, offered, none)) job.task(job.context, worker->job.part);
  unsigned flags = 0;
  worker = firstWorker_;
  for (int count = 0; count < workers; ++count, worker = worker->next) {
    awaitEnd(*worker);
    flags |= worker->arithmetic & exceptionFlags;
  }
  if (const unsigned own = controlAndStatus(); (own | flags) != own) setControlAndStatus(own | flags);
  running_.store(false, std::memory_order_release);
}

void Team::awaitEnd(Worker &worker) const {
  const auto hasEnded = [&] { return worker.state.load(std::memory_order_acquire) == none; };
  if (spinUntil(hasEnded)) return;
  change(worker.state, begun, awaited);
  while (!hasEnded()) sleepWhile(worker.state, awaited);
}

void Team::awaitOffer(Worker &worker) {
  const auto isOffered = [&] { return worker.state.load() == offered; };
  while (!spinUntil(isOffered)) {
    worker.sleeping = 1;
    while (!isOffered() && worker.sleeping != 0) sleepWhile(worker.sleeping, 1);
    worker.sleeping = 0;
    wakeSleepers(wanted_);
  }
}

void Team::serve(Worker &worker) {
  while (true) {
    awaitOffer(worker);
    if (!change(worker.state, offered, begun)) continue;
    if (controlAndStatus() != worker.arithmetic) setControlAndStatus(worker.arithmetic);
    worker.job.task(worker.job.context, worker.job.part);
    worker.arithmetic = controlAndStatus();
    if (worker.state.exchange(none) == awaited) wake(worker.state);
  }
}

} // namespace f90cuda::runtime
