// The calls that the host Fortran makes around MPI's.
#include "entry/host_spans.h"
#include "entry/runtime.h"
#include "f90cuda/abi/notices.h"
#include "libraries/buffers.h"
#include "libraries/requests.h"
#include "support/lock.h"
#include "support/this_process.h"

namespace f90cuda::runtime {
namespace {

using mpi::Handle;

/// A call that has requests, between f90cuda2_requests and f90cuda2_requests_done.
struct OpenCall {
  RequestAction action;
  const Handle *handles;
  std::vector<Handle> before;
  std::vector<Loan> buffers;
};

// A function among a call's arguments, or a callback, may make calls of its own.
thread_local std::vector<OpenCall> openCalls;
thread_local std::vector<Loan> nextBuffers;

Requests &requests() {
  static auto *const all = new Requests(loans());
  return *all;
}

void bringBack(const std::vector<Loan> &buffers) {
  Runtime *runtime = Runtime::ifStarted();
  if (!runtime || !runtime->tracker() || runtime->tracker()->empty()) return;
  const Because cause(Need::Message);
  // Not Overwrite: a message may be shorter than its buffer, or have gaps.
  for (const Loan &buffer : buffers)
    runtime->tracker()->hostAccess(buffer.bytes.spans(), buffer.changes ? HostUse::Write : HostUse::Read);
  runtime->publish();
}

/// Does what has to precede the use of requests that exist already.
void prepareFor(const OpenCall &call) {
  const bool starts = call.action == RequestAction::Start;
  bool unknown = call.handles == nullptr;
  for (const Handle handle : starts &&unknown ? requests().persistent() : call.before)
    if (!requests().knows(handle))
      unknown |= !requests().isNull(handle);
    else if (starts)
      bringBack(requests().start(handle));
  if (unknown) f90cuda2_write_all();
}

bool makesRequest(RequestAction action) {
  return action == RequestAction::Post || action == RequestAction::Prepare;
}

void complete(OpenCall &call) {
  if (!makesRequest(call.action)) {
    for (std::size_t i = 0; i < call.before.size(); ++i)
      requests().finish(call.action, call.before[i], call.handles[i]);
  } else if (!call.handles) {
    for (Loan &buffer : call.buffers) {
      buffer.changes = true;
      loans().lendForGood(hullOf(buffer.bytes.spans()));
    }
    bringBack(call.buffers);
  } else if (call.action == RequestAction::Post) {
    requests().post(*call.handles, std::move(call.buffers));
  } else {
    requests().prepare(*call.handles, std::move(call.buffers));
  }
}

} // namespace
} // namespace f90cuda::runtime

using namespace f90cuda;
using namespace f90cuda::runtime;

void f90cuda2_message(const Message *message) {
  std::vector<Loan> buffers;
  // A request may still be open when a device is first used.
  const bool mayMove = anyResident() || ((message->flags & Message::Outlasts) && f90cuda2_tracking != 0);
  addBuffers(*message, mayMove && onControllingThread(), buffers);
  locked([&] {
    if (message->flags & Message::Outlasts)
      nextBuffers.insert(nextBuffers.end(), buffers.begin(), buffers.end());
    else
      bringBack(buffers);
  });
}

void f90cuda2_requests(std::int64_t action, std::int64_t address, std::int64_t count) {
  locked([&] {
    const auto *handles = static_cast<const Handle *>(pointerTo(static_cast<Address>(address)));
    OpenCall &call = openCalls.emplace_back(
        OpenCall{static_cast<RequestAction>(action), handles, {}, std::exchange(nextBuffers, {})});
    if (call.action == RequestAction::Post) bringBack(call.buffers);
    if (makesRequest(call.action)) return;
    if (handles && count > 0) call.before.assign(handles, handles + count);
    prepareFor(call);
  });
}

void f90cuda2_requests_done() {
  locked([] {
    complete(openCalls.back());
    openCalls.pop_back();
  });
}

void f90cuda2_lend_unknown_memory() {
  locked([] {
    f90cuda2_write_all();
    loans().lendUnknownMemory();
  });
}

void f90cuda2_lend_all() {
  locked([] {
    f90cuda2_write_all();
    loans().lendAll();
  });
}
