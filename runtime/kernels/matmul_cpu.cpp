// Matrix products on the CPU, after Goto and van de Geijn: slices of both operands are copied into the order
// in which a small kernel reads them, and that kernel keeps a tile of the result in vector registers.
#include "f90cuda/launch/parts.h"
#include "matmul_kernels.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace f90cuda {
namespace {

constexpr Index sliceDepth = 256;
/// Multiples of every tile's sides. A slice of `a` stays in the second-level cache.
constexpr Index sliceRows = 192;
constexpr Index sliceColumns = 2040;
constexpr int largestTileBytes = 2 * 64 * 12;

/// Multiplies `rows` by `depth` elements of `a` and `depth` by `columns` of `b`, into `tile`.
template <class T> struct TileKernel {
  void (*multiply)(Index depth, const T *a, const T *b, T *tile);
  Index rows;
  Index columns;
};

template <class T, int VectorBytes, int Columns>
[[gnu::always_inline]] inline void multiplyTile(Index depth, const T *a, const T *b, T *tile) {
  using Vector [[gnu::vector_size(VectorBytes)]] = T;
  constexpr int width = VectorBytes / sizeof(T);
  Vector sums[Columns][2] = {};
  for (Index k = 0; k < depth; ++k, a += 2 * width, b += Columns) {
    Vector upper, lower;
    std::memcpy(&upper, a, sizeof upper);
    std::memcpy(&lower, a + width, sizeof lower);
#pragma GCC unroll 12
    for (int column = 0; column < Columns; ++column) {
      sums[column][0] += upper * b[column];
      sums[column][1] += lower * b[column];
    }
  }
  std::memcpy(tile, sums, sizeof sums);
}

template <class T> void multiplyPlain(Index depth, const T *a, const T *b, T *tile) {
  multiplyTile<T, 16, 4>(depth, a, b, tile);
}

#ifdef __x86_64__
template <class T>
[[gnu::target("avx2,fma")]] void multiplyAvx2(Index depth, const T *a, const T *b, T *tile) {
  multiplyTile<T, 32, 6>(depth, a, b, tile);
}

template <class T>
[[gnu::target("avx512f,avx512dq")]] void multiplyAvx512(Index depth, const T *a, const T *b, T *tile) {
  multiplyTile<T, 64, 12>(depth, a, b, tile);
}
#endif

template <class T> TileKernel<T> bestKernel() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
    return {multiplyAvx512<T>, 128 / sizeof(T), 12};
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return {multiplyAvx2<T>, 64 / sizeof(T), 6};
#endif
  return {multiplyPlain<T>, 32 / sizeof(T), 4};
}

/// A product as the kernels see it.
template <class T> struct RealProduct {
  using Part = T;
  static constexpr Index parts = 1;
  Product<T> product;

  T a(Index i, Index k) const { return product.a(i, k); }
  T b(Index k, Index j) const { return product.b(k, j); }
  T &c(Index i, Index j) const { return product.c(i, j); }
};

/// A complex product is a real one of twice the rows and depth, where each element of `a` is (re -im; im re).
template <class T> struct RealProduct<fortran::Complex<T>> {
  using Part = T;
  static constexpr Index parts = 2;
  Product<fortran::Complex<T>> product;

  static T &partOf(fortran::Complex<T> &z, Index index) { return (index & 1) == 0 ? z.re : z.im; }
  T a(Index i, Index k) const {
    const T part = partOf(product.a(i >> 1, k >> 1), i ^ k);
    return (k & ~i & 1) != 0 ? -part : part;
  }
  T b(Index k, Index j) const { return partOf(product.b(k >> 1, j), k); }
  T &c(Index i, Index j) const { return partOf(product.c(i >> 1, j), i); }
};

struct Range {
  Index begin, end;
  Index size() const { return end - begin; }
  Range slice(Index first, Index most) const { return {first, std::min(first + most, end)}; }
};

/// Copies `element(line, k)` into panels of `width` lines, padded with zeros.
template <class T, class Element>
void pack(T *packed, Range lines, Range depth, Index width, Element element) {
  for (Index first = lines.begin; first < lines.end; first += width) {
    const Index count = lines.slice(first, width).size();
    for (Index k = depth.begin; k < depth.end; ++k, packed += width) {
      for (Index line = 0; line < count; ++line) packed[line] = element(first + line, k);
      if (count < width) std::fill(packed + count, packed + width, T{0});
    }
  }
}

