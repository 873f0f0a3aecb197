#include "loops/refusal.h"

namespace f90cuda::loops {

std::string_view nameOf(RefusalCode code) {
  switch (code) {
  case RefusalCode::Dependence: return "dependence";
  case RefusalCode::CarriedScalar: return "carried-scalar";
  case RefusalCode::EarlyExit: return "early-exit";
  case RefusalCode::UnknownTrips: return "unknown-trips";
  case RefusalCode::RandomNumbers: return "random-numbers";
  case RefusalCode::StrictFp: return "strict-fp";
  case RefusalCode::Directive: return "directive";
  case RefusalCode::TooShort: return "too-short";
  case RefusalCode::NeverHolds: return "never-holds";
  case RefusalCode::MissingBody: return "missing-body";
  case RefusalCode::IndirectCall: return "indirect-call";
  case RefusalCode::Recursion: return "recursion";
  case RefusalCode::ArgumentMismatch: return "argument-mismatch";
  case RefusalCode::SideEffects: return "side-effects";
  case RefusalCode::InputOutput: return "input-output";
  case RefusalCode::Stop: return "stop";
  case RefusalCode::Allocation: return "allocation";
  case RefusalCode::Overlap: return "overlap";
  case RefusalCode::UnsupportedIntrinsic: return "unsupported-intrinsic";
  case RefusalCode::UnsupportedConstruct: return "unsupported-construct";
  case RefusalCode::UnsupportedType: return "unsupported-type";
  case RefusalCode::UnknownShape: return "unknown-shape";
  case RefusalCode::HiddenVariable: return "hidden-variable";
  case RefusalCode::SavedState: return "saved-state";
  case RefusalCode::Volatile: return "volatile";
  case RefusalCode::MovingObject: return "moving-object";
  case RefusalCode::TooLarge: return "too-large";
  case RefusalCode::NotFusible: return "not-fusible";
  case RefusalCode::NotShort: return "not-short";
  }
  return "";
}

} // namespace f90cuda::loops
