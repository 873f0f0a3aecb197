#include "target.h"

namespace f90cuda {
namespace {

using DeviceIntrinsics = OnTarget;

TEST_F(DeviceIntrinsics, AgreeWithTheHosts) {
  if (target.place() != Place::Gpu) GTEST_SKIP() << "only a GPU has its own";
  constexpr Index points = 101;
  std::vector<double> expected(points * ApplyIntrinsics::count);
  NoTotals none;
  for (Index point = 0; point < points; ++point) ApplyIntrinsics{expected.data()}(none, {{point}});

  static Kernel kernel{&bodiesModule, "ApplyIntrinsics_kernel"};
  const ApplyIntrinsics body{target.allocate<double>(expected.size())};
  runMap(target, kernel, body, {points});
  const std::vector<double> results = target.download(body.results, expected.size());
  for (std::size_t item = 0; item < expected.size(); ++item)
    EXPECT_NEAR(results[item], expected[item], 1e-9 * fortran::abs(expected[item]))
        << "item " << item % ApplyIntrinsics::count << " of point " << item / ApplyIntrinsics::count;
}

} // namespace
} // namespace f90cuda
