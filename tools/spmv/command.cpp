#include "command.h"

#include "common/command_line.h"
#include "matrix_market.h"
#include "output_file.h"
#include "product.h"

#include <CLI/CLI.hpp>
#include <cmath>
#include <filesystem>
#include <fmt/format.h>
#include <optional>

namespace f90cuda::spmv {
namespace {

struct Options {
  std::string matrix;
  std::optional<std::string> x;
  std::optional<std::string> output;
  std::string schedule = "auto";
  std::string target = "auto";
  bool compare = false;
};

constexpr RowSchedule fixedSchedules[] = {RowSchedule::Thread, RowSchedule::Warp, RowSchedule::Entry};

std::vector<RowSchedule> schedulesOf(const Options &options) {
  std::vector schedules{RowSchedule::Auto};
  for (const RowSchedule schedule : fixedSchedules) {
    if (options.schedule == nameOf(schedule)) schedules.front() = schedule;
    if (options.compare) schedules.push_back(schedule);
  }
  return schedules;
}

Vector readX(const Options &options, Index length) {
  if (!options.x) return {std::vector(length, Value{1, 0})};
  const SparseMatrix x = readMatrixMarket(*options.x);
  if ((x.rows != 1 && x.columns != 1) || x.rows * x.columns != length)
    throw std::runtime_error(
        fmt::format("'{}' is {} by {}, but x must be {} by 1 to match the columns of '{}'", *options.x,
                    x.rows, x.columns, length, options.matrix));
  return flatten(x);
}

std::string describe(const SparseMatrix &a) {
  const RowLengths lengths = rowLengthsOf(a);
  return fmt::format(
      "matrix    {} rows, {} columns, {} {} entries\n"
      "rows      shortest {}, median {}, mean {:.2f}, longest {}, deviation {:.2f}, empty {}\n",
      a.rows, a.columns, a.value.size(), a.isComplex ? "complex" : "real", lengths.shortest, lengths.median,
      lengths.mean, lengths.longest, lengths.deviation, lengths.empty);
}

std::string describe(const Vector &y) {
  Value sum{};
  double norm = 0;
  for (const Value value : y.values) {
    sum += value;
    norm = std::hypot(norm, value.re, value.im);
  }
  return fmt::format("y         sum {}{}, norm {}\n", sum.re, y.isComplex ? fmt::format("{:+}i", sum.im) : "",
                     norm);
}

std::string describe(const Timing &timing) {
  const Index threads = timing.choice.threadsPerRow;
  return fmt::format("{}{}: {:.1f} us, {:.3g} GFlop/s\n", nameOf(timing.choice.schedule),
                     threads > 1 ? fmt::format(" ({} threads a row)", threads) : "", 1e6 * timing.seconds,
                     timing.operations / timing.seconds / 1e9);
}

void run(const Options &options, std::ostream &out, std::ostream &errors) {
  if (std::error_code ignored;
      options.output && std::filesystem::equivalent(options.matrix, *options.output, ignored))
    throw std::runtime_error(fmt::format("'{}' is the matrix, and y would replace it", *options.output));
  const SparseMatrix a = readMatrixMarket(options.matrix);
  const Vector x = readX(options, a.columns);
  const std::string target = selectTarget(options.target);
  const Product product = multiply(a, x, schedulesOf(options));

  const bool yGoesOut = options.output == "-";
  if (yGoesOut)
    out << toMatrixMarket(product.y);
  else if (options.output)
    writeWhole(*options.output, toMatrixMarket(product.y));
  std::ostream &report = yGoesOut ? errors : out;
  report << describe(a) << describe(product.y) << "target    " << target << '\n';
  for (const Timing &timing : product.timings)
    report << (&timing == product.timings.data() ? "schedule  " : "compare   ") << describe(timing);
  if (!out.flush()) throw std::runtime_error("cannot write to the standard output");
}

} // namespace

int runCommand(int count, const char *const *arguments, std::ostream &out, std::ostream &errors) {
  Options options;
  CLI::App app("Multiplies a sparse matrix by a vector, with the kernels that f90cuda uses for such loops.",
               "f90cuda-spmv");
  app.add_option("matrix", options.matrix, "A Matrix Market file, plain or gzipped")->required();
  app.add_option("--x", options.x, "The vector, as a Matrix Market array; all ones by default");
  app.add_option("-o,--output", options.output, "Where to write y; - for the standard output");
  app.add_option("--schedule", options.schedule, "How rows are spread over threads")
      ->check(CLI::IsMember({"auto", "thread", "warp", "entry"}))
      ->capture_default_str();
  app.add_option("--target", options.target, "Where to run; auto is a GPU if there is one")
      ->check(CLI::IsMember({"auto", "gpu", "cpu", "sim"}))
      ->envname("F90CUDA_TARGET")
      ->capture_default_str();
  app.add_flag("--compare", options.compare, "Time all three schedules as well");
  return tools::parseAndRun(app, count, arguments, out, errors, [&] { run(options, out, errors); });
}

} // namespace f90cuda::spmv
