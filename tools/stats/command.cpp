#include "command.h"

#include "common/command_line.h"
#include "report.h"
#include "stopwatch.h"

#include <CLI/CLI.hpp>
#include <filesystem>
#include <fmt/format.h>
#include <unistd.h>

namespace f90cuda::stats {
namespace {

struct Options {
  InputOptions input{"-"};
  std::string target = "auto";
  bool population = false;
  bool json = false;
  bool compare = false;
};

std::vector<TargetMode> targetsOf(const Options &options) {
  const TargetMode chosen = *runtime::parseMode(options.target);
  if (!options.compare) return {chosen};
  const std::string &path = options.input.path;
  if (path == "-" || std::filesystem::is_other(path))
    throw std::runtime_error("--compare reads the input once for each target, so it needs a file");
  if (chosen == TargetMode::Gpu || chosen == TargetMode::Sim)
    return {TargetMode::Serial, TargetMode::Cpu, chosen};
  return {TargetMode::Serial, TargetMode::Cpu, TargetMode::Auto};
}

std::vector<Measurement> measureAll(const Options &options, std::ostream *terminal) {
  std::vector<Measurement> runs;
  for (TargetMode target : targetsOf(options)) {
    // Looking for a GPU is much of the cost of starting one.
    const Stopwatch watch;
    if (options.compare && target == TargetMode::Auto) {
      if (!gpuProblem().empty()) break;
      target = TargetMode::Gpu;
    }
    const double lookingSeconds = watch.seconds();
    Measurement &run = runs.emplace_back(measure(options.input, target, terminal));
    run.startSeconds += lookingSeconds;
    run.totalSeconds += lookingSeconds;
    if (!agree(runs.front().moments, run.moments))
      throw std::runtime_error(fmt::format("the targets disagree\nserial: {}{}: {}",
                                           toJson({&runs.front(), 1}, options.population), nameOf(target),
                                           toJson({&run, 1}, options.population)));
  }
  return runs;
}

void run(const Options &options, std::ostream &out, std::ostream &errors) {
  if (options.input.path == "-" && isatty(STDIN_FILENO) != 0)
    errors << "f90cuda-stats: reading the terminal; end with Ctrl-D, or see --help\n";
  const bool onTerminal = &errors == &std::cerr && isatty(STDERR_FILENO) != 0;
  const std::vector<Measurement> runs = measureAll(options, onTerminal ? &errors : nullptr);
  const Measurement &first = runs.front();
  for (const std::string &note : first.notes) errors << "f90cuda-stats: " << note << '\n';
  if (first.missing > 0)
    errors << fmt::format("f90cuda-stats: skipped {:.0f} missing value{} (empty, NA or NaN)\n", first.missing,
                          first.missing > 1 ? "s" : "");
  if (first.moments.count == 1 && !options.population)
    errors << "f90cuda-stats: one value has no sample variance; --population divides by n\n";
  out << (options.json ? toJson(runs, options.population) : toText(runs, options.population));
  if (!out.flush()) throw std::runtime_error("cannot write to the standard output");
}

char delimiterNamed(const std::string &name) {
  if (name == "tab" || name == "\\t") return '\t';
  if (name == "space") return Syntax::blanks;
  if (name.size() != 1 || name.find_first_of("0123456789+-.\"\r\n") == 0)
    throw CLI::ValidationError("--delimiter",
                               "must be tab, space, or a character that is not part of a number");
  return name.front();
}

void describeOptions(CLI::App &app, Options &options) {
  TextOptions &text = options.input.text;
  app.add_option("file", options.input.path,
                 "Text, CSV or .npy, plain or gzipped; the standard input by default");
  app.add_flag("--population", options.population, "Divide the variance by n, not n-1");
  app.add_flag("--json", options.json, "Print JSON, with the count and the times");
  app.add_option("--target", options.target, "Where to run; auto is the one with the lowest total time")
      ->check(CLI::IsMember({"auto", "serial", "cpu", "gpu", "sim"}))
      ->envname("F90CUDA_TARGET")
      ->capture_default_str();
  app.add_flag("--compare", options.compare,
               "Run on every available target, check that they agree, and time them");
  auto *column =
      app.add_option("--column", text.column, "The column to read: its name, or its number from 1");
  app.add_flag("--all-columns", text.allColumns, "Read all of a table's columns together")->excludes(column);
  app.add_option_function<std::string>(
      "--delimiter", [&](const std::string &name) { text.delimiter = delimiterNamed(name); },
      "What separates cells: a character, tab or space");
  app.add_option_function<std::string>(
         "--decimal", [&](const std::string &name) { text.decimal = name == "comma" ? ',' : '.'; },
         "The decimal mark; the other one may then separate thousands")
      ->check(CLI::IsMember({"point", "comma"}));
  app.add_option("--skip", text.skip, "Leave out so many lines at the top")
      ->check(CLI::Range(Index{0}, Index{INT64_MAX}).description(""));
  app.add_option("--comment", text.comments,
                 "What a comment starts with, in place of the usual marks; may be repeated")
      ->allow_extra_args(false);
  app.add_option("--binary", options.input.binary, "The file is a raw array of this type")
      ->check(CLI::IsMember({"f32", "f64"}))
      ->excludes(column, "--skip");
}

} // namespace

int runCommand(int count, const char *const *arguments, std::ostream &out, std::ostream &errors) {
  Options options;
  CLI::App app("Prints the maximum, minimum, mean, variance and standard deviation of a file's numbers.",
               "f90cuda-stats");
  describeOptions(app, options);
  return tools::parseAndRun(app, count, arguments, out, errors, [&] { run(options, out, errors); });
}

} // namespace f90cuda::stats
