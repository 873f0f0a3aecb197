// What a caller may expect of a procedure, and which of the two gives the notices for each argument.
#pragma once

namespace f90cuda {

/// What a caller may expect of a procedure. docs/internals/residency.md explains the words.
enum class Marker : unsigned char {
  Foreign = 0,
  Aware = 1,
  Sealed = 2,
  ReadsLeadingElements = 3, ///< Aware, but its declarations read the first elements of integer arguments.
  Library = 4,              ///< The routine that the library table means.
  Quiet = 5,                ///< Nothing comes to be on a device while it runs. Only for a caller that asks.
  Served = 6,               ///< Library, but the runtime takes its calls, and is aware.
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

} // namespace f90cuda
