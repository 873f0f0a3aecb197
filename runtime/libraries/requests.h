// The MPI requests that the program's aware code has made, and the loans of their buffers.
#pragma once

#include "f90cuda/abi/libraries.h"
#include "libraries/mpi.h"
#include "memory/loans.h"

namespace f90cuda::runtime {

class Requests {
public:
  using Handle = mpi::Handle;

  explicit Requests(Loans &loans) : loans_(loans) {}

  /// Each returns the buffers that are lent from now on.
  const std::vector<Loan> &post(Handle handle, std::vector<Loan> buffers);
  const std::vector<Loan> &start(Handle known);
  void prepare(Handle handle, std::vector<Loan> buffers);
  /// Says what a Wait, Test or Free has made of a handle.
  void finish(RequestAction action, Handle before, Handle after);

  /// Whether it is one of these requests. If not, it is null or foreign code made it, with any buffers.
  bool knows(Handle handle) const { return byHandle_.contains(handle); }
  bool isNull(Handle handle) const { return handle == null_; }
  std::vector<Handle> persistent() const;

private:
  struct Request {
    std::vector<Loan> buffers;
    bool persistent = false;
    int holders = 0; ///< Operations that complete at once may share one handle.
  };

  Loans &loans_;
  std::map<Handle, Request> byHandle_;
  std::optional<Handle> null_; ///< MPI_REQUEST_NULL, once a request has been seen to become it.
};

} // namespace f90cuda::runtime
