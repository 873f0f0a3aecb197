#include "analysis/effort.h"
#include "loops/refusal.h"

#include <gtest/gtest.h>

namespace f90cuda::analysis {
namespace {

void spendUntilRefused() {
  for (int problem = 0; problem < 1'000'000; ++problem) Effort::spend();
}

TEST(Effort, TheSearchEndsBeforeTheRegionIsRefused) {
  const Effort effort;
  while (Effort::allowsSearch()) Effort::spend();
  EXPECT_NO_THROW(Effort::spend());
  EXPECT_THROW(spendUntilRefused(), loops::Refusal);
}

TEST(Effort, ARegionInsideHasItsOwnCount) {
  const Effort outer;
  {
    const Effort inner;
    EXPECT_THROW(spendUntilRefused(), loops::Refusal);
  }
  EXPECT_TRUE(Effort::allowsSearch());
}

} // namespace
} // namespace f90cuda::analysis
