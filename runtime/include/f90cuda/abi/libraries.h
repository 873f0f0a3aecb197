// What the host Fortran says around calls of the routines in the library table. See docs/libraries.md.
#pragma once

#include <cstdint>

namespace f90cuda {

/// One buffer of an MPI call. The host passes it as an array of INTEGER(8), in this order.
struct Message {
  enum Flag : std::uint8_t {
    Receives = 1,
    Outlasts = 2,     ///< The call makes a request, and f90cuda2_requests follows.
    Anywhere = 4,     ///< Nothing else is known, so it may be all of memory.
    PerRank = 8,      ///< `count` is for each rank of the communicator.
    OnlyAtRoot = 16,  ///< Other ranks ignore the buffer, and may pass any count and type.
    NotAtRoot = 32,   ///< The root ignores it.
    MayBeInPlace = 64 ///< If it is MPI_IN_PLACE, only `otherType` is sure to be a datatype.
  };

  std::int64_t flags = 0;
  std::int64_t address = 0;
  /// Of the array that holds `address`: openEnd if that is where its object ends, or 0 if there is no array.
  std::int64_t end = 0;
  std::int64_t count = 0; ///< Negative if it is not known.
  std::int64_t type = 0;
  std::int64_t communicator = 0;
  std::int64_t root = 0;
  std::int64_t otherType = 0;
  /// The addresses of INTEGER(4) arrays with an element for each rank, or 0. `counts` replaces `count`.
  std::int64_t counts = 0;
  std::int64_t displacements = 0;
};

/// What an MPI call does with the requests that it is given.
enum class RequestAction : std::uint8_t { Post, Prepare, Start, Wait, Test, Free };

} // namespace f90cuda

extern "C" {

/// Before the call, for each buffer.
void f90cuda2_message(const f90cuda::Message *message);
/// After those: a RequestAction on `count` INTEGER(4) handles. `address` is 0 if they cannot be named.
void f90cuda2_requests(std::int64_t action, std::int64_t address, std::int64_t count);
/// After a call for which f90cuda2_requests was called.
void f90cuda2_requests_done();

/// A library may use these bytes at any time, until their storage dies. `end` is as for a notice.
void f90cuda2_lend(std::int64_t begin, std::int64_t end);
/// Likewise all memory that the program did not allocate itself.
void f90cuda2_lend_unknown_memory();
/// Likewise all memory, for good.
void f90cuda2_lend_all();
/// A library has been given a foreign procedure, which any of its routines may now call.
void f90cuda2_foreign_callback();
}
