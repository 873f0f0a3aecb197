// What each translated file tells the runtime when it is loaded. Every such file compiles this header, so it
// includes nothing of the C++ library.
#pragma once

#include "f90cuda/abi/markers.h"

namespace f90cuda {

/// What is at the symbol `f90cuda2_marker_SYMBOL`. That of a sealed routine has only the first byte.
struct Definition {
  Marker marker;
  bool isQuiet;
  const void *address; ///< Of SYMBOL, after any replacement. Null if it is private to its file.
  const char *dummies;
  unsigned long textHash;
};

struct OwnProcedure {
  const Definition *definition; ///< After any replacement.
  unsigned long textHash;
  bool isAssumed; ///< Some code has inlined it, or calls it without asking for its marker.
};

struct Callee {
  const char *symbol;
  const Definition *definition;
  const char *actuals;
  bool asksIfQuiet;
  /// Null unless the library table has it: patterns for the libraries that it must come from, or none.
  const char *libraries;
  bool usesOnlyArguments;
  const void *address;
  const void *witness; ///< A routine that only the true library defines.
};

struct CommonBytes {
  const char *block;
  long offset;
  long bytes;
};

template <class Item> struct Items {
  const Item *first;
  const Item *last;
  const Item *begin() const { return first; }
  const Item *end() const { return last; }
};

struct Unit {
  Items<OwnProcedure> procedures;
  Items<Callee> callees;
  int *markers;              ///< Gets a Marker for each callee. Until then, all are foreign.
  Items<CommonBytes> blocks; ///< As much of each as the file knows.
  Items<CommonBytes> bounds; ///< The scalars that its declarations read.
  bool hasMain;
  bool hasForeignCode;
  bool hasRecursion;
  Unit *next;
};

} // namespace f90cuda

extern "C" {

void f90cuda2_load(f90cuda::Unit *unit);
void f90cuda2_unload(f90cuda::Unit *unit);
/// These three are called at the start, if the link has seen cause.
void f90cuda2_foreign_code();
void f90cuda2_no_exit_handlers();
void f90cuda2_routine_replaced();

bool f90cuda2_is_aware(const void *procedure, const char *actuals);
/// `table` is gfortran's for a dynamic type.
bool f90cuda2_has_aware_bindings(const void *table);
/// Gives the notices for the `bounds` of all units.
void f90cuda2_read_bounds();
}
