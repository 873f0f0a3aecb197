#include "support/settings.h"

#include "support/messages.h"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cmath>
#include <cstring>
#include <iterator>
#include <unistd.h>

namespace f90cuda::runtime {
namespace {

constexpr const char *modeNames[] = {"auto", "serial", "cpu", "gpu", "sim"};
constexpr std::string_view forecastName = "forecast";

std::optional<int> positiveNumber(const VariableLookup &environment, const char *name) {
  const std::optional<int> number = numberOf(environment, name);
  return number > 0 ? number : std::nullopt;
}

std::string profilePath(std::string name, const std::optional<MpiRank> &rank) {
  constexpr std::string_view extension = ".json";
  if (!name.ends_with(extension))
    fatal("F90CUDA_PROFILE is '%s', but must be 0, 1 or a file name that ends in .json", name.c_str());
  if (rank) name.insert(name.size() - extension.size(), "." + std::to_string(rank->global));
  // The program may change its directory before it ends.
  char folder[PATH_MAX] = "";
  const bool isKnown = name.starts_with('/') || getcwd(folder, sizeof folder);
  const std::string path = name.starts_with('/') ? name : folder + ("/" + name);
  if (!isKnown || access(path.substr(0, path.rfind('/') + 1).c_str(), W_OK | X_OK) != 0)
    fatal("cannot write the profile '%s': %s", name.c_str(), std::strerror(errno));
  return path;
}

std::size_t parseSimMemory(const std::string &text) {
  std::size_t bytes = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), bytes);
  if (error != std::errc() || *end != '\0')
    fatal("F90CUDA_SIM_MEMORY is '%s', but must be a number of bytes", text.c_str());
  return bytes;
}

double parseTolerance(const std::string &text) {
  double tolerance = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), tolerance);
  if (error != std::errc() || *end != '\0' || !std::isfinite(tolerance) || tolerance < 0)
    fatal("F90CUDA_VERIFY_TOLERANCE is '%s', but must be a number such as 1e-6, or 0", text.c_str());
  return tolerance;
}

} // namespace

std::optional<TargetMode> parseMode(std::string_view name) {
  if (name.empty()) return TargetMode::Auto;
  if (name == forecastName) return TargetMode::Sim;
  for (std::size_t i = 0; i < std::size(modeNames); ++i)
    if (name == modeNames[i]) return static_cast<TargetMode>(i);
  return std::nullopt;
}

const char *nameOf(TargetMode mode) { return modeNames[static_cast<int>(mode)]; }

Settings readSettings(const VariableLookup &environment) {
  Settings settings;
  const std::string target = valueOf(environment, "F90CUDA_TARGET");
  const std::optional<TargetMode> mode = parseMode(target);
  if (!mode)
    fatal("F90CUDA_TARGET is '%s', but must be auto, gpu, cpu, sim or serial, or forecast", target.c_str());
  settings.mode = *mode;
  settings.forecasts = target == forecastName;
  settings.rank = readRank(environment);
  settings.threadCount = positiveNumber(environment, "OMP_NUM_THREADS");
  settings.threadLimit = positiveNumber(environment, "OMP_THREAD_LIMIT");
  settings.threadsSpin = strcasecmp(valueOf(environment, "OMP_WAIT_POLICY").c_str(), "passive") != 0;

  const std::string profile = valueOf(environment, "F90CUDA_PROFILE");
  if (profile == "1" || (profile.empty() && settings.forecasts))
    settings.profileTable = true;
  else if (!profile.empty() && profile != "0")
    settings.profilePath = profilePath(profile, settings.rank);

  if (const std::string limit = valueOf(environment, "F90CUDA_SIM_MEMORY"); !limit.empty())
    settings.simMemory = parseSimMemory(limit);

  const std::string device = valueOf(environment, "F90CUDA_AUTO_DEVICE");
  settings.simStandsForGpu = device == "sim";
  if (!settings.simStandsForGpu && !device.empty() && device != "gpu")
    fatal("F90CUDA_AUTO_DEVICE is '%s', but must be gpu or sim", device.c_str());

  const std::string verify = valueOf(environment, "F90CUDA_VERIFY");
  settings.verify = verify == "1";
  if (!settings.verify && !verify.empty() && verify != "0")
    fatal("F90CUDA_VERIFY is '%s', but must be 0 or 1", verify.c_str());
  if (const std::string tolerance = valueOf(environment, "F90CUDA_VERIFY_TOLERANCE"); !tolerance.empty())
    settings.verifyTolerance = parseTolerance(tolerance);
  settings.serialLines = LineList(valueOf(environment, "F90CUDA_SERIAL"));
  // Whoever sets this is looking for the one kernel that fails.
  settings.mergesLaunches = valueOf(environment, "CUDA_LAUNCH_BLOCKING") != "1";
  return settings;
}

} // namespace f90cuda::runtime
