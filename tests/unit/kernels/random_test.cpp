#include "target.h"

#include <algorithm>

extern "C" {
void referenceSeed(int seed);
void referenceDraw4(float *harvest, f90cuda::Index count);
void referenceDraw8(double *harvest, f90cuda::Index count);
}

namespace f90cuda {
namespace {

template <class T> std::vector<T> drawByGfortran(Index count) {
  std::vector<T> numbers(count);
  if constexpr (sizeof(T) == 4)
    referenceDraw4(numbers.data(), count);
  else
    referenceDraw8(numbers.data(), count);
  return numbers;
}

class Random : public OnTarget {
protected:
  void SetUp() override { ASSERT_TRUE(randomAvailable(target)); }

  template <class T> void checkFill(Index count, Index offset) {
    referenceSeed(static_cast<int>(count));
    std::vector<T> expected = drawByGfortran<T>(count);
    expected.insert(expected.begin(), offset, -1);
    expected.push_back(-1);
    const std::vector<double> following = drawByGfortran<double>(3);

    referenceSeed(static_cast<int>(count));
    T *data = target.upload(std::vector<T>(expected.size(), -1));
    RandomStream stream;
    ASSERT_TRUE(stream.open());
    stream.fill(target, data + offset, count);
    stream.close();
    EXPECT_TRUE(target.download(data, expected.size()) == expected) << count << " at " << offset;
    EXPECT_EQ(drawByGfortran<double>(3), following);
  }
};

TEST_F(Random, FillsWithGfortransNumbers) {
  for (const Index count : {Index{0}, Index{1}, Index{30}, Index{4096}, Index{70001}, sized(200003, 9000011)})
    for (const Index offset : {0, 3}) {
      checkFill<float>(count, offset);
      checkFill<double>(count, offset);
    }
}

TEST_F(Random, LoopsDrawGfortransNumbers) {
  static Kernel kernel{&bodiesModule, "DrawThree_kernel"};
  for (const Index count : {Index{1}, Index{1000}, sized(50021, 1000003)}) {
    referenceSeed(5);
    std::vector<double> expected(count);
    Index hits = 0;
    for (Index iteration = 0; iteration < count; ++iteration) {
      double first = 0;
      float second = 0;
      referenceDraw8(&first, 1);
      referenceDraw4(&second, 1);
      referenceDraw8(&expected[iteration], 1);
      if (first < second) hits += iteration;
    }
    const std::vector<double> following = drawByGfortran<double>(3);

    referenceSeed(5);
    RandomStream stream;
    ASSERT_TRUE(stream.open());
    const DrawThree body{target.allocate<double>(count)};
    EXPECT_EQ(runDrawing(target, kernel, stream, body, count, 3).hits, hits);
    stream.close();
    EXPECT_TRUE(target.download(body.last, count) == expected) << count;
    EXPECT_EQ(drawByGfortran<double>(3), following);
  }
}

TEST_F(Random, StreamThatIsNotClosedChangesNothing) {
  referenceSeed(9);
  const std::vector<double> expected = drawByGfortran<double>(3);
  referenceSeed(9);
  RandomStream stream;
  ASSERT_TRUE(stream.open());
  stream.take(100);
  EXPECT_EQ(drawByGfortran<double>(3), expected);
}

TEST(Jumps, LandWhereStepsDo) {
  const Generator start{{1, 2, 3, 4}};
  Generator stepped = start;
  for (std::uint64_t draws = 0; draws < 5000; ++draws, stepped.step()) {
    if (draws % 97 != 0 && draws != 256) continue;
    Generator jumped = start;
    jumped.advance(jumpOf(draws));
    EXPECT_TRUE(std::ranges::equal(jumped.state, stepped.state)) << draws;
    EXPECT_TRUE(std::ranges::equal(advanced(start, draws).state, stepped.state)) << draws;
  }
}

TEST(Jumps, DoubleUpToThePublishedOneOf2To128) {
  Jump jump = jumpOf(std::uint64_t{1} << 63);
  for (int power = 63; power < 128; ++power) jump = jump + jump;
  const Jump published{{0x180ec6d33cfd0aba, 0xd5a61266f0c9392c, 0xa9582618e03fc9aa, 0x39abdc4529b1661c}};
  EXPECT_TRUE(std::ranges::equal(jump.words, published.words));
}

} // namespace
} // namespace f90cuda
