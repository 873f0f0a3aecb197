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
#include "support/this_process.h"

namespace f90cuda::runtime {
namespace {

/// Spans in which this thread's notices are known to need nothing done, so that most take no lock.
class NoticeCache {
public:
  bool cover(Span span) const {
    if (epoch_ != Tracker::epoch()) return false;
    for (const Span known : spans_)
      if (known.begin <= span.begin && span.end <= known.end) return true;
    return false;
  }
  void add(Span span) {
    if (epoch_ != Tracker::epoch()) *this = NoticeCache();
    epoch_ = Tracker::epoch();
    spans_[next_++ % std::size(spans_)] = span;
  }

private:
  std::uint64_t epoch_ = 0;
  std::size_t next_ = 0;
  Span spans_[8];
};

constinit thread_local NoticeCache readCache;
constinit thread_local NoticeCache writeCache;
// These hold whole objects, so that what lies inside one reaches no further.
// The second of each pair is for open-ended dummies, which reach further.
constinit thread_local NoticeCache readAroundCache[2];
constinit thread_local NoticeCache writeAroundCache[2];

/// Static variables that were declared lately. They never die, so they need no second look.
constinit Span declaredStatics[61];

[[gnu::noinline]] void noticeUnderLock(Span span, HostUse access, NoticeCache &cache) {
  Runtime *runtime = Runtime::ifStarted();
  if (!runtime || span.empty()) return;
  locked([&] {
    Tracker *tracker = runtime->tracker();
    if (!tracker) return;
    // An array may end before its object does, and what follows it is not overwritten.
    if (span.end == Span::unbounded && access == HostUse::Overwrite) access = HostUse::Write;
    span = knownObjects().bounded(span);
    const Because cause(access == HostUse::Read ? Need::Read : Need::Change);
    tracker->hostAccessAhead(span, access);
    if (!tracker->watcher) cache.add(tracker->noOpSpanAround(span, access));
    runtime->publish();
  });
}

void notice(Span span, HostUse access, NoticeCache &cache) {
  if (!anyResident()) return;
  if (!cache.cover(span)) noticeUnderLock(span, access, cache);
  // Last, as it may bring everything back, and the store that an overwrite announces may be made already.
  countHostCall();
}

void noticeAround(Span declared, HostUse access, NoticeCache (&pair)[2]) {
  const bool isOpen = declared.end == Span::unbounded;
  NoticeCache &cache = pair[isOpen ? 1 : 0];
  countHostCall();
  if (declared.empty() || cache.cover(isOpen ? Span{declared.begin, declared.begin + 1} : declared)) return;
  const Span reach = locked([&] { return knownObjects().reachOf(declared); });
  notice(reach, access, access == HostUse::Read ? readCache : writeCache);
  if (!HeapBlocks::wantOwnPages) cache.add(reach);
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
  notice(toSpan(begin, end), HostUse::Read, readCache);
}

void f90cuda2_write(std::int64_t begin, std::int64_t end) {
  notice(toSpan(begin, end), HostUse::Write, writeCache);
}

void f90cuda2_overwrite(std::int64_t begin, std::int64_t end) {
  notice(toSpan(begin, end), HostUse::Overwrite, writeCache);
}

void f90cuda2_read_around(std::int64_t begin, std::int64_t end) {
  noticeAround(toSpan(begin, end), HostUse::Read, readAroundCache);
}

void f90cuda2_write_around(std::int64_t begin, std::int64_t end) {
  noticeAround(toSpan(begin, end), HostUse::Write, writeAroundCache);
}

void f90cuda2_write_all() {
  const Because cause(Need::Anything);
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
    if (Runtime *runtime = Runtime::ifStarted()) runtime->hostAccess(variable, HostUse::Overwrite);
    knownObjects().remove(variable);
    loans().storageDies(variable);
  });
}

void f90cuda2_lend(std::int64_t begin, std::int64_t end) {
  locked([&] {
    const Span span = knownObjects().bounded(toSpan(begin, end));
    if (span.empty()) return;
    if (Runtime *runtime = Runtime::ifStarted()) runtime->hostAccess(span, HostUse::Write);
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

void f90cuda2_original_is_threaded() { originalIsThreaded = true; }

void f90cuda2_asynchronous_data() { Snapshots::hasAsynchronousData = true; }

void f90cuda2_start() { HeapBlocks::wantOwnPages = Runtime::instance().verifier() != nullptr; }
