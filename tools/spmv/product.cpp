#include "product.h"

#include "common/gpu_problem.h"
#include "common/standalone.h"
#include "f90cuda/rows.h"
#include "product_body.h"

#include <algorithm>
#include <cstdlib>

namespace f90cuda {
extern Module productModule;
}

namespace f90cuda::spmv {
namespace {

template <class To, class From> std::vector<To> converted(const std::vector<From> &values) {
  std::vector<To> result(values.size());
  std::ranges::transform(values, result.begin(), [](From value) { return fortran::convert<To>(value); });
  return result;
}

template <class T>
Product multiplyAs(const SparseMatrix &a, const Vector &x, const std::vector<RowSchedule> &schedules) {
  constexpr bool isComplex = fortran::ComplexNumber<T>;
  constexpr double timingSeconds = 0.01;
  static RowsKernels kernels{&productModule, isComplex ? "ComplexProduct" : "RealProduct"};
  static std::uint64_t key = 0;
  ++key;
  Standalone target(productModule, static_cast<double>((a.value.size() + a.rows) * 2 * sizeof(T)));
  const ProductBody<T> body{{{target.upload(a.first)}},
                            {{target.upload(a.column)}},
                            {{target.upload(converted<T>(a.value))}},
                            {{target.upload(converted<T>(x.values))}},
                            target.allocate<T>(a.rows)};
  Product product;
  for (const RowSchedule schedule : schedules) {
    Timing timing{.operations = (isComplex ? 8 : 2) * static_cast<double>(a.value.size())};
    timing.seconds = target.secondsFor(
        [&] { timing.choice = runRows(target, kernels, body, a.rows, key, schedule); }, timingSeconds);
    if (product.timings.empty()) product.y = {converted<Value>(target.download(body.y, a.rows)), isComplex};
    product.timings.push_back(timing);
  }
  return product;
}

} // namespace

std::string selectTarget(const std::string &name) {
  std::string chosen = name;
  if (name == "auto" || name == "gpu") {
    const std::string problem = tools::gpuProblem(productModule);
    if (name == "gpu" && !problem.empty()) throw std::runtime_error("no GPU can be used: " + problem);
    chosen = problem.empty() ? "gpu" : "cpu";
  }
  setenv("F90CUDA_TARGET", chosen.c_str(), 1);
  return chosen;
}

Product multiply(const SparseMatrix &a, const Vector &x, const std::vector<RowSchedule> &schedules) {
  return a.isComplex || x.isComplex ? multiplyAs<Value>(a, x, schedules)
                                    : multiplyAs<double>(a, x, schedules);
}

} // namespace f90cuda::spmv
