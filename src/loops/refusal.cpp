#include "loops/refusal.h"

namespace f90cuda::loops {
namespace {

struct Entry {
  std::string_view name;
  std::string_view remedy;
};

Entry entryOf(RefusalCode code) {
  switch (code) {
  case RefusalCode::Dependence:
    return {"dependence",
            "Store the results in a second array, or give each iteration its own work array. If the "
            "iterations are independent after all, put '!f90cuda parallel' before the loop."};
  case RefusalCode::CarriedScalar:
    return {"carried-scalar",
            "Work the value out from the loop's index, or set it at the top of each iteration."};
  case RefusalCode::EarlyExit:
    return {"early-exit", "Set a flag and test it after the loop, or use ANY or FINDLOC."};
  case RefusalCode::UnknownTrips:
    return {"unknown-trips", "Count the iterations first, and use a DO loop with bounds."};
  case RefusalCode::RandomNumbers:
    return {"random-numbers",
            "Draw an array of numbers before the loop, or take equally many in each iteration."};
  case RefusalCode::StrictFp: return {"strict-fp", "Compile this file without --strict-fp."};
  case RefusalCode::Directive: return {"directive", "Remove the directive."};
  case RefusalCode::InnerOpenACC:
    return {"inner-openacc", "Move the directive to this loop, or compile without -fopenacc."};
  case RefusalCode::TooShort: return {"too-short", "Nothing is needed. Look at the loop around it."};
  case RefusalCode::NeverHolds:
    return {"never-holds", "Check its bounds and subscripts, which make the iterations overlap."};
  case RefusalCode::MissingBody:
    return {"missing-body",
            "Compile the callee with f90cuda and link with f90cuda, or move the call out of the loop."};
  case RefusalCode::IndirectCall:
    return {"indirect-call", "Choose the procedure before the loop, and call it by name."};
  case RefusalCode::Recursion: return {"recursion", "Write the recursion as a loop."};
  case RefusalCode::ArgumentMismatch:
    return {"argument-mismatch", "Declare the dummy with the type and shape of its argument."};
  case RefusalCode::SideEffects: return {"side-effects", "Call the function in an assignment of its own."};
  case RefusalCode::InputOutput:
    return {"input-output", "Keep the values in an array, and write them after the loop."};
  case RefusalCode::Stop:
    return {"stop", "Put the STOP in an IF construct of its own, which then counts as an error branch."};
  case RefusalCode::Allocation: return {"allocation", "Allocate, or aim the pointer, before the loop."};
  case RefusalCode::Overlap: return {"overlap", "Copy one of the two into a temporary array first."};
  case RefusalCode::UnsupportedIntrinsic:
    return {"unsupported-intrinsic", "Move the intrinsic out of the loop, or write out what it does."};
  case RefusalCode::UnsupportedConstruct:
    return {"unsupported-construct", "Move the statement out of the loop."};
  case RefusalCode::UnsupportedType:
    return {"unsupported-type",
            "Use REAL(4), REAL(8), integers or logicals in the loop, and handle text outside it."};
  case RefusalCode::UnknownShape:
    return {"unknown-shape", "Give the array bounds that are known before the loop starts."};
  case RefusalCode::HiddenVariable: return {"hidden-variable", "Pass the variable as an argument."};
  case RefusalCode::SavedState:
    return {"saved-state", "Set the value before the loop, and pass it as an argument. A local that has an "
                           "initial value is saved."};
  case RefusalCode::Volatile:
    return {"volatile",
            "Remove VOLATILE or the EQUIVALENCE, or copy the value to a plain variable before the loop."};
  case RefusalCode::MovingObject:
    return {"moving-object",
            "Select the object outside the loop, or pass its array to a procedure that holds the loop."};
  case RefusalCode::TooLarge: return {"too-large", "Split the loop or its procedure into smaller ones."};
  case RefusalCode::NotFusible:
    return {"not-fusible", "Nothing is needed. Each statement is a region of its own."};
  case RefusalCode::NotShort: return {"not-short", "Nothing is needed. It runs on the host."};
  }
  return {};
}

} // namespace

std::string_view nameOf(RefusalCode code) { return entryOf(code).name; }

std::string_view remedyFor(RefusalCode code) { return entryOf(code).remedy; }

} // namespace f90cuda::loops
