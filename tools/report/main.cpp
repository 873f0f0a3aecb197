// f90cuda-report: profiles to one page of HTML.
#include "common/command_line.h"
#include "page.h"
#include "support/whole_files.h"

#include <cstring>
#include <filesystem>
#include <iostream>

namespace f90cuda::report {
namespace {

struct Options {
  std::vector<std::string> profiles;
  std::vector<std::string> folders;
  std::string output = "report.html";
};

void refuseToReplace(const std::string &input, const std::string &output) {
  if (std::error_code absent; std::filesystem::equivalent(input, output, absent))
    throw std::runtime_error("the output '" + output + "' is one of the inputs");
}

void makeReport(const Options &options) {
  if (std::filesystem::exists(options.output) && !std::filesystem::is_regular_file(options.output))
    throw std::runtime_error("the output '" + options.output + "' is not a plain file");
  for (const std::string &profile : options.profiles) refuseToReplace(profile, options.output);
  const Run run = readRun(options.profiles);
  for (const auto &[name, path] : run.sources) refuseToReplace(path, options.output);
  const Listing listing(run, options.folders);
  if (!runtime::writeAtomically(options.output, pageOf(run, listing)))
    throw std::runtime_error("cannot write '" + options.output + "': " + std::strerror(errno));
  if (const std::vector<std::string> missing = listing.missing(); !missing.empty())
    std::cerr << "f90cuda-report: warning: " << missing.size() << " of the sources, such as '"
              << missing.front() << "', could not be read: give their folder with --source\n";
}

} // namespace
} // namespace f90cuda::report

int main(int argc, char **argv) try {
  f90cuda::report::Options options;
  CLI::App app("Makes one page of the profiles that F90CUDA_PROFILE=NAME.json wrote in one run.",
               "f90cuda-report");
  app.add_option("PROFILE", options.profiles, "The profile of each rank")->required();
  app.add_option("-o,--output", options.output, "The page to write")->capture_default_str();
  app.add_option("--source", options.folders, "A folder in which to look for the sources first")
      ->check(CLI::ExistingDirectory)
      ->allow_extra_args(false);
  return f90cuda::tools::parseAndRun(app, argc, argv, std::cout, std::cerr, [&] { makeReport(options); });
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
