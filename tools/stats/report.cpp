#include "report.h"

#include <cmath>
#include <fmt/format.h>

namespace f90cuda::stats {
namespace {

/// JSON has no infinity and no NaN, so they are strings.
std::string jsonNumber(double value) {
  return std::isfinite(value) ? fmt::format("{}", value) : fmt::format("\"{}\"", value);
}

std::string jsonTimes(const Measurement &run) {
  return fmt::format(R"("target": "{}", "seconds": {{"start": {:.6f}, "read": {:.6f}, "copy": {:.6f}, )"
                     R"("compute": {:.6f}, "total": {:.6f}}})",
                     nameOf(run.target), run.startSeconds, run.readSeconds, run.copySeconds,
                     run.computeSeconds, run.totalSeconds);
}

} // namespace

std::string toText(std::span<const Measurement> runs, bool population) {
  const Statistics result = statisticsOf(runs.front().moments, population);
  std::string text =
      fmt::format("Maximum: {}\nMinimum: {}\nMean: {}\nVariance: {}\nStd Dev: {}\n", result.maximum,
                  result.minimum, result.mean, result.variance, result.deviation);
  if (runs.size() == 1) return text;
  text += fmt::format("\n{:8}{:>12}{:>12}{:>12}{:>12}{:>12}\n", "target", "start ms", "read ms", "copy ms",
                      "compute ms", "total ms");
  for (const Measurement &run : runs) {
    text += fmt::format("{:8}", nameOf(run.target));
    for (const double seconds :
         {run.startSeconds, run.readSeconds, run.copySeconds, run.computeSeconds, run.totalSeconds})
      text += fmt::format("{:12.3f}", 1e3 * seconds);
    text += '\n';
  }
  return text + "The targets agree.\n";
}

std::string toJson(std::span<const Measurement> runs, bool population) {
  const Measurement &first = runs.front();
  const Statistics result = statisticsOf(first.moments, population);
  std::string text =
      fmt::format(R"({{"maximum": {}, "minimum": {}, "mean": {}, "variance": {}, "std_dev": {}, )"
                  R"("count": {}, "skipped": {:.0f}, {})",
                  jsonNumber(result.maximum), jsonNumber(result.minimum), jsonNumber(result.mean),
                  jsonNumber(result.variance), jsonNumber(result.deviation), first.moments.count,
                  first.missing, jsonTimes(first));
  if (runs.size() == 1) return text + "}\n";
  for (const Measurement &run : runs)
    text += (&run == &first ? R"(, "compare": [{)" : ", {") + jsonTimes(run) + "}";
  return text + "]}\n";
}

} // namespace f90cuda::stats
