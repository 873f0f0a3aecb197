// A launcher's own memory and copies, at the place of its execution.
#include "entry/execution_state.h"
#include "entry/host_spans.h"
#include "support/lock.h"

namespace f90cuda::inline v2 {

using namespace runtime;

namespace {

void countOwnCopy(Runtime &runtime, Direction direction, std::size_t bytes) {
  Tracker &tracker = *runtime.tracker();
  (direction == Direction::ToHost ? tracker.toHost : tracker.toDevice).addCopy(bytes);
  if (TransferLog *log = runtime.transferLog()) log->add("(temporaries)", direction, bytes);
}

} // namespace

void Execution::fetch(const void *address, std::size_t bytes) {
  if (anyResident()) locked([&] { state().runtime.hostAccess(spanAt(address, bytes), HostUse::Read); });
}

void *Execution::scratch(std::size_t bytes) {
  return locked([&] { return state().settingUp([&] { return state().transaction->scratch(bytes); }); });
}

void Execution::read(void *to, const void *from, std::size_t bytes) {
  if (bytes == 0) return;
  locked([&] {
    state().transaction->target().download(to, from, bytes);
    if (onDevice()) countOwnCopy(state().runtime, Direction::ToHost, bytes);
  });
}

void Execution::write(void *to, const void *from, std::size_t bytes) {
  if (bytes == 0) return;
  locked([&] {
    state().transaction->target().upload(to, from, bytes);
    if (onDevice()) countOwnCopy(state().runtime, Direction::ToDevice, bytes);
  });
}

void Execution::copy(void *to, const void *from, std::size_t bytes) {
  if (bytes != 0) locked([&] { state().transaction->target().copy(to, from, bytes); });
}

void Execution::zero(void *to, std::size_t bytes) {
  if (bytes != 0) locked([&] { state().transaction->target().zero(to, bytes); });
}

void *Execution::replacePersistent(void *old, std::size_t oldBytes, std::size_t bytes) {
  return locked([&] {
    Target &device = *state().runtime.device();
    if (old) device.release(old, oldBytes);
    return bytes == 0 ? nullptr : device.allocate(bytes);
  });
}

bool Execution::adopt(Span span, const void *scratch) {
  return locked([&] { return state().transaction->adopt(span, scratch); });
}

std::uint64_t Execution::version(const Footprint &footprint) {
  return onDevice() ? locked([&] { return state().runtime.tracker()->version(footprint.reads); }) : 0;
}

} // namespace f90cuda::inline v2
