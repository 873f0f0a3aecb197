// Prints the rate of each kernel on the target that F90CUDA_TARGET names, by default a GPU. The data is there
// already.
#include "f90cuda/matmul.h"
#include "f90cuda/scan.h"
#include "f90cuda/scatter.h"
#include "sparse_case.h"

#include <cstdio>
#include <cstdlib>
#include <random>

namespace f90cuda {
namespace {

template <class Step>
void report(Standalone &target, const char *name, double amount, const char *unit, Step step) {
  std::printf("%-28s %9.1f %s\n", name, amount / target.secondsFor(step) / 1e9, unit);
}

/// Row lengths that follow a power law, as in a graph of links.
std::vector<int> powerLawRows(Index entries) {
  std::mt19937 random(entries);
  std::vector<int> first{0};
  while (first.back() < entries)
    first.push_back(first.back() + static_cast<int>(100000 / (random() % 100000 + 1)));
  return first;
}

void reportSparse(const char *name, const std::vector<int> &first) {
  Standalone target(benchmarkModule);
  const SparseCase product(target, first);
  report(target, name, 2.0 * product.entries, "GFlop/s", [&] { product.run(RowSchedule::Auto); });
}

void reportStreams(Index count) {
  Standalone target(benchmarkModule);
  RandomStream stream;
  if (!randomAvailable(target) || !scanAvailable(target) || !stream.open())
    throw std::runtime_error("the random or scan kernels are not available");
  auto *x = target.allocate<double>(count + 1);
  auto *singles = target.allocate<float>(count);
  report(target, "random, real(4)", count, "G/s", [&] { stream.fill(target, singles, count); });
  report(target, "random, real(8)", count, "G/s", [&] { stream.fill(target, x, count); });
  static Kernel darts{&benchmarkModule, "ThrowDarts_kernel"};
  report(target, "random, in a loop", 2.0 * count, "G/s",
         [&] { runDrawing(target, darts, stream, ThrowDarts{}, count, 2); });

  static Kernel histogram{&benchmarkModule, "CountIntoBins_kernel"};
  for (const auto &[name, bins] : {std::pair{"histogram, 16 bins", 16},
                                   {"histogram, 256 bins", 256},
                                   {"histogram, 1000000 bins", 1000000}}) {
    const CountIntoBins body{{{x}}, {target.upload(std::vector<std::int64_t>(bins))}, 1.0 * bins};
    report(target, name, 8.0 * count, "GB/s",
           [&, bins = bins] { runHistogram(target, histogram, body, count, body.counts.origin, bins); });
  }
  target.zero(x, count * sizeof *x);
  report(target, "scan, real(8)", 16.0 * count, "GB/s", [&] { exclusiveScan(target, x, count); });
}

void reportMatmul(Index side) {
  Standalone target(benchmarkModule);
  RandomStream stream;
  if (!matmulAvailable(target) || !randomAvailable(target) || !stream.open())
    throw std::runtime_error("the matmul kernels are not available");
  const auto square = [&] {
    const MatrixView<double> view{target.allocate<double>(side * side), side, side, 1, side};
    stream.fill(target, view.data, side * side);
    return view;
  };
  const MatrixView<double> a = square(), b = square(), c = square();
  const MatrixView<double> reversed{a.data + side - 1, side, side, -1, side};
  const MatrixView<double> x{b.data, side, 1, 1, side}, y{c.data, side, 1, 1, side};
  const double elements = 1.0 * side * side;
  report(target, "matmul", 2 * elements * side, "GFlop/s", [&] { matmul(target, c, a, b); });
  report(target, "matmul, odd strides", 2 * elements * side, "GFlop/s",
         [&] { matmul(target, c, reversed, b); });
  report(target, "matrix times vector", 8 * elements, "GB/s", [&] { matmul(target, y, a, x); });
  report(target, "transpose times vector", 8 * elements, "GB/s",
         [&] { matmul(target, y, a.transposed(), x); });
}

void reportAll() {
  const bool onGpu = Standalone(benchmarkModule).place() == Place::Gpu;
  const Index entries = Index{1} << (onGpu ? 26 : 24);
  reportSparse("sparse, rows of 4", evenRows(entries / 4, entries));
  reportSparse("sparse, 4 rows", evenRows(4, entries));
  reportSparse("sparse, half in one row", evenRows(entries / 16, entries, entries / 2));
  reportSparse("sparse, power law", powerLawRows(entries));
  reportStreams(4 * entries - 57);
  reportMatmul(onGpu ? 8192 : 2000);
}

} // namespace
} // namespace f90cuda

int main() try {
  setenv("F90CUDA_TARGET", "gpu", 0);
  f90cuda::reportAll();
} catch (const std::exception &error) {
  std::fprintf(stderr, "rates: %s\n", error.what());
  return 1;
}
