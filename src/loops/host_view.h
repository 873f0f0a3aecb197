// What a region's variables stand for in the host program. Designators here are in the host's terms.
#pragma once

#include "f90cuda/abi/trust.h"
#include "loops/expr.h"

#include <deque>

namespace f90cuda::loops {

/// Data of the host program's. Kernels know no derived types: `bodies(i)%position(k)` is element (k, i) of an
/// array of its own, with strides that the launcher measures.
struct HostData {
  const Variable *variable = nullptr; ///< What lowered code calls it.
  ExprPtr designator;                 ///< A scalar, or the array's first element.
  std::vector<ExprPtr> parts;         ///< The arrays that give the dimensions, the fastest first.
  Trust trust = Trust::True;
  bool contiguous = false;
  bool dense = false;     ///< Its first stride is one element.
  bool reshaped = false;  ///< A callee sees it in another shape.
  bool byAddress = false; ///< In a callee's COMMON block, which the host procedure has no name for.

  // These are worked out only for what the region changes.
  bool isLiveAfter = true; ///< The host may use its value after the region.
  /// The same for an array, if the region does not read what it left there on an earlier run.
  bool isLiveElsewhere = true;

  bool isAllocatable() const { return !parts.empty() && parts.back()->variable->allocatable; }
};

/// An integer that the host works out: a bound of an array, or whether an object exists or passes a test.
struct HostInquiry {
  const Variable *variable = nullptr;
  ExprPtr object;
  ExprPtr inquiry; ///< The constant 1 for existence.
};

struct HostView {
  std::deque<HostData> data;
  std::vector<HostInquiry> inquiries;
  /// If the region is one reduction in a statement, where its value goes. Even if that is an array, the
  /// launcher stores it on the host.
  const Variable *result = nullptr;
  std::string resultName;                ///< Of that reduction's intrinsic, in capitals.
  ExprPtr reallocated;                   ///< The array that a Reallocate is about.
  std::set<std::string> requiredSymbols; ///< Markers of the bodies that were taken from side files.

  /// Null for the region's own variables.
  HostData *find(const Variable *variable);
  const HostData *find(const Variable *variable) const;
  const HostInquiry *findInquiry(const Variable *variable) const;
  bool has(const Variable *variable) const { return find(variable) != nullptr; }
  bool isLiveAfter(const Variable *variable) const;
  /// The variable as the user would write it.
  std::string describe(const Variable *variable) const;
  /// The same in quotes.
  std::string quote(const Variable *variable) const { return "'" + describe(variable) + "'"; }
};

} // namespace f90cuda::loops
