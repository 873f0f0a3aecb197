// The calls that the host Fortran makes around a statement with calls, and on the way into and out of a
// procedure that may offload.
#include "entry/host_calls.h"
#include "entry/host_spans.h"
#include "entry/runtime.h"
#include "f90cuda/abi/libraries.h"
#include "memory/heap_blocks.h"
#include "support/addresses.h"
#include "support/lock.h"
#include "support/this_process.h"

#include <cstring>
#include <utility>

alignas(64) std::int64_t f90cuda2_token = 0;

namespace f90cuda::runtime {
namespace {

/// The value of the object table's next serial when the latest statement with temporaries began.
constinit std::uint64_t statementSerial = 0;

constinit std::atomic<bool> hasForeignCallback = false;

struct HeldNotice {
  std::int64_t begin;
  std::int64_t end;
  std::int64_t how;
};

// The held notices of all the statements in progress. Those of the innermost begin at `firstHeld`.
constexpr int heldBits = 12;
constexpr std::uint64_t mostHeld = (1 << heldBits) - 1;
constinit HeldNotice held[mostHeld] = {};
constinit std::uint64_t firstHeld = 0;
constinit std::uint64_t endHeld = 0;

/// From its low bits up, a token has the Caller, and its statement's `firstHeld` and serial.
constexpr int callerBits = 3;

Caller callerOf(std::int64_t token) { return static_cast<Caller>(token & ((1 << callerBits) - 1)); }

bool passesOn(Caller caller) { return caller == Caller::PassingOn || caller == Caller::PassingOnStructures; }

bool hasTemporaries(Caller caller) { return caller == Caller::WithTemporaries || passesOn(caller); }

/// Only of a heap block will the runtime see the end.
void returnArray(std::int64_t begin, std::int64_t end, bool mayStay) {
  const auto isOnHeap = [&] {
    const KnownObject *object = knownObjects().holding(static_cast<Address>(begin));
    return object && object->isHeap;
  };
  const Because cause(Need::Result);
  if (!mayStay || !locked(isOnHeap)) f90cuda2_write(begin, end);
}

void giveAgain(const HeldNotice &notice) {
  const bool writes = (notice.how & NoticeWrites) != 0;
  if (notice.how & NoticeAround)
    (writes ? f90cuda2_write_around : f90cuda2_read_around)(notice.begin, notice.end);
  else
    (writes ? f90cuda2_write : f90cuda2_read)(notice.begin, notice.end);
}

/// Tracking may end in the middle of a statement's calls. No later statement would then say what it is.
void setCaller(Caller caller) {
  f90cuda2_caller = static_cast<std::int32_t>(f90cuda2_tracking != 0 ? caller : Caller::Foreign);
}

void yieldToForeignCode(Need need) {
  const Because cause(need);
  f90cuda2_write_all();
  if (!HeapBlocks::seesAllFrees) locked([] { knownObjects().forgetHeap(); });
}

} // namespace
} // namespace f90cuda::runtime

using namespace f90cuda;
using namespace f90cuda::runtime;

void f90cuda2_calling(std::int32_t caller) {
  countHostCall();
  auto kind = static_cast<Caller>(caller);
  if (kind == Caller::Library && hasForeignCallback) kind = Caller::Foreign;
  if (kind == Caller::Foreign) yieldToForeignCode(Need::ForeignCall);
  if (!onControllingThread()) return;
  Runtime::callerIsUnknown = false;
  if (hasTemporaries(kind)) statementSerial = knownObjects().nextSerial();
  endHeld = firstHeld;
  setCaller(kind);
}

void f90cuda2_calling_when(std::int32_t aware, std::int32_t caller) {
  if (std::atomic_ref(f90cuda2_tracking).load(std::memory_order_relaxed) == 0) return;
  if (aware == 0) caller = static_cast<std::int32_t>(Caller::Foreign);
  if (caller != f90cuda2_caller || hasTemporaries(static_cast<Caller>(caller))) f90cuda2_calling(caller);
  if (anyResident()) f90cuda2_read_bounds();
}

void f90cuda2_hold(std::int64_t begin, std::int64_t end, std::int64_t how) {
  countHostCall();
  const auto caller = static_cast<Caller>(f90cuda2_caller);
  if (caller == Caller::Foreign || caller == Caller::Library || !onControllingThread()) return;
  if (endHeld == mostHeld) return f90cuda2_calling(static_cast<std::int32_t>(Caller::Foreign));
  held[endHeld++] = {begin, end, how};
  if (caller == Caller::Aware) setCaller(Caller::Holding);
}

void f90cuda2_may_store(std::int64_t begin, std::int64_t end) {
  if (Runtime *runtime = Runtime::ifStarted(); !runtime || !runtime->verifier()) return;
  f90cuda2_write(begin, end);
  f90cuda2_hold(begin, end, NoticeWrites);
}

void f90cuda2_may_be_handle(std::int64_t begin, std::int64_t end) {
  countHostCall(lockingCall);
  Address value = 0;
  std::memcpy(&value, pointerTo(begin), std::min<std::size_t>(end - begin, sizeof value));
  if (isReadable(value)) f90cuda2_calling(static_cast<std::int32_t>(Caller::Foreign));
}

void f90cuda2_enter() {
  countHostCall(2); // for the way out too
  if (!onControllingThread()) return;
  f90cuda2_token =
      static_cast<std::int64_t>((statementSerial << heldBits | firstHeld) << callerBits) | f90cuda2_caller;
  firstHeld = endHeld;
  setCaller(Caller::Aware);
}

void f90cuda2_result(std::int64_t begin, std::int64_t end, std::int64_t token) {
  returnArray(begin, end, callerOf(token) == Caller::PassingOn);
}

void f90cuda2_result_part(std::int64_t begin, std::int64_t end, std::int64_t token) {
  returnArray(begin, end, passesOn(callerOf(token)));
}

void f90cuda2_leave(std::int64_t token) {
  if (token == 0 || !onControllingThread()) return;
  const bool isUnknown = std::exchange(Runtime::callerIsUnknown, false) || token == untrackedToken;
  if (token == untrackedToken) token = static_cast<std::int64_t>(Caller::Foreign);
  const Caller caller = callerOf(token);
  endHeld = firstHeld;
  firstHeld = std::min(static_cast<std::uint64_t>(token) >> callerBits & mostHeld, endHeld);
  statementSerial = static_cast<std::uint64_t>(token) >> (callerBits + heldBits);
  setCaller(caller);
  if (caller == Caller::Foreign)
    return yieldToForeignCode(isUnknown ? Need::UnknownCaller : Need::ForeignCaller);
  if (caller == Caller::Library) return f90cuda2_write_all();
  if (!anyResident()) return;
  std::for_each(held + firstHeld, held + endHeld, giveAgain);
  if (!hasTemporaries(caller)) return;
  locked([&] {
    const Because cause(Need::Temporary);
    Runtime &runtime = Runtime::instance();
    runtime.tracker()->bringTemporariesBack(statementSerial, passesOn(caller));
    runtime.publish();
  });
}

void f90cuda2_progress(std::int64_t count, const LoopLimit *limits) {
  if (!onControllingThread()) return;
  const Address loop = addressOf(__builtin_return_address(0));
  locked([&] { Runtime::instance().foresee(loop, {limits, static_cast<std::size_t>(count)}); });
}

void f90cuda2_foreign_callback() { hasForeignCallback = true; }
