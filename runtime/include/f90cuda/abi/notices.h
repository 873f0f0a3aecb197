// What the host Fortran calls and tests. docs/internals/residency.md says when. The names carry the
// interface's version.
#pragma once

#include "f90cuda/abi/base.h"
#include "f90cuda/abi/units.h"

namespace f90cuda {

/// Values of f90cuda2_caller: what kind of statement began the latest call.
/// A Library routine uses only its arguments, but may call the program's procedures. Holding is Aware, after
/// f90cuda2_hold. PassingOn is WithTemporaries, but the statement itself reads no result and no temporary: it
/// only passes them to aware procedures, or takes over their allocations. PassingOnStructures says that only
/// of the results that are structures.
enum class Caller : std::uint8_t {
  Aware = 0,
  Foreign = 1,
  WithTemporaries = 2,
  Library = 3,
  Holding = 4,
  PassingOn = 5,
  PassingOnStructures = 6
};

/// The token of a procedure that was entered before f90cuda2_tracking was set, whose caller is not known.
constexpr std::int64_t untrackedToken = -1;

/// The end of a range that goes as far as the object that holds its beginning.
constexpr std::int64_t openEnd = -1;

/// The bits that say which notice f90cuda2_hold repeats. With neither, it is f90cuda2_read.
enum NoticeFlag : std::uint8_t { NoticeWrites = 1, NoticeAround = 2 };

/// A loop ends once `clock` reaches `end`. All are reals, so that Fortran can pass them as one array.
struct LoopLimit {
  double clock;
  double end;
  double isCount; ///< 1 if the clock is an integer, and else 0.
};

} // namespace f90cuda

extern "C" {

/// Non-zero while any of the program's data is current on a device, or a device is busy. Guards notices.
extern std::int32_t f90cuda2_resident;
/// 1 while a device is in use, or soon will be; else 0. Guards all that is said about calls and objects.
extern std::int32_t f90cuda2_tracking;
/// A Caller. Foreign at the start, and Foreign implies that nothing is resident.
extern std::int32_t f90cuda2_caller;
/// What f90cuda2_enter gives its procedure to keep.
extern std::int64_t f90cuda2_token;
/// The least estimate of work for which a launcher is called. INT64_MIN while data is resident or a target is
/// forced.
extern std::int64_t f90cuda2_least_work;

/// Non-zero if `auto` would like to know how much of a loop is left.
extern std::int32_t f90cuda2_foresees;
/// At the start of a time step, with all that can end its loop.
void f90cuda2_progress(std::int64_t count, const f90cuda::LoopLimit *limits);

/// Whether a pointer's target can be read, which the original code may never try.
std::int32_t f90cuda2_is_readable(std::int64_t address);
/// The address as an integer, for PURE procedures, where LOC is not allowed.
std::int64_t f90cuda2_address(const void *object);

// The host is about to use the bytes from `begin` up to `end`. `end` may be openEnd.
// Ranges may be empty, too large or wild: only the bytes that are resident matter.
void f90cuda2_read(std::int64_t begin, std::int64_t end);
void f90cuda2_write(std::int64_t begin, std::int64_t end);     ///< It may read them too, or write only some.
void f90cuda2_overwrite(std::int64_t begin, std::int64_t end); ///< It stores them all, and reads none.
// The bytes are as declared for a dummy, whose subscripts may reach all of its actual argument.
void f90cuda2_read_around(std::int64_t begin, std::int64_t end);
void f90cuda2_write_around(std::int64_t begin, std::int64_t end);
/// A function is about to return these bytes. It is f90cuda2_write, unless the token says that they may stay.
void f90cuda2_result(std::int64_t begin, std::int64_t end, std::int64_t token);
/// The same for a component of a result that is a structure.
void f90cuda2_result_part(std::int64_t begin, std::int64_t end, std::int64_t token);
/// The bytes are a new array, on the heap or the stack, that has no values yet.
void f90cuda2_undefined(std::int64_t begin, std::int64_t end);
/// Copies the bytes to a new array at `to`, wherever they are current.
void f90cuda2_copy(std::int64_t begin, std::int64_t end, std::int64_t to);
/// The host may use anything.
void f90cuda2_write_all();
/// Waits for the device and moves nothing, before a timer is read.
void f90cuda2_wait();

/// The bytes are one whole variable. Declaring it again is cheap and changes nothing.
void f90cuda2_declare(std::int64_t begin, std::int64_t end);
/// The same, if it is static, even before f90cuda2_tracking is set. Sets `done`.
void f90cuda2_declare_static(std::int64_t begin, std::int64_t end, std::int32_t *done);
/// A local variable's scope ends. If it is on the stack it is forgotten; static storage stays as it is.
void f90cuda2_scope_end(std::int64_t begin, std::int64_t end);

/// Sets f90cuda2_caller before a statement with calls; for Foreign, brings everything back first.
void f90cuda2_calling(std::int32_t caller);
/// The same with its own tests, for a procedure that has too many calls to test before each. If `aware` is
/// zero, the caller is Foreign.
void f90cuda2_calling_when(std::int32_t aware, std::int32_t caller);
/// After that: the notice for these bytes is given again whenever one of the statement's callees returns.
/// `how` is a set of NoticeFlag.
void f90cuda2_hold(std::int64_t begin, std::int64_t end, std::int64_t how);
/// After it too: the statement may store these bytes, which needs no notice first. Only verification cares.
void f90cuda2_may_store(std::int64_t begin, std::int64_t end);
/// After it too, for a sealed callee's scalar: the call is foreign if that holds an address.
void f90cuda2_may_be_handle(std::int64_t begin, std::int64_t end);

// The same calls for an array whose strides may be negative. `corners` holds the address of its first
// element, which has so many `bytes`, and then that of the last element along each of its dimensions.
void f90cuda2_read_strided(std::int64_t bytes, std::int64_t rank, const std::int64_t *corners);
void f90cuda2_write_strided(std::int64_t bytes, std::int64_t rank, const std::int64_t *corners);
void f90cuda2_may_store_strided(std::int64_t bytes, std::int64_t rank, const std::int64_t *corners);
void f90cuda2_lend_strided(std::int64_t bytes, std::int64_t rank, const std::int64_t *corners);
void f90cuda2_undefined_strided(std::int64_t bytes, std::int64_t rank, const std::int64_t *corners);
void f90cuda2_hold_strided(std::int64_t bytes, std::int64_t rank, const std::int64_t *corners,
                           std::int64_t how);

/// On entry to a procedure that may offload, when f90cuda2_caller is not Aware: sets f90cuda2_token.
void f90cuda2_enter();
/// On the way out with that token: brings back what the caller cannot look after, and restores
/// f90cuda2_caller.
void f90cuda2_leave(std::int64_t token);
/// Just before a launcher: the region's original code runs on OpenMP's threads.
void f90cuda2_original_is_threaded();
/// After the original code of a region whose launcher asked for it to be compared. `words` has the addresses
/// of the arrays that may have been reallocated.
void f90cuda2_compare(const std::int64_t *words);
/// When a file is loaded that mentions ASYNCHRONOUS.
void f90cuda2_asynchronous_data();
/// First in a main program, so that the profile is written and a bad variable is reported even if no region
/// runs.
void f90cuda2_start();
}
