// The calls that the host Fortran makes.
#include "f90cuda/notices.h"

#include "f90cuda/libraries.h"
#include "memory/loans.h"
#include "runtime.h"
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

/// Static variables that were declared lately. They never die, so they need no second look.
constinit Span declaredStatics[61];

/// The value of the object table's next serial when the latest statement with temporaries began.
constinit std::uint64_t statementSerial = 0;

constinit std::atomic<bool> hasForeignCallback = false;

/// A token holds the Caller in its low bits and the statement's serial above them.
constexpr int callerBits = 3;
constexpr std::int64_t callerMask = (1 << callerBits) - 1;
constexpr std::int64_t idleToken = callerMask; ///< No Caller has this value.

Span toSpan(std::int64_t begin, std::int64_t end) {
  return {static_cast<Address>(std::max<std::int64_t>(begin, 0)),
          end == -1 ? Span::unbounded : static_cast<Address>(std::max<std::int64_t>(end, 0))};
}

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
    quiet.add(tracker->quietAround(span, access));
    runtime->publish();
  });
}

void notice(Span span, Access access, QuietSpans &quiet) {
  if (!quiet.cover(span)) noticeUnderLock(span, access, quiet);
}

bool anyResident() { return std::atomic_ref(f90cuda1_resident).load(std::memory_order_relaxed) != 0; }

} // namespace
} // namespace f90cuda::runtime

using f90cuda::Caller;
using f90cuda::Span;
using namespace f90cuda::runtime;

std::int64_t f90cuda1_address(const void *object) { return static_cast<std::int64_t>(addressOf(object)); }

void f90cuda1_read(std::int64_t begin, std::int64_t end) {
  notice(toSpan(begin, end), Access::Read, quietForReads);
}

void f90cuda1_write(std::int64_t begin, std::int64_t end) {
  notice(toSpan(begin, end), Access::Write, quietForWrites);
}

void f90cuda1_overwrite(std::int64_t begin, std::int64_t end) {
  notice(toSpan(begin, end), Access::Overwrite, quietForWrites);
}

void f90cuda1_write_all() {
  if (anyResident()) locked([] { Runtime::instance().bringAllBack(); });
}

void f90cuda1_wait() {
  if (anyResident()) locked([] { Runtime::instance().wait(); });
}

void f90cuda1_declare(std::int64_t begin, std::int64_t end) {
  const Span variable = toSpan(begin, end);
  if (variable.empty() || variable.end == Span::unbounded || !onInitialThread()) return;
  Span &recent = declaredStatics[variable.begin / 32 % std::size(declaredStatics)];
  if (contains(recent, variable)) return;
  locked([&] {
    const bool lasting = isStatic(variable);
    // Before tracking begins, nothing would report the end of a small heap block.
    if (!lasting && !f90cuda1_tracking && !isOnStack(variable)) return;
    knownObjects().declare(variable, lasting);
    if (lasting) recent = variable;
  });
}

void f90cuda1_scope_end(std::int64_t begin, std::int64_t end) {
  const Span variable = toSpan(begin, end);
  if (variable.empty() || !isOnStack(variable)) return;
  locked([&] {
    if (Runtime *runtime = Runtime::ifStarted()) runtime->hostAccess(variable, Access::Overwrite);
    knownObjects().remove(variable);
    loans().storageDies(variable);
  });
}

void f90cuda1_calling(std::int32_t caller) {
  auto kind = static_cast<Caller>(caller);
  if (kind == Caller::Library && hasForeignCallback) kind = Caller::Foreign;
  if (kind == Caller::Foreign) f90cuda1_write_all();
  if (!onControllingThread()) return;
  if (kind == Caller::WithTemporaries) statementSerial = locked([] { return knownObjects().nextSerial(); });
  f90cuda1_caller = static_cast<std::int32_t>(kind);
}

void f90cuda1_enter(std::int64_t *token) {
  *token = idleToken;
  if (!onControllingThread() || static_cast<Caller>(f90cuda1_caller) == Caller::Aware) return;
  *token = static_cast<std::int64_t>(statementSerial << callerBits) | f90cuda1_caller;
  f90cuda1_caller = static_cast<std::int32_t>(Caller::Aware);
}

void f90cuda1_leave(std::int64_t token) {
  if (token == 0 || token == idleToken) return;
  statementSerial = static_cast<std::uint64_t>(token) >> callerBits;
  f90cuda1_caller = static_cast<std::int32_t>(token & callerMask);
  if (static_cast<Caller>(f90cuda1_caller) != Caller::WithTemporaries) f90cuda1_write_all();
  if (!anyResident()) return;
  locked([] {
    Runtime &runtime = Runtime::instance();
    runtime.tracker()->bringTemporariesBack(statementSerial);
    runtime.publish();
  });
}

void f90cuda1_lend(std::int64_t begin, std::int64_t end) {
  locked([&] {
    const Span span = knownObjects().bounded(toSpan(begin, end));
    if (span.empty()) return;
    if (Runtime *runtime = Runtime::ifStarted()) runtime->hostAccess(span, Access::Write);
    loans().lendForGood(span);
  });
}

void f90cuda1_foreign_callback() { hasForeignCallback = true; }

void f90cuda1_compare(const std::int64_t *words) {
  locked([&] { Runtime::instance().verifier()->compare(words); });
}

void f90cuda1_start() { Runtime::instance(); }
