#include "command.h"

#include "common/command_line.h"
#include "devices.h"
#include "output.h"
#include "support/whole_files.h"

#include <CLI/CLI.hpp>
#include <cstring>
#include <filesystem>
#include <unistd.h>

namespace f90cuda::tune {
namespace {

struct Options {
  bool json = false;
  bool csv = false;
  bool noGpu = false;
  bool dryRun = false;
  bool quick = false;
};

[[noreturn]] void failToWrite(const std::string &path, int cause) {
  throw std::runtime_error("cannot write '" + path + "': " + std::strerror(cause));
}

/// Comes first, so that nobody waits for figures that cannot be kept.
std::string preparePath() {
  std::string path = runtime::tuningPath(std::getenv);
  if (path.empty())
    throw std::runtime_error(
        "there is nowhere for the profile: neither XDG_CACHE_HOME nor HOME is an absolute path");
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error || access(folder.c_str(), W_OK | X_OK) != 0) failToWrite(path, error ? error.value() : errno);
  return path;
}

void run(const Options &options, std::ostream &out, std::ostream &errors) {
  const std::string path = options.dryRun ? "" : preparePath();
  const Meter meter(options.quick ? Effort{.period = 5e-4, .sweepSeconds = 0.5, .shrink = 16} : Effort{},
                    errors);
  Findings findings;
  measureCpu(meter, findings);
  if (!options.noGpu)
    if (const std::string problem = measureGpu(meter, findings); !problem.empty())
      meter.announce("no GPU was measured: " + problem);

  out << (options.json ? toJson(findings) : options.csv ? toCsv(findings) : toSummary(findings));
  const bool printed = static_cast<bool>(out.flush());
  if (!options.dryRun) {
    if (!runtime::writeAtomically(path, toText(findings.tuning))) failToWrite(path, errno);
    meter.announce("wrote " + path);
  }
  if (!printed) throw std::runtime_error("cannot write to the standard output");
}

} // namespace

int runCommand(int count, const char *const *arguments, std::ostream &out, std::ostream &errors) {
  Options options;
  CLI::App app(
      "Measures this machine, and stores the profile by which f90cuda's programs choose where to run.",
      "f90cuda-tune");
  CLI::Option *json = app.add_flag("--json", options.json, "Print every sweep and cost as JSON");
  app.add_flag("--csv", options.csv, "Print every sweep as CSV")->excludes(json);
  app.add_flag("--no-gpu", options.noGpu, "Measure only the CPU");
  app.add_flag("--dry-run", options.dryRun, "Leave the stored profile as it is");
  app.add_flag("--quick", options.quick, "Use smaller probes, whose figures are rough");
  return tools::parseAndRun(app, count, arguments, out, errors, [&] { run(options, out, errors); });
}

} // namespace f90cuda::tune