template <class Real, class T>
void multiplySlices(const Real real, const TileKernel<T> kernel, const T *a, const T *b, Range rows,
                    Range columns, Range depth) {
  alignas(64) T tile[largestTileBytes / sizeof(T)];
  for (Index left = columns.begin; left < columns.end; left += kernel.columns)
    for (Index top = rows.begin; top < rows.end; top += kernel.rows) {
      const Index height = rows.slice(top, kernel.rows).size(),
                  width = columns.slice(left, kernel.columns).size();
      for (Index j = 0; j < width; ++j) {
        __builtin_prefetch(&real.c(top, left + j));
        __builtin_prefetch(&real.c(top + height - 1, left + j));
      }
      kernel.multiply(depth.size(), a + (top - rows.begin) * depth.size(),
                      b + (left - columns.begin) * depth.size(), tile);
      for (Index j = 0; j < width; ++j) {
        const T *sums = tile + j * kernel.rows;
        if (depth.begin == 0)
          for (Index i = 0; i < height; ++i) real.c(top + i, left + j) = sums[i];
        else
          for (Index i = 0; i < height; ++i) real.c(top + i, left + j) += sums[i];
      }
    }
}

/// Computes one thread's rectangle of the result.
template <class Real, class T>
void multiplyPart(const Real &real, const TileKernel<T> &kernel, Range rows, Range columns) {
  const Range depth{0, real.product.a.columns * Real::parts};
  const Index deepest = std::min(depth.end, sliceDepth);
  const Index sizeOfA = partsNeeded(std::min(rows.size(), sliceRows), kernel.rows) * kernel.rows * deepest;
  const Index sizeOfB = (std::min(columns.size(), sliceColumns) + kernel.columns) * deepest;
  const std::unique_ptr<T, decltype(&std::free)> memory(
      static_cast<T *>(std::aligned_alloc(64, partsNeeded((sizeOfA + sizeOfB) * sizeof(T), 64) * 64)),
      std::free);
  if (depth.end == 0 || !memory) {
    for (Index j = columns.begin; j < columns.end; ++j) {
      for (Index i = rows.begin; i < rows.end; ++i) real.c(i, j) = 0;
      for (Index k = 0; k < depth.end; ++k)
        for (Index i = rows.begin; i < rows.end; ++i) real.c(i, j) += real.a(i, k) * real.b(k, j);
    }
    return;
  }
  T *a = memory.get(), *b = a + sizeOfA;
  for (Index left = columns.begin; left < columns.end; left += sliceColumns)
    for (Index first = 0; first < depth.end; first += sliceDepth) {
      const Range across = columns.slice(left, sliceColumns), deep = depth.slice(first, sliceDepth);
      pack(b, across, deep, kernel.columns, [real](Index j, Index k) { return real.b(k, j); });
      for (Index top = rows.begin; top < rows.end; top += sliceRows) {
        const Range down = rows.slice(top, sliceRows);
        pack(a, down, deep, kernel.rows, [real](Index i, Index k) { return real.a(i, k); });
        multiplySlices(real, kernel, a, b, down, across, deep);
      }
    }
}

/// Part `part` of `parts`, in whole tiles.
Range partInTiles(Index count, Index tile, Index part, Index parts) {
  const Index tiles = partsNeeded(count, tile);
  return {partStart(tiles, part, parts) * tile, std::min(partStart(tiles, part + 1, parts) * tile, count)};
}

} // namespace

template <class T> void multiplyOnThreads(Execution &execution, const Product<T> &product) {
  constexpr Index partsOnSim = 6;
  const RealProduct<T> real{product};
  const auto kernel = bestKernel<typename RealProduct<T>::Part>();
  const Index rows = product.c.rows * real.parts, columns = product.c.columns;
  const Index parts = execution.place() == Place::Sim ? partsOnSim : execution.threads();
  // The squarest rectangles copy the least.
  Index down = 1;
  for (Index divisor = 2; divisor <= parts; ++divisor)
    if (parts % divisor == 0 &&
        rows / divisor + columns * divisor / parts < rows / down + columns * down / parts)
      down = divisor;
  const auto task = [&](Index part) {
    const Range ownRows = partInTiles(rows, kernel.rows, part % down, down);
    const Range ownColumns = partInTiles(columns, kernel.columns, part / down, parts / down);
    if (ownRows.size() > 0 && ownColumns.size() > 0) multiplyPart(real, kernel, ownRows, ownColumns);
  };
  if (execution.place() == Place::Sim)
    forEachScrambled(parts, task);
  else
    forEachPart(execution, parts, task);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): T is a type.
#define F90CUDA_INSTANTIATE(T, name) template void multiplyOnThreads(Execution &, const Product<T> &);
F90CUDA_MATMUL_TYPES(F90CUDA_INSTANTIATE)

} // namespace f90cuda
