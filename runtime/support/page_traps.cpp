#include "support/page_traps.h"

#include "support/addresses.h"

#include <csignal>
#include <map>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <utility>

namespace f90cuda::runtime {
namespace {

/// A step takes microseconds, so a page with a variable that is used all the time is given up.
constexpr int mostSteps = 4096;
constexpr greg_t stepFlag = 0x100;

struct Pages {
  Span span;
  int protection;
  int *steps; ///< Null if every byte has the same trap.
};

struct Lists {
  std::vector<Trap> traps;
  std::vector<Pages> pages;
  std::map<Address, int> steps;
};

/// In pages of its own, because the handlers may touch no memory that could be protected.
struct alignas(pageBytes) State {
  Lists *lists = nullptr; ///< Never destroyed: pages may be protected until the program's very end.
  TrapHandler handler = nullptr;
  void *context = nullptr;
  long thread = 0;
  struct Opened {
    Address page;
    int protection; ///< To restore after the step.
    int now;
  } opened[8] = {};
  int openedCount = 0;
  struct sigaction formerFault = {};
  struct sigaction formerStep = {};
};

constinit State state;

/// Not through the C library, whose address lies in a table that may be protected.
[[gnu::always_inline]] inline long systemCall(long number, long first = 0, long second = 0, long third = 0) {
  long result = 0;
  asm volatile("syscall"
               : "=a"(result)
               : "a"(number), "D"(first), "S"(second), "d"(third)
               : "rcx", "r11", "memory");
  return result;
}

void protect(Span span, int protection) {
  systemCall(SYS_mprotect, static_cast<long>(span.begin), static_cast<long>(span.end - span.begin),
             protection);
}

template <class Item> const Item *holding(const std::vector<Item> &sorted, Address address) {
  const auto found = std::partition_point(sorted.begin(), sorted.end(),
                                          [=](const Item &item) { return item.span.end <= address; });
  return found != sorted.end() && found->span.begin <= address ? &*found : nullptr;
}

[[gnu::flatten]] void onFault(int /*signal*/, siginfo_t *info, void *interrupted) {
  greg_t *registers = static_cast<ucontext_t *>(interrupted)->uc_mcontext.gregs;
  const Address address = addressOf(info->si_addr);
  const Pages *pages = holding(state.lists->pages, address);
  if (!pages) {
    // The fault is the program's own, and comes again.
    clearTraps();
    sigaction(SIGSEGV, &state.formerFault, nullptr);
    return;
  }
  const Span page{roundDown(address, pageBytes), roundDown(address, pageBytes) + pageBytes};
  if (systemCall(SYS_gettid) != state.thread) return protect(page, PROT_READ | PROT_WRITE);

  State::Opened *opened = state.opened;
  while (opened != state.opened + state.openedCount && opened->page != page.begin) ++opened;
  const bool isNew = opened == state.opened + state.openedCount;
  const bool isStore = (isNew ? pages->protection : opened->now) == PROT_READ;
  if (const Trap *trap = holding(state.lists->traps, address); trap && (isStore || trap->onLoads)) {
    clearTraps();
    state.handler(state.context, address, static_cast<Address>(registers[REG_RIP]));
  }
  if (!pages->steps || ++*pages->steps > mostSteps || opened == std::end(state.opened))
    return protect(page, PROT_READ | PROT_WRITE);
  *opened = {page.begin, pages->protection, isStore ? PROT_READ | PROT_WRITE : PROT_READ};
  state.openedCount += isNew ? 1 : 0;
  protect(page, opened->now);
  registers[REG_EFL] |= stepFlag;
}

[[gnu::flatten]] void onStep(int /*signal*/, siginfo_t * /*info*/, void *interrupted) {
  static_cast<ucontext_t *>(interrupted)->uc_mcontext.gregs[REG_EFL] &= ~stepFlag;
  for (int i = 0; i < state.openedCount; ++i)
    protect({state.opened[i].page, state.opened[i].page + pageBytes}, state.opened[i].protection);
  state.openedCount = 0;
}

void install(int signal, void (*handler)(int, siginfo_t *, void *), struct sigaction &former) {
  struct sigaction action = {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO;
  struct sigaction current = {};
  sigaction(signal, &action, &current);
  if (current.sa_sigaction != handler) former = current;
}

/// The protection of each page that a trap touches, as runs of pages.
std::vector<Pages> pagesOf(const std::vector<Trap> &traps) {
  std::vector<Pages> runs;
  const auto add = [&](Span span, int protection, bool isPartial) {
    if (span.empty()) return;
    if (!runs.empty() && runs.back().span.end == span.end) {
      runs.back().protection = std::min(runs.back().protection, protection);
      return;
    }
    runs.push_back({span, protection, isPartial ? &state.lists->steps[span.begin] : nullptr});
  };
  for (const auto &[span, onLoads] : traps) {
    const int protection = onLoads ? PROT_NONE : PROT_READ;
    const Span whole{roundUp(span.begin, pageBytes), roundDown(span.end, pageBytes)};
    add({roundDown(span.begin, pageBytes), whole.begin}, protection, true);
    add(whole, protection, false);
    add({whole.end, roundUp(span.end, pageBytes)}, protection, true);
  }
  return runs;
}

} // namespace

void setTraps(std::vector<Trap> traps, const std::vector<Span> &pages, TrapHandler handler, void *context) {
  clearTraps();
  if (traps.empty()) return;
  if (!state.lists) state.lists = new Lists;
  state.lists->traps = std::move(traps);
  state.handler = handler;
  state.context = context;
  state.thread = systemCall(SYS_getpid);
  install(SIGSEGV, onFault, state.formerFault);
  install(SIGTRAP, onStep, state.formerStep);
  auto allowed = pages.begin();
  for (const Pages &run : pagesOf(state.lists->traps)) {
    while (allowed != pages.end() && allowed->end <= run.span.begin) ++allowed;
    if (run.steps && *run.steps > mostSteps) continue;
    for (auto next = allowed; next != pages.end() && next->begin < run.span.end; ++next)
      state.lists->pages.push_back({intersection(*next, run.span), run.protection, run.steps});
  }
  for (const Pages &run : state.lists->pages) protect(run.span, run.protection);
}

bool isProtectedForTraps(Address address) { return state.lists && holding(state.lists->pages, address); }

[[gnu::flatten]] void clearTraps() {
  if (!state.lists) return;
  for (const Pages &run : state.lists->pages) protect(run.span, PROT_READ | PROT_WRITE);
  state.lists->pages.clear();
  state.openedCount = 0;
}

} // namespace f90cuda::runtime
