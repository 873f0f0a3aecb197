#include "loops/region.h"

namespace f90cuda::loops {

void Preconditions::require(const ExprPtr &condition) {
  if (constantOf(condition) == 1) return;
  if (std::ranges::none_of(requirements, [&](const ExprPtr &old) { return equal(old, condition); }))
    requirements.push_back(condition);
}

void Preconditions::require(std::span<const ExprPtr> conditions) {
  for (const ExprPtr &condition : conditions) require(condition);
}

} // namespace f90cuda::loops
