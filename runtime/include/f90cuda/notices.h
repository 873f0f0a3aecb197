// What the host Fortran calls and tests. docs/residency.md says when. The names carry the interface's
// version.
#pragma once

#include "f90cuda/base.h"

namespace f90cuda {

/// Values of f90cuda1_caller: what kind of statement began the latest call.
/// A Library routine uses only its arguments, but may call the program's procedures.
enum class Caller : std::uint8_t { Aware = 0, Foreign = 1, WithTemporaries = 2, Library = 3 };

/// The byte at the marker symbol `f90cuda1_marker_SYMBOL` of a procedure. Foreign code has no marker.
/// ReadsLeadingElements is Aware, but its declarations read the first elements of integer arguments.
enum class Marker : std::uint8_t { Aware = 1, Sealed = 2, ReadsLeadingElements = 3 };

} // namespace f90cuda

extern "C" {

/// Non-zero while any of the program's data is current on a device, or a device is busy. Guards notices.
extern std::int32_t f90cuda1_resident;
/// Non-zero once small objects are worth declaring: a device is forced or has been started. Never reset.
extern std::int32_t f90cuda1_tracking;
/// A Caller. Foreign at the start, and Foreign implies that nothing is resident.
extern std::int32_t f90cuda1_caller;
/// The least estimate of work for which a launcher is called. INT64_MIN while data is resident or a target is
/// forced.
extern std::int64_t f90cuda1_least_work;

/// The address as an integer, for PURE procedures, where LOC is not allowed.
std::int64_t f90cuda1_address(const void *object);

// The host is about to use the bytes from `begin` up to `end`. An `end` of -1 means as far as the object that
// holds `begin` goes. Ranges may be empty, too large or wild: only the bytes that are resident matter.
void f90cuda1_read(std::int64_t begin, std::int64_t end);
void f90cuda1_write(std::int64_t begin, std::int64_t end);     ///< It may read them too, or write only some.
void f90cuda1_overwrite(std::int64_t begin, std::int64_t end); ///< It stores them all, and reads none.
/// The host may use anything.
void f90cuda1_write_all();
/// Waits for the device and moves nothing, before a timer is read.
void f90cuda1_wait();

/// The bytes are one whole variable. Declaring it again is cheap and changes nothing.
void f90cuda1_declare(std::int64_t begin, std::int64_t end);
/// A local variable's scope ends. If it is on the stack it is forgotten; static storage stays as it is.
void f90cuda1_scope_end(std::int64_t begin, std::int64_t end);

/// Sets f90cuda1_caller before a statement with calls; for Foreign, brings everything back first.
void f90cuda1_calling(std::int32_t caller);
/// On entry to a procedure that may offload, when f90cuda1_caller is not Aware: stores a non-zero token.
void f90cuda1_enter(std::int64_t *token);
/// On the way out with that token: brings back what the caller cannot look after, and restores
/// f90cuda1_caller.
void f90cuda1_leave(std::int64_t token);
/// After the original code of a region whose launcher asked for it to be compared. `words` has the addresses
/// of the arrays that may have been reallocated.
void f90cuda1_compare(const std::int64_t *words);
/// First in a main program, so that the profile is written and a bad variable is reported even if no region
/// runs.
void f90cuda1_start();
}
