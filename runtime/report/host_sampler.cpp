#include "report/host_sampler.h"

#include "support/addresses.h"
#include "support/stopwatch.h"
#include "support/this_process.h"
#include "support/thresholds.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <execinfo.h>
#include <span>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <utility>

namespace f90cuda::runtime {
namespace {

constexpr int deepest = 32;
/// The handler's own, and the system's return from it.
constexpr int ownFrames = 2;
constexpr std::size_t slotCount = 1 << 15;

struct Slot {
  std::uint64_t periods;
  int depth;
  void *returns[deepest];
};

/// A hash table, of which only the pages in use take memory. The handler may not allocate.
constinit std::atomic<Slot *> slots = nullptr;
constinit std::array<std::uint16_t, slotCount / 2> usedSlots{};
constinit std::size_t usedCount = 0;

int signalNumber() { return SIGRTMAX - 3; }

void takeSample(int /*signal*/, siginfo_t *info, void * /*context*/) {
  Slot *const table = slots;
  if (!table || Stopwatch::current() != Activity::Host) return;
  const int error = errno;
  Slot sample{};
  sample.depth = backtrace(sample.returns, deepest);
  std::size_t place = 0;
  for (const void *address : sample.returns) place = (place * 31 + addressOf(address)) % slotCount;
  while (table[place].periods != 0 && !std::ranges::equal(table[place].returns, sample.returns))
    place = (place + 1) % slotCount;
  if (table[place].periods == 0 && usedCount < usedSlots.size()) {
    usedSlots[usedCount++] = static_cast<std::uint16_t>(place);
    table[place] = sample;
  }
  if (table[place].depth != 0) table[place].periods += 1 + info->si_overrun;
  errno = error;
}

} // namespace

// By system calls, since older C libraries keep timers in a library of their own.
HostSampler::HostSampler() {
  struct sigaction action{};
  if (!onInitialThread() || sigaction(signalNumber(), nullptr, &action) != 0 ||
      (action.sa_handler != SIG_DFL && action.sa_sigaction != takeSample))
    return;
  currentStack(); // The first use loads the unwinder, which a handler must not do.
  void *table =
      mmap(nullptr, slotCount * sizeof(Slot), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (table == MAP_FAILED) return;
  usedCount = 0;
  slots = static_cast<Slot *>(table);
  action.sa_sigaction = takeSample;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = signalNumber();
  event._sigev_un._tid = getpid();
  int timer = 0;
  if (sigaction(signalNumber(), &action, nullptr) != 0 ||
      syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0)
    return;
  timer_ = timer;
  const timespec period{0, std::chrono::nanoseconds(threshold::samplingPeriod).count()};
  const itimerspec schedule{period, period};
  syscall(SYS_timer_settime, timer, 0, &schedule, nullptr);
}

void HostSampler::stop() {
  if (timer_) syscall(SYS_timer_delete, *timer_);
  timer_.reset();
}

HostSampler::~HostSampler() {
  stop();
  if (Slot *table = slots.exchange(nullptr)) munmap(table, slotCount * sizeof(Slot));
}

std::vector<HostSample> HostSampler::samples() {
  stop();
  std::vector<HostSample> all;
  for (const std::size_t place : std::span(usedSlots).first(slots ? usedCount : 0)) {
    const Slot &slot = slots[place];
    HostSample &sample = all.emplace_back();
    sample.seconds = std::chrono::duration<double>(slot.periods * threshold::samplingPeriod).count();
    // The first is the instruction that was interrupted. The others follow their calls.
    for (int frame = ownFrames; frame < slot.depth; ++frame)
      sample.stack.push_back(addressOf(slot.returns[frame]) - (frame > ownFrames ? 1 : 0));
  }
  return all;
}

} // namespace f90cuda::runtime
