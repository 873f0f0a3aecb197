#include "facts/declarations.h"

#include "ir/build.h"

#include <algorithm>

namespace f90cuda::facts {
using namespace ir;
namespace {

/// Before `x(*)` existed, programs wrote `x(1)`, and some `x(2)` or `x(3)`.
constexpr std::int64_t largestTokenExtent = 3;

bool lastExtentIsAtMost(const Variable &array, std::int64_t most) {
  const auto lower = constantOf(array.bounds.back().lower);
  const auto upper = constantOf(array.bounds.back().upper);
  return lower && upper && *upper - *lower < most;
}

} // namespace

Trust trustOf(const Variable &array) {
  if (array.shape == Shape::AssumedSize) return Trust::AssumedSize;
  if (array.shape != Shape::Explicit || array.storage == Storage::Associate ||
      array.storage == Storage::Result || array.storage == Storage::Component)
    return array.pointer ? Trust::Pointee : Trust::True;
  if (array.storage == Storage::Dummy || array.pointer)
    return lastExtentIsAtMost(array, array.type.derived ? 1 : largestTokenExtent) ? Trust::AssumedSize
                                                                                  : Trust::Declared;
  if ((array.storage == Storage::Common || array.equivalenced) && lastExtentIsAtMost(array, 1))
    return Trust::Token;
  return array.equivalenced ? Trust::True : Trust::Whole;
}

bool isPlain(const Type &type) {
  if (type.category != Category::Derived) return type.category != Category::Other;
  return !type.polymorphic && !type.derived->parameterized &&
         std::ranges::all_of(type.derived->components, [](const Variable *member) {
           return !member->isIndirect() && isPlain(member->type);
         });
}

} // namespace f90cuda::facts
