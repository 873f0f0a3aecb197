// The allocatable arrays that take the place of parts of a statement: of an array expression that is an
// actual argument, which a region computes, and of a call whose result is kept for a region.
#pragma once

#include "ir/build.h"
#include "ir/intrinsics.h"
#include "ir/launch_site.h"
#include "ir/walk.h"

namespace f90cuda::facts {

inline bool needsArrayTemporary(const ir::Expr &listed) { return !ir::infoOf(listed).mayBeOwnRegion; }

inline ir::ExprPtr afterCalls(const ir::ExprPtr &value, const std::vector<ir::KeptCall> &kept) {
  return rewrite(value, [&](const ir::ExprPtr &node) -> ir::ExprPtr {
    for (const auto &[call, result] : kept)
      if (equal(node, call.value)) return reference(result);
    return nullptr;
  });
}

} // namespace f90cuda::facts
