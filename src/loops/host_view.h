// What a region's variables stand for in the host program. Designators here are in the host's terms.
#pragma once

#include "f90cuda/abi/trust.h"
#include "ir/launch_site.h"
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
  bool isPassedOn = false; ///< To a callee that is not known yet, which may change it.
  /// Set if the guard does not pass it: the linker's name for its COMMON block, or for it.
  std::string symbol;

  // These are worked out only for what the region changes.
  bool isLiveAfter = true; ///< The host may use its value after the region.
  /// The same for an array, if the region does not read what it left there on an earlier run.
  bool isLiveElsewhere = true;

  bool byAddress() const { return !symbol.empty(); }
  /// Whether it joins allocatable arrays, which lie anywhere, and which the launcher copies into one.
  bool isPatches() const { return joinsViews && parts.front()->variable->allocatable; }
  bool isAllocatable() const { return !parts.empty() && parts.back()->variable->allocatable; }
};

/// An integer that the host works out: a bound of an array, or whether an object exists or passes a test.
struct HostInquiry {
  const Variable *variable = nullptr;
  ExprPtr object;
  ExprPtr inquiry;        ///< The constant 1 for existence.
  bool byAddress = false; ///< It is about an array that the guard does not pass.
  /// If set, `inquiry` is a procedure's address, and the variable says whether it is that of this symbol.
  std::string procedureSymbol;
};

/// A pointer that the region aims at an element, and that the host must aim there afterwards.
struct LastingPointer {
  ir::AimedPointer host;
  const Variable *isAimed = nullptr;
  const Variable *subscript = nullptr;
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
  std::set<std::string> requiredSymbols; ///< Markers of the bodies that were taken from other files.
  std::optional<ir::Offer> offer;        ///< At the link: what the guard passes.

  /// Null for the region's own variables.
  HostData *find(const Variable *variable);
  const HostData *find(const Variable *variable) const;
  const HostInquiry *findInquiry(const Variable *variable) const;
  bool has(const Variable *variable) const { return find(variable) != nullptr; }
  bool isLiveAfter(const Variable *variable) const;
  bool hasPatches() const { return std::ranges::any_of(data, &HostData::isPatches); }
  /// The variable as the user would write it.
  std::string describe(const Variable *variable) const;
  /// The same in quotes.
  std::string quote(const Variable *variable) const { return "'" + describe(variable) + "'"; }
};

} // namespace f90cuda::loops
