// Products with few columns on the CPU, in SIMD lanes. Each thread reads its part of `a` once, where it lies.
#include "f90cuda/launch/parts.h"
#include "matmul_kernels.h"

#include <algorithm>
#include <memory>

namespace f90cuda {
namespace {

/// Some rows of c, for an `a` whose columns have no gaps.
template <class T> class RowBlock {
public:
  static constexpr Index mostRows = 4096 / sizeof(T);

  /// Adds up the terms from `first` to before `end`.
  void multiply(const Product<T> &product, Index top, Index first, Index end) {
    constexpr int together = 4;
    top_ = top;
    rows_ = std::min(mostRows, product.c.rows - top);
    for (Index j = 0; j < product.c.columns; ++j) {
      std::fill_n(sums_[j], rows_, T{});
      std::fill_n(atMost_[j], rows_, 0);
    }
    for (; first + together <= end; first += together) addTerms<together>(product, first);
    for (; first < end; ++first) addTerms<1>(product, first);
  }

  /// Of blocks with the same rows.
  static void store(const Product<T> &product, const RowBlock *blocks, Index count) {
    for (Index j = 0; j < product.c.columns; ++j)
      for (Index i = 0; i < blocks->rows_; ++i) {
        typename Product<T>::Totals totals;
        for (Index part = 0; part < count; ++part)
          totals.merge({blocks[part].sums_[j][i], blocks[part].atMost_[j][i]});
        product.end({blocks->top_ + i, j}, totals);
      }
  }

private:
  /// Several terms share one load and store of the sums.
  template <int Terms> void addTerms(const Product<T> &product, Index k) {
    const T *a = &product.a(top_, k);
    const Index stride = product.a.columnStride, rows = rows_;
    for (Index j = 0; j < product.c.columns; ++j) {
      T factors[Terms];
      for (int term = 0; term < Terms; ++term) factors[term] = product.b(k + term, j);
      for (Index i = 0; i < rows; ++i) {
        typename Product<T>::Totals totals{sums_[j][i], atMost_[j][i]};
        for (int term = 0; term < Terms; ++term) totals.add(a[i + term * stride], factors[term]);
        sums_[j][i] = totals.sum;
        atMost_[j][i] = totals.atMost;
      }
    }
  }

  T sums_[thinColumns][mostRows];
  typename Product<T>::Size atMost_[thinColumns][mostRows];
  Index top_;
  Index rows_;
};

template <class T> typename Product<T>::Totals dotOf(const T *a, const T *b, Index depth) {
  typename Product<T>::Size atMost = 0;
  if constexpr (fortran::ComplexNumber<T>) {
    decltype(a->re) re = 0, im = 0;
#pragma omp simd reduction(+ : re, im, atMost)
    for (Index k = 0; k < depth; ++k) {
      re += a[k].re * b[k].re - a[k].im * b[k].im;
      im += a[k].re * b[k].im + a[k].im * b[k].re;
      atMost += sizeOfFactor(a[k]) * sizeOfFactor(b[k]);
    }
    return {{re, im}, atMost};
  } else {
    T sum = 0;
    // Two registers for each sum, so that an addition need not wait for the one before.
#pragma omp simd reduction(+ : sum, atMost) simdlen(64 / sizeof(T))
    for (Index k = 0; k < depth; ++k) {
      sum += a[k] * b[k];
      atMost += sizeOfFactor(a[k]) * sizeOfFactor(b[k]);
    }
    return {sum, atMost};
  }
}

template <class Task>
[[gnu::target("avx2,fma"), gnu::flatten]] void runWithAvx2(const Task &task, Index first, Index end,
                                                           Index part) {
  task(first, end, part);
}

/// Calls `task(first, end, part)` on each thread, for its share of `count` items.
template <class Task> void share(Execution &execution, Index count, const Task &task) {
  const bool hasAvx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  const Index threads = execution.threads();
  forEachPart(execution, threads, [&](Index part) {
    const Index first = partStart(count, part, threads), end = partStart(count, part + 1, threads);
    hasAvx2 ? runWithAvx2(task, first, end, part) : task(first, end, part);
  });
}

template <class T> void multiplyDownColumns(Execution &execution, const Product<T> &product) {
  const Index rows = product.c.rows, depth = product.a.columns;
  if (rows <= RowBlock<T>::mostRows && rows < depth) {
    const auto blocks = std::make_unique_for_overwrite<RowBlock<T>[]>(execution.threads());
    share(execution, depth,
          [&](Index first, Index end, Index part) { blocks[part].multiply(product, 0, first, end); });
    return RowBlock<T>::store(product, blocks.get(), execution.threads());
  }
  share(execution, rows, [&](Index first, Index end, Index) {
    Product<T> own = product;
    own.c.rows = end;
    for (RowBlock<T> block; first < end; first += block.mostRows) {
      block.multiply(own, first, 0, depth);
      block.store(own, &block, 1);
    }
  });
}

} // namespace

template <class T> bool multiplyThinOnThreads(Execution &execution, const Product<T> &product) {
  constexpr Index leastForLanes = 16;
  if (isColumnMajor(product.a) && product.a.rowStride == 1) {
    multiplyDownColumns(execution, product);
    return true;
  }
  if (product.a.columnStride != 1 || product.b.rowStride != 1 || product.a.columns < leastForLanes ||
      product.c.rows < execution.threads())
    return false;
  share(execution, product.c.rows, [&](Index first, Index end, Index) {
    for (Index i = first; i < end; ++i)
      for (Index j = 0; j < product.c.columns; ++j)
        product.end({i, j}, dotOf(&product.a(i, 0), &product.b(0, j), product.a.columns));
  });
  return true;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): T is a type.
#define F90CUDA_INSTANTIATE(T, name) template bool multiplyThinOnThreads(Execution &, const Product<T> &);
F90CUDA_MATMUL_TYPES(F90CUDA_INSTANTIATE)

} // namespace f90cuda
