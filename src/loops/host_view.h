// What a region's variables stand for in the host program. Designators here are in the host's terms.
#pragma once

#include "f90cuda/abi/trust.h"
#include "ir/launch_site.h"
#include "ir/route.h"
#include "ir/waiting_loop.h"
#include "loops/expr.h"

#include <deque>
#include <optional>

namespace f90cuda::loops {

/// Data of the host program's. Kernels know no derived types: `bodies(i)%position(k)` is element (k, i) of an
/// array of its own, with strides that the launcher measures.
struct HostData {
  const Variable *variable = nullptr; ///< What lowered code calls it.
  ExprPtr designator;                 ///< A scalar, or the array's first element.
  std::vector<ExprPtr> parts;         ///< The arrays that give the dimensions, the fastest first.
  Trust trust = Trust::True;
  bool contiguous = false;
  bool dense = false;    ///< Its first stride is one element.
  bool reshaped = false; ///< A callee sees it in another shape.
  bool joinsViews =
      false; ///< Its last dimension steps from one pointer's target to the next, as in `a(i)%p`.
  bool isPassedOn = false;                     ///< To a callee that is not known yet, which may change it.
  std::optional<ir::Route> route;              ///< To `designator`, if the guard does not pass it.
  std::vector<ir::RoutedDimension> dimensions; ///< With a route.

  // These are worked out only for what the region changes.
  bool isLiveAfter = true; ///< The host may use its value after the region.
  /// The same for an array, if the region does not read what it left there on an earlier run.
  bool isLiveElsewhere = true;

  bool byAddress() const { return route.has_value(); }
  /// Whether it joins allocatable arrays, which lie anywhere, and which the launcher copies into one.
  bool isPatches() const { return joinsViews && parts.front()->variable->allocatable; }
  /// gfortran copies the section in `t(a(2:, :))` to an allocatable component with the gaps between its
  /// columns. So the guard also passes the last element's address, which the launcher tests.
  bool mayHaveGaps() const {
    return contiguous && parts.front()->variable->isIndirect() && parts.front()->variable->rank() > 1;
  }
  bool isAllocatable() const { return !parts.empty() && parts.back()->variable->allocatable; }
};

/// An integer that the host works out: a bound of an array, or whether an object exists or passes a test.
struct HostInquiry {
  const Variable *variable = nullptr;
  ExprPtr object;
  ExprPtr inquiry;                ///< The constant 1 for existence.
  std::optional<ir::Route> route; ///< To `object`, if the guard does not pass it.
  ir::RoutedDimension dimension;  ///< With a route, for a bound.
  /// If set, `inquiry` is a procedure's address, and the variable says whether it is that of this symbol.
  std::string procedureSymbol;
};

/// A pointer that the region aims at an element, and that the host must aim there afterwards.
struct LastingPointer {
  ir::AimedPointer host;
  const Variable *isAimed = nullptr;
  const Variable *subscript = nullptr;
};

/// A CHARACTER variable to which the region assigns constants, as for a message. The launcher stores the
/// last.
struct LastingText {
  const Variable *text = nullptr; ///< The host's.
  const Variable *address = nullptr;
  const Variable *length = nullptr;
  std::int64_t storedLength = 0;    ///< That of the dummy through which it is stored, or 0 for all of it.
  const Variable *choice = nullptr; ///< Among the constants, from 1.
  std::vector<std::string> constants;
};

/// What stands for it in an Offer.
std::string keyOf(const HostData &data);
std::string keyOf(const HostInquiry &asked);

struct HostView {
  std::deque<HostData> data;
  std::vector<HostInquiry> inquiries;
  /// If the region is one reduction in a statement, where its value goes. Even if that is an array, the
  /// launcher stores it on the host.
  const Variable *result = nullptr;
  std::string resultName; ///< Of that reduction's intrinsic, in capitals.
  ExprPtr reallocated;    ///< The array that a Reallocate is about.
  std::vector<LastingPointer> lastingPointers;
  std::vector<LastingText> lastingTexts;
  std::set<std::string> requiredSymbols; ///< Markers of the bodies that were taken from other files.
  std::optional<ir::Offer> offer;        ///< At the link: what the guard passes.

  /// Null for the region's own variables.
  HostData *find(const Variable *variable);
  const HostData *find(const Variable *variable) const;
  const HostInquiry *findInquiry(const Variable *variable) const;
  bool has(const Variable *variable) const { return find(variable) != nullptr; }
  /// The region's own scalars that tell the launcher what became of pointers and texts.
  VariableList lastingScalars() const;
  bool isLiveAfter(const Variable *variable) const;
  bool hasPatches() const { return std::ranges::any_of(data, &HostData::isPatches); }
  /// The variable as the user would write it.
  std::string describe(const Variable *variable) const;
  /// The same in quotes.
  std::string quote(const Variable *variable) const { return "'" + describe(variable) + "'"; }
};

} // namespace f90cuda::loops
