#include "targets/cores.h"

#include "support/openmp.h"
#include "support/whole_files.h"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <sched.h>
#include <unistd.h>

namespace f90cuda::runtime {
namespace {

/// Reads "QUOTA PERIOD", where a quota of "max" or -1 means none.
int coresOfQuota(const std::string &text) {
  char *rest = nullptr;
  const long long quota = std::strtoll(text.c_str(), &rest, 10);
  const long long period = std::strtoll(rest, nullptr, 10);
  if (quota <= 0 || period <= 0) return INT_MAX;
  return static_cast<int>(std::clamp<long long>(quota / period, 1, INT_MAX));
}

int coresOfGroup(const std::string &mount, std::string group, bool unified) {
  int cores = INT_MAX;
  while (true) {
    const std::string folder = mount + group;
    cores = std::min(cores, coresOfQuota(unified ? readSmallFile(folder + "/cpu.max")
                                                 : readSmallFile(folder + "/cpu.cfs_quota_us") + " " +
                                                       readSmallFile(folder + "/cpu.cfs_period_us")));
    const std::size_t slash = group.rfind('/');
    if (slash == std::string::npos) return cores;
    group.erase(slash);
  }
}

int coresOfProcess() {
  const std::optional<cpu_set_t> cores = allowedCores();
  return cores ? CPU_COUNT(&*cores) : static_cast<int>(std::max(sysconf(_SC_NPROCESSORS_ONLN), 1L));
}

/// A rank may be bound to a few cores. The launcher that started it has all of the job's.
int coresOfLauncher(const MpiRank &rank) {
  cpu_set_t mask;
  const int launcher =
      sched_getaffinity(launcherOf(rank, getppid()), sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : 0;
  return std::max(launcher, coresOfProcess());
}

} // namespace

std::optional<cpu_set_t> allowedCores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return std::nullopt;
  openmp::addPlaces(cores);
  return cores;
}

std::optional<int> cgroupCores(const std::string &root) {
  const std::string groups = readSmallFile(root + "/proc/self/cgroup");
  int cores = INT_MAX;
  // Each line is ID:CONTROLLERS:PATH, and version 2 lists no controllers.
  for (std::size_t begin = 0, end = 0; begin < groups.size(); begin = end + 1) {
    end = std::min(groups.find('\n', begin), groups.size());
    const std::string line = groups.substr(begin, end - begin);
    const std::size_t first = line.find(':');
    const std::size_t second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    const std::string controllers = line.substr(first + 1, second - first - 1);
    const std::string group = line.substr(second + 1);
    if (controllers.empty())
      cores = std::min(cores, coresOfGroup(root + "/sys/fs/cgroup", group, true));
    else if (("," + controllers + ",").find(",cpu,") != std::string::npos)
      cores = std::min(cores, coresOfGroup(root + "/sys/fs/cgroup/cpu", group, false));
  }
  return cores == INT_MAX ? std::nullopt : std::optional(cores);
}

int coreShare(const std::optional<MpiRank> &rank) {
  const int quota = cgroupCores().value_or(INT_MAX);
  const int share = rank ? std::max(1, std::min(quota, coresOfLauncher(*rank)) / rank->localCount) : quota;
  return std::min(share, coresOfProcess());
}

} // namespace f90cuda::runtime
