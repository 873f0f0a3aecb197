// The calls that the host Fortran makes about its data.
#include "f90cuda/abi/notices.h"

#include "entry/host_calls.h"
#include "entry/host_spans.h"
#include "entry/runtime.h"
#include "f90cuda/abi/libraries.h"
#include "memory/heap_blocks.h"
#include "memory/loans.h"
#include "support/addresses.h"
#include "support/lock.h"
#include "support/process.h"

namespace f90cuda::runtime {
namespace {

/// Spans in which this thread's notices are known to need nothing done, so that most take no lock.
class QuietSpans {
public:
  bool cover(Span span) const {
    if (epoch_ != Tracker::epoch()) return false;
    for (const Span quiet : spans_)
      if (quiet.begin <= span.begin && span.end <= quiet.end) return true;
    return false;
  }
  void add(Span span) {
    if (epoch_ != Tracker::epoch()) *this = QuietSpans();
    epoch_ = Tracker::epoch();
    spans_[next_++ % std::size(spans_)] = span;
  }

private:
  std::uint64_t epoch_ = 0;
  std::size_t next_ = 0;
  Span spans_[8];
};

constinit thread_local QuietSpans quietForReads;
constinit thread_local QuietSpans quietForWrites;
// These hold whole objects, so that what lies inside one reaches no further.
// The second of each pair is for open-ended dummies, which reach further.
constinit thread_local QuietSpans quietAroundReads[2];
constinit thread_local QuietSpans quietAroundWrites[2];

/// Static variables that were declared lately. They never die, so they need no second look.
constinit Span declaredStatics[61];

[[gnu::noinline]] void noticeUnderLock(Span span, Access access, QuietSpans &quiet) {
  Runtime *runtime = Runtime::ifStarted();
  if (!runtime || span.empty()) return;
  locked([&] {
    Tracker *tracker = runtime->tracker();
    if (!tracker) return;
    // An array may end before its object does, and what follows it is not overwritten.
    if (span.end == Span::unbounded && access == Access::Overwrite) access = Access::Write;
    span = knownObjects().bounded(span);
    tracker->hostAccessAhead(span, access);
    if (!tracker->watcher) quiet.add(tracker->quietAround(span, access));
    runtime->publish();
  });
}

void notice(Span span, Access access, QuietSpans &quiet) {
  if (!quiet.cover(span)) noticeUnderLock(span, access, quiet);
  // Last, as it may bring everything back, and the store that an overwrite announces may be made already.
  countHostCall();
}

void noticeAround(Span declared, Access access, QuietSpans (&pair)[2]) {
  const bool isOpen = declared.end == Span::unbounded;
  QuietSpans &quiet = pair[isOpen ? 1 : 0];
  countHostCall();
  if (declared.empty() || quiet.cover(isOpen ? Span{declared.begin, declared.begin + 1} : declared)) return;
  const Span reach = locked([&] { return knownObjects().reachOf(declared); });
  notice(reach, access, access == Access::Read ? quietForReads : quietForWrites);
  if (!HeapBlocks::wantOwnPages) quiet.add(reach);
}

void declare(Span variable, bool onlyIfStatic) {
  if (variable.empty() || variable.end == Span::unbounded) return;
  countHostCall();
  const bool isInitial = onInitialThread();
  Span &recent = declaredStatics[variable.begin / 32 % std::size(declaredStatics)];
  if (isInitial ? contains(recent, variable) : !onlyIfStatic) return;
  locked([&] {
    const bool lasting = !isOnStack(variable) && isStatic(variable);
    // If the tracking has just stopped, nothing will report the end of its scope.
    if (lasting || (!onlyIfStatic && f90cuda2_tracking != 0)) knownObjects().declare(variable, lasting);
    if (lasting && isInitial) recent = variable;
  });
}

} // namespace
} // namespace f90cuda::runtime

using f90cuda::Span;
using namespace f90cuda::runtime;

std::int64_t f90cuda2_address(const void *object) { return static_cast<std::int64_t>(addressOf(object)); }

std::int32_t f90cuda2_is_readable(std::int64_t address) { return isReadable(address); }

void f90cuda2_read(std::int64_t begin, std::int64_t end) {
  notice(toSpan(begin, end), Access::Read, quietForReads);
}

void f90cuda2_write(std::int64_t begin, std::int64_t end) {
  notice(toSpan(begin, end), Access::Write, quietForWrites);
}

void f90cuda2_overwrite(std::int64_t begin, std::int64_t end) {
  notice(toSpan(begin, end), Access::Overwrite, quietForWrites);
}

void f90cuda2_read_around(std::int64_t begin, std::int64_t end) {
  noticeAround(toSpan(begin, end), Access::Read, quietAroundReads);
}

void f90cuda2_write_around(std::int64_t begin, std::int64_t end) {
  noticeAround(toSpan(begin, end), Access::Write, quietAroundWrites);
}

void f90cuda2_write_all() {
  if (anyResident()) locked([] { Runtime::instance().bringAllBack(); });
}

void f90cuda2_wait() {
  if (anyResident()) locked([] { Runtime::instance().wait(); });
}

void f90cuda2_declare(std::int64_t begin, std::int64_t end) { declare(toSpan(begin, end), false); }

void f90cuda2_declare_static(std::int64_t begin, std::int64_t end, std::int32_t *done) {
  declare(toSpan(begin, end), true);
  std::atomic_ref(*done).store(1, std::memory_order_relaxed);
}

void f90cuda2_scope_end(std::int64_t begin, std::int64_t end) {
  const Span variable = toSpan(begin, end);
  if (variable.empty() || !isOnStack(variable)) return;
  countHostCall(2 * lockingCall); // for its declaration too
  locked([&] {
    if (Runtime *runtime = Runtime::ifStarted()) runtime->hostAccess(variable, Access::Overwrite);
    knownObjects().remove(variable);
    loans().storageDies(variable);
  });
}

void f90cuda2_lend(std::int64_t begin, std::int64_t end) {
  locked([&] {
    const Span span = knownObjects().bounded(toSpan(begin, end));
    if (span.empty()) return;
    if (Runtime *runtime = Runtime::ifStarted()) runtime->hostAccess(span, Access::Write);
    loans().lendForGood(span);
  });
}

void f90cuda2_compare(const std::int64_t *words) {
  locked([&] {
    Runtime &runtime = Runtime::instance();
    runtime.verifier()->compare(words, runtime.tracker());
    runtime.publish();
  });
}

void f90cuda2_start() { HeapBlocks::wantOwnPages = Runtime::instance().verifier() != nullptr; }
