// What each translated file tells the runtime when it is loaded. Every such file compiles this header, so it
// includes nothing.
#pragma once

namespace f90cuda {

/// What a caller may expect of a procedure. docs/residency.md explains the words.
enum class Marker : unsigned char {
  Foreign = 0,
  Aware = 1,
  Sealed = 2,
  ReadsLeadingElements = 3, ///< Aware, but its declarations read the first elements of integer arguments.
  Library = 4,              ///< The routine that the library table means.
  Quiet = 5,                ///< Nothing comes to be on a device while it runs. Only for a caller that asks.
};

/// A letter for each argument says who gives its notices. A digit is a scalar of 2 to that power bytes, for
/// which the caller does.
enum ArgumentLetter : char {
  AnyArgument = '-',   ///< An actual that is never resident, or a dummy whose interface cannot be wrong.
  ArrayArgument = 'a', ///< The callee gives the notices.
  SmallStructure = 'd',
  LargeDummy = 'D', ///< Of a derived type, and the callee gives the notices.
  TextDummy = 'c',
  SilentActual = 's', ///< Its procedure gives no notices for it, so a region may not take it for an array.
};

constexpr bool argumentAgrees(char actual, char dummy) {
  const bool isScalar = actual >= '0' && actual <= '9';
  if (actual == AnyArgument || dummy == AnyArgument || dummy == LargeDummy) return true;
  if (dummy == ArrayArgument) return actual != SilentActual;
  if (actual == SilentActual) return true;
  if (dummy == TextDummy) return false;
  return actual == SmallStructure || (isScalar && dummy != SmallStructure && actual >= dummy);
}

/// Whether one side or the other gives each notice that a call needs. Old programs pass an array for a
/// scalar, or numbers for characters, and then neither would.
constexpr bool argumentsAgree(const char *actuals, const char *dummies) {
  for (; *actuals != '\0' && *dummies != '\0'; ++actuals, ++dummies)
    if (!argumentAgrees(*actuals, *dummies)) return false;
  return true;
}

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
  const void *twin; ///< A routine that only the true library defines.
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
