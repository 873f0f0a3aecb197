#include "support/mpi_rank.h"

#include "support/whole_files.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace f90cuda::runtime {
namespace {

struct RankVariables {
  const char *global;
  const char *local;
  const char *localCount; ///< Null if the launcher does not say.
};

/// One launcher may run under another, whose variables then describe a daemon or a batch script. So those of
/// MPI libraries come before those of resource managers.
constexpr RankVariables launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"PMI_RANK", "MPI_LOCALRANKID", "MPI_LOCALNRANKS"}, // Hydra, of MPICH and Intel MPI
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
    {"MVP_COMM_WORLD_RANK", "MVP_COMM_WORLD_LOCAL_RANK", "MVP_COMM_WORLD_LOCAL_SIZE"}, // MVAPICH 3
    {"FLUX_TASK_RANK", "FLUX_TASK_LOCAL_ID", nullptr},
    {"JSM_NAMESPACE_RANK", "JSM_NAMESPACE_LOCAL_RANK", "JSM_NAMESPACE_LOCAL_SIZE"}, // jsrun
    {"PALS_RANKID", "PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE"},
    {"PMI_RANK", "PMI_LOCAL_RANK", "PMI_LOCAL_SIZE"},
    {"PMIX_RANK", "PMI_LOCAL_RANK", "PMI_LOCAL_SIZE"},
};

/// For a launcher that does not give the number of ranks on this machine under a name of its own.
int estimateLocalCount(const VariableLookup &environment) {
  if (const std::optional<int> count = numberOf(environment, "PMI_LOCAL_SIZE")) return *count;
  const int tasks = numberOf(environment, "FLUX_JOB_SIZE").value_or(0);
  const int nodes = numberOf(environment, "FLUX_JOB_NNODES").value_or(0);
  if (tasks > 0 && nodes > 0) return (tasks - 1) / nodes + 1;
  if (const std::optional<int> count = numberOf(environment, "SLURM_STEP_TASKS_PER_NODE")) return *count;
  return numberOf(environment, "PMI_SIZE").value_or(1);
}

/// Under Slurm, or a launcher that gives only the global rank.
std::optional<MpiRank> readOtherRank(const VariableLookup &environment) {
  const auto rankIn = [&](const char *name) -> std::optional<MpiRank> {
    const std::optional<int> global = numberOf(environment, name);
    if (!global) return std::nullopt;
    return MpiRank{*global, numberOf(environment, "SLURM_LOCALID").value_or(*global),
                   std::max(1, estimateLocalCount(environment)), name};
  };
  for (const char *name : {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"})
    if (const std::optional<MpiRank> rank = rankIn(name)) return rank;
  // Slurm numbers a batch script too, and that is not a rank.
  return numberOf(environment, "SLURM_STEP_NUM_TASKS") > 1 ? rankIn("SLURM_PROCID") : std::nullopt;
}

/// False too if the process is another user's, as a resource manager's daemon is.
bool startedWithVariable(const std::string &folder, const std::string &name) {
  std::FILE *file = std::fopen((folder + "/environ").c_str(), "re");
  if (!file) return false;
  const std::string prefix = name + "=";
  char *entry = nullptr;
  std::size_t capacity = 0;
  bool found = false;
  while (!found && getdelim(&entry, &capacity, '\0', file) > 0)
    found = std::string_view(entry).starts_with(prefix);
  std::free(entry);
  std::fclose(file);
  return found;
}

pid_t parentOf(const std::string &folder) {
  constexpr std::string_view key = "\nPPid:\t";
  const std::string status = readSmallFile(folder + "/status");
  pid_t parent = 0;
  if (const std::size_t at = status.find(key); at != std::string::npos)
    std::from_chars(status.data() + at + key.size(), status.data() + status.size(), parent);
  return parent;
}

} // namespace

std::optional<MpiRank> readRank(const VariableLookup &environment) {
  for (const RankVariables &names : launchers) {
    const std::optional<int> global = numberOf(environment, names.global);
    const std::optional<int> local = global ? numberOf(environment, names.local) : std::nullopt;
    if (!local) continue;
    const std::optional<int> count =
        names.localCount ? numberOf(environment, names.localCount) : std::nullopt;
    return MpiRank{*global, *local, std::max(1, count ? *count : estimateLocalCount(environment)),
                   names.local};
  }
  return readOtherRank(environment);
}

pid_t launcherOf(const MpiRank &rank, pid_t parent, const std::string &root) {
  while (rank.variable) {
    const std::string folder = root + "/proc/" + std::to_string(parent);
    const pid_t next = startedWithVariable(folder, rank.variable) ? parentOf(folder) : 0;
    if (next <= 0) break;
    parent = next;
  }
  return parent;
}

} // namespace f90cuda::runtime
