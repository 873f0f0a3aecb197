// Why some statements cannot be a region. This is no error: they run as written.
#pragma once

#include "ir/source.h"

#include <cstdint>
#include <exception>
#include <string_view>
#include <utility>
#include <vector>

namespace f90cuda::loops {

/// docs/remarks.md describes each.
enum class RefusalCode : std::uint8_t {
  // The loops are not parallel, or not worth it.
  Dependence,
  CarriedScalar,
  EarlyExit,
  UnknownTrips,
  RandomNumbers,
  StrictFp,
  Directive,
  InnerOpenACC,
  TooShort,
  NeverHolds,
  // What they call.
  MissingBody,
  IndirectCall,
  Recursion,
  ArgumentMismatch,
  SideEffects,
  // What they do.
  InputOutput,
  Stop,
  Allocation,
  Overlap,
  UnsupportedIntrinsic,
  UnsupportedConstruct,
  // What they use.
  UnsupportedType,
  UnknownShape,
  HiddenVariable,
  SavedState,
  Volatile,
  MovingObject,
  // The search for regions.
  TooLarge,
  NotFusible,
  NotShort,
};

/// In lower case, with hyphens.
std::string_view nameOf(RefusalCode code);
/// What the user can do about it, as a sentence.
std::string_view remedyFor(RefusalCode code);

struct Refusal : std::exception {
  Refusal(RefusalCode why, std::string sentence, ir::Location where = {})
      : code(why), text(std::move(sentence)), place(std::move(where)) {}

  const char *what() const noexcept override { return text.c_str(); }

  /// Gives it a place, unless it has one.
  Refusal &at(const ir::Location &where) {
    if (place.line == 0) place = where;
    return *this;
  }

  RefusalCode code;
  std::string text;            ///< Continues "loop stays serial: ".
  ir::Location place;          ///< Of the obstacle, which may be in a callee.
  std::vector<Refusal> others; ///< Further obstacles, if they are known.
};

} // namespace f90cuda::loops
