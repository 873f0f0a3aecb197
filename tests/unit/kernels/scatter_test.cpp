#include "target.h"

namespace f90cuda {
namespace {

class Scatter : public OnTarget {
protected:
  /// One more element is added to than the bins hold.
  template <class T> void check(const char *name) {
    static Kernel kernel{&bodiesModule, name};
    for (const Index binCount : {0, 1, 16, 23, 47, 48, 1000, 6016, 12032, 12288, 200000})
      for (const Index count : {Index{0}, Index{777}, sized(30011, 2500009)}) {
        std::vector<int> choices(count);
        const std::vector<T> before(binCount + 2, T{5});
        std::vector<T> expected = before;
        for (Index iteration = 0; iteration < count; ++iteration) {
          choices[iteration] = static_cast<int>(iteration * 7919 % (binCount + 2)) - 1;
          if (choices[iteration] >= 0) expected[choices[iteration]] += T(iteration % 3 + 1);
        }
        const AddToChosen<T> body{target.upload(choices), target.upload(before)};
        EXPECT_EQ(runHistogram(target, kernel, body, count, body.elements, binCount).iterations, count);
        EXPECT_TRUE(target.download(body.elements, before.size()) == expected)
            << count << " into " << binCount;
      }
  }
};

TEST_F(Scatter, AddsToInt32) { check<std::int32_t>("AddInt32_kernel"); }
TEST_F(Scatter, AddsToInt64) { check<std::int64_t>("AddInt64_kernel"); }
TEST_F(Scatter, AddsToFloat) { check<float>("AddFloat_kernel"); }
TEST_F(Scatter, AddsToDouble) { check<double>("AddDouble_kernel"); }

} // namespace
} // namespace f90cuda
