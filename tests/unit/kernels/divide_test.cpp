#include "target.h"

namespace f90cuda {
namespace {

using Division = OnTarget;

TEST_F(Division, ByAReciprocalGivesTheBitsOfIeeeDivision) {
  if (target.place() == Place::Cpu) GTEST_SKIP() << "sim runs the same code";
  static Kernel kernel{&bodiesModule, "CompareDivisions_kernel"};
  const Index pairs = target.place() == Place::Gpu ? Index{1} << 36 : 1 << 21;
  const auto totals = runMap(target, kernel, CompareDivisions{}, {pairs});
  EXPECT_EQ(totals.differences, 0);
  EXPECT_GT(totals.shortcuts, pairs / 2);
}

} // namespace
} // namespace f90cuda
