#include "libraries/requests.h"

namespace f90cuda::runtime {

// MPI gives a handle out again only when its last operation is over, so the old loans can go.
const std::vector<Loan> &Requests::post(Handle handle, std::vector<Loan> buffers) {
  Request &request = byHandle_[handle];
  request = {std::move(buffers), false, request.holders + 1};
  return start(handle);
}

void Requests::prepare(Handle handle, std::vector<Loan> buffers) {
  byHandle_[handle] = {std::move(buffers), true, 1};
  loans_.takeBack(handle);
}

const std::vector<Loan> &Requests::start(Handle known) {
  const std::vector<Loan> &buffers = byHandle_.at(known).buffers;
  loans_.lend(known, buffers);
  return buffers;
}

void Requests::finish(RequestAction action, Handle before, Handle after) {
  const bool released = before != after;
  if (released) null_ = after;
  const auto request = byHandle_.find(before);
  if (request == byHandle_.end()) return;
  // An operation goes on after its request is freed. After a test, a persistent one may or may not be over.
  if (action == RequestAction::Wait || (action == RequestAction::Test && released)) loans_.takeBack(before);
  if (released && --request->second.holders == 0) byHandle_.erase(request);
}

std::vector<Requests::Handle> Requests::persistent() const {
  std::vector<Handle> handles;
  for (const auto &[handle, request] : byHandle_)
    if (request.persistent) handles.push_back(handle);
  return handles;
}

} // namespace f90cuda::runtime
