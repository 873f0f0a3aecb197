// A region with a few variables of its own, for code that is written by hand.
#pragma once

#include "loops/planned_region.h"

#include <gmock/gmock.h>

namespace f90cuda::loops {

class SmallRegion : public testing::Test {
protected:
  Stmt loop(Body body) const { return makeDo({}, {i->variable, one, n, one}, std::move(body)); }

  /// Over `i`, for a device.
  Kernel kernelOf(Body body) const {
    return {.band = {{.range = {i->variable, one, n, one}}}, .fastestFirst = {0}, .body = std::move(body)};
  }

  PlannedRegion planned;
  Region &region = planned.region;
  const ExprPtr one = integer(1);
  const ExprPtr i = region.symbols.newScalar("i", indexType);
  const ExprPtr n = region.symbols.newScalar("n", indexType);
  const ExprPtr s = region.symbols.newScalar("s", indexType);
  const ExprPtr a = reference(&region.symbols.newArray("a", indexType, {{one, n}}));
  const ExprPtr item = element(a, {i});
};

} // namespace f90cuda::loops
