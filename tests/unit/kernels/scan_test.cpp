#include "f90cuda/scan.h"
#include "target.h"

namespace f90cuda {
namespace {

template <class T> class Scan : public OnTarget {};
using Types = testing::Types<std::int32_t, std::int64_t, float, double>;
TYPED_TEST_SUITE(Scan, Types);

TYPED_TEST(Scan, GivesEachPrefixAndTheTotal) {
  using T = TypeParam;
  ASSERT_TRUE(scanAvailable(this->target));
  for (const Index count : {Index{0}, Index{1}, Index{5}, Index{255}, Index{256}, Index{2048}, Index{2049},
                            this->sized(100003, 3000017)}) {
    // The last two are the total's place, and one that must not change.
    std::vector<T> values(count + 2, T{99}), expected = values;
    expected[0] = 0;
    for (Index item = 0; item < count; ++item) {
      values[item] = static_cast<T>(item * item % 7 - 1);
      expected[item + 1] = expected[item] + values[item];
    }
    T *data = this->target.upload(values);
    exclusiveScan(this->target, data, count);
    EXPECT_TRUE(this->target.download(data, count + 2) == expected) << count;
  }
}

} // namespace
} // namespace f90cuda
