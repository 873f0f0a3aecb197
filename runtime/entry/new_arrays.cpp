// The calls that the host Fortran makes for arrays that it has just allocated.
#include "entry/host_calls.h"
#include "entry/host_spans.h"
#include "entry/runtime.h"
#include "memory/loans.h"
#include "support/lock.h"
#include "support/this_process.h"

#include <cstring>

namespace f90cuda::runtime {
namespace {

/// A smaller array costs no more to upload than to clear.
constexpr std::size_t leastUndefinedBytes = 4 * kibibyte;

/// Null if the data has to stay on the host. Verification compares whole arrays with the host's.
Tracker *usableTracker() {
  Runtime *runtime = Runtime::ifStarted();
  return runtime && !runtime->finished() && !runtime->verifier() ? runtime->tracker() : nullptr;
}

bool isLent(Span span) {
  IntervalSet lent;
  loans().collect(span, true, lent);
  return !lent.empty();
}

/// The runtime has to hear of the storage's end.
bool isFollowed(Span span) {
  const KnownObject *object = knownObjects().holding(span.begin);
  return isOnStack(span) || (object && object->isHeap && contains(object->span, span));
}

bool copyOnDevice(Span from, Span to) {
  Tracker *tracker = usableTracker();
  if (!tracker || !tracker->favoursDevice(from) || !isFollowed(to)) return false;
  Runtime &runtime = Runtime::instance();
  Footprint source{.reads = from, .certain = from};
  Footprint target{.writes = to, .certain = to, .overwritten = true};
  Footprint *const footprints[] = {&source, &target};
  Transaction &transaction = runtime.borrowTransaction();
  transaction.describe(footprints);
  transaction.placeOnDevice(*runtime.device(), *tracker);
  const bool hasRoom = transaction.prepare(false);
  if (hasRoom) {
    static Traffic hostFetches;
    transaction.target().copy(pointerTo(to.begin + target.shift), pointerTo(from.begin + source.shift),
                              sizeOf(from));
    transaction.commit(hostFetches);
  }
  transaction.end();
  runtime.giveBack(transaction);
  runtime.publish();
  return hasRoom;
}

} // namespace
} // namespace f90cuda::runtime

using f90cuda::Span;
using namespace f90cuda::runtime;

void f90cuda2_undefined(std::int64_t begin, std::int64_t end) {
  const Span array = toSpan(begin, end);
  if (sizeOf(array) < leastUndefinedBytes || !onControllingThread()) return;
  countHostCall(lockingCall);
  locked([&] {
    Tracker *tracker = usableTracker();
    if (!tracker || !isFollowed(array) || isLent(array)) return;
    tracker->leaveUndefined(array);
    Runtime::instance().publish();
  });
}

void f90cuda2_copy(std::int64_t begin, std::int64_t end, std::int64_t to) {
  const Span source = toSpan(begin, end);
  if (source.empty()) return;
  const Span target = spanAt(pointerTo(to), sizeOf(source));
  countHostCall(lockingCall);
  if (onControllingThread() && locked([&] { return copyOnDevice(source, target); })) return;
  f90cuda2_read(begin, end);
  f90cuda2_overwrite(to, to + (end - begin));
  std::memcpy(pointerTo(target.begin), pointerTo(source.begin), sizeOf(source));
}
