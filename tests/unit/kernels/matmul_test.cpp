#include "f90cuda/matmul.h"
#include "target.h"

namespace f90cuda {
namespace {

using fortran::Complex;

enum class Storage : std::uint8_t { Columns, Rows, Scattered };

/// Small integers, so that every order of summation gives the same result.
template <class T> T valueAt(Index position) {
  T value = fortran::convert<T>(position * position % 11 - 4);
  if constexpr (fortran::ComplexNumber<T>) value.im = static_cast<int>(position % 5) - 2;
  return value;
}

/// A matrix with gaps between its elements, which must stay as they are.
template <class T> struct Stored {
  std::vector<T> memory;
  MatrixView<T> view;

  Stored(Index rows, Index columns, Storage storage) : memory(2 * (rows + 1) * (columns + 1)) {
    for (Index position = 0; position < std::ssize(memory); ++position)
      memory[position] = valueAt<T>(position + rows);
    view = {memory.data(), rows, columns, 1, rows + 1};
    if (storage == Storage::Rows) view = {memory.data(), rows, columns, columns + 1, 1};
    if (storage == Storage::Scattered) view = {memory.data() + 2 * rows, rows, columns, -2, 2 * rows + 2};
  }

  MatrixView<T> in(T *copy) const {
    MatrixView<T> moved = view;
    moved.data = copy + (view.data - memory.data());
    return moved;
  }
};

template <class T> class Matmul : public OnTarget {
protected:
  /// Works out every `step`-th row and column of the result.
  void check(Index rows, Index depth, Index columns, Storage ofC, Storage ofA, Storage ofB, Index step = 1) {
    const Stored<T> a(rows, depth, ofA), b(depth, columns, ofB);
    Stored<T> c(rows, columns, ofC);
    T *onTarget = target.upload(c.memory);
    ASSERT_TRUE(matmul(target, c.in(onTarget), a.in(target.upload(a.memory)), b.in(target.upload(b.memory))));
    std::vector<T> result = target.download(onTarget, c.memory.size());
    for (Index j = 0; j < columns; ++j)
      for (Index i = 0; i < rows; ++i) {
        const bool sampled = (rows - 1 - i) % step == 0 && (columns - 1 - j) % step == 0;
        T sum = sampled ? T{} : c.in(result.data())(i, j);
        for (Index k = 0; sampled && k < depth; ++k) sum += a.view(i, k) * b.view(k, j);
        c.view(i, j) = sum;
      }
    EXPECT_TRUE(result == c.memory) << rows << " by " << depth << " by " << columns << ", stored as "
                                    << static_cast<int>(ofC) << static_cast<int>(ofA)
                                    << static_cast<int>(ofB);
  }
};

using Types = testing::Types<std::int32_t, std::int64_t, float, double, Complex<float>, Complex<double>>;
TYPED_TEST_SUITE(Matmul, Types);

TYPED_TEST(Matmul, OfEveryShapeAndStorage) {
  using enum Storage;
  ASSERT_TRUE(matmulAvailable(this->target));
  const Index shapes[][3] = {{1, 1, 1},    {0, 4, 5},    {9, 0, 7},    {5, 0, 1},    {300, 41, 1},
                             {1, 41, 300}, {2, 5000, 3}, {70, 9, 2},   {3500, 7, 3}, {11, 150, 2},
                             {37, 19, 29}, {5, 530, 6},  {1100, 3, 5}, {5, 3, 2100}};
  for (const auto &[rows, depth, columns] : shapes) {
    this->check(rows, depth, columns, Columns, Columns, Columns);
    this->check(rows, depth, columns, Columns, Rows, Columns);
    this->check(rows, depth, columns, Rows, Columns, Scattered);
    this->check(rows, depth, columns, Scattered, Rows, Rows);
    this->check(rows, depth, columns, Columns, Scattered, Rows);
  }
}

TYPED_TEST(Matmul, RefusesSumsThatCouldOverflow) {
  using T = TypeParam;
  if constexpr (!std::is_integral_v<T>) {
    using Real = decltype(fortran::abs(T{}));
    for (const Index columns : {1, 40})
      for (const Storage storage : {Storage::Columns, Storage::Rows, Storage::Scattered}) {
        Stored<T> a(30, 2500, storage), b(2500, columns, storage), c(30, columns, storage);
        const auto isAccepted = [&] {
          auto &on = this->target;
          return matmul(on, c.in(on.upload(c.memory)), a.in(on.upload(a.memory)), b.in(on.upload(b.memory)));
        };
        const T huge = fortran::convert<T>(-std::numeric_limits<Real>::max());
        a.memory.back() = huge;
        EXPECT_TRUE(isAccepted()) << "a gap is no element";
        a.view(29, 2498) = a.view(29, 2499) = huge;
        b.view(2498, 0) = b.view(2499, 0) = fortran::convert<T>(1);
        EXPECT_FALSE(isAccepted());
      }
  }
}

TYPED_TEST(Matmul, OfManyTiles) {
  this->check(401, 270, 259, Storage::Columns, Storage::Rows, Storage::Columns, 17);
}

TYPED_TEST(Matmul, LargeEnoughForCublas) {
  using enum Storage;
  if (this->target.place() != Place::Gpu) GTEST_SKIP() << "only a GPU has cuBLAS";
  this->check(1031, 1100, 1025, Columns, Columns, Rows, 101);
  this->check(1031, 1100, 1025, Rows, Columns, Rows, 101);
  this->check(1031, 1100, 1025, Columns, Scattered, Columns, 101);
}

} // namespace
} // namespace f90cuda
