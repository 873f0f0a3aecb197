// What the runtime takes from its surroundings, and what it leaves there.
#include "fixture.h"
#include "support/json.h"
#include "targets/cores.h"
#include "targets/threads.h"

#include <filesystem>
#include <fstream>
#include <numeric>
#include <sstream>

namespace f90cuda::runtime {
namespace {

Settings settingsFrom(const std::map<std::string, std::string> &variables) {
  return readSettings([&](const char *name) {
    const auto found = variables.find(name);
    return found == variables.end() ? nullptr : found->second.c_str();
  });
}

class Process : public RuntimeTest {
protected:
  Process() {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    // A death test's child comes here again, and must choose the same folder.
    if (!std::getenv(folderVariable)) {
      std::string name = testing::TempDir() + "f90cuda-XXXXXX";
      setenv(folderVariable, mkdtemp(name.data()), 1);
    }
    folder = std::getenv(folderVariable);
  }
  ~Process() override {
    std::filesystem::remove_all(folder);
    unsetenv(folderVariable);
  }

  void put(const std::string &name, const std::string &text) const {
    std::filesystem::create_directories(std::filesystem::path(folder + name).parent_path());
    std::ofstream(folder + name) << text;
  }
  std::string get(const std::string &name) const {
    std::ostringstream text;
    text << std::ifstream(folder + name).rdbuf();
    return text.str();
  }

  static constexpr const char *folderVariable = "RUNTIME_TEST_FOLDER";
  std::string folder;
};

TEST_F(Process, BadSettingsAreNamed) {
  const auto failure = testing::ExitedWithCode(1);
  EXPECT_EXIT(settingsFrom({{"F90CUDA_TARGET", "GPU2"}}), failure, "F90CUDA_TARGET is 'GPU2'");
  EXPECT_EXIT(settingsFrom({{"F90CUDA_PROFILE", "yes"}}), failure, "F90CUDA_PROFILE is 'yes'");
  EXPECT_EXIT(settingsFrom({{"F90CUDA_PROFILE", folder + "/absent/p.json"}}), failure, "No such file");
  EXPECT_EXIT(settingsFrom({{"F90CUDA_SIM_MEMORY", "1G"}}), failure, "F90CUDA_SIM_MEMORY is '1G'");
}

TEST_F(Process, TheGpuTargetNeedsAGpu) {
  const auto startWithoutGpu = [&] {
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    restart({.mode = TargetMode::Gpu});
  };
  EXPECT_EXIT(startWithoutGpu(), testing::ExitedWithCode(1), "no GPU can be used");
}

TEST_F(Process, AutoWithoutAGpuUsesTheCpu) {
  const auto chooseWithoutGpu = [&] {
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    restart({});
    module.image = "";
    std::exit(choose({}, {.operations = 1e13, .parallelism = 1e7}) == Place::Cpu ? 0 : 2);
  };
  EXPECT_EXIT(chooseWithoutGpu(), testing::ExitedWithCode(0), "^$");
}

TEST_F(Process, RanksComeFromTheLauncher) {
  const Settings openMpi = settingsFrom({{"OMPI_COMM_WORLD_RANK", "5"},
                                         {"OMPI_COMM_WORLD_LOCAL_RANK", "1"},
                                         {"OMPI_COMM_WORLD_LOCAL_SIZE", "4"},
                                         {"F90CUDA_PROFILE", folder + "/p.json"}});
  EXPECT_EQ(openMpi.profilePath, folder + "/p.5.json");
  EXPECT_EQ(openMpi.rank->local, 1);
  EXPECT_EQ(openMpi.rank->localCount, 4);
  EXPECT_FALSE(settingsFrom({{"SLURM_PROCID", "0"}}).rank);
  const Settings slurm = settingsFrom(
      {{"SLURM_PROCID", "3"}, {"SLURM_STEP_NUM_TASKS", "8"}, {"SLURM_STEP_TASKS_PER_NODE", "2(x4)"}});
  EXPECT_EQ(slurm.rank->localCount, 2);
  EXPECT_EQ(coreShare(MpiRank{.localCount = 100000}), 1);
}

/// The global rank, the local one, and the number of ranks on the machine.
std::array<int, 3> rankFrom(const std::map<std::string, std::string> &variables) {
  const MpiRank rank = settingsFrom(variables).rank.value();
  return {rank.global, rank.local, rank.localCount};
}

TEST_F(Process, EachLauncherGivesTheLocalRank) {
  const std::map<std::string, std::string> jobs[] = {
      {{"PMI_RANK", "5"}, {"PMI_SIZE", "8"}, {"MPI_LOCALRANKID", "1"}, {"MPI_LOCALNRANKS", "4"}},
      {{"PMIX_RANK", "5"}, {"PALS_RANKID", "5"}, {"PALS_LOCAL_RANKID", "1"}, {"PALS_LOCAL_SIZE", "4"}},
      {{"PALS_RANKID", "5"}, {"PALS_LOCAL_RANKID", "1"}, {"PMI_LOCAL_SIZE", "4"}, {"PMI_SIZE", "8"}},
      {{"MV2_COMM_WORLD_RANK", "5"}, {"MV2_COMM_WORLD_LOCAL_RANK", "1"}, {"MV2_COMM_WORLD_LOCAL_SIZE", "4"}},
      {{"MVP_COMM_WORLD_RANK", "5"}, {"MVP_COMM_WORLD_LOCAL_RANK", "1"}, {"MVP_COMM_WORLD_LOCAL_SIZE", "4"}},
      {{"JSM_NAMESPACE_RANK", "5"}, {"JSM_NAMESPACE_LOCAL_RANK", "1"}, {"JSM_NAMESPACE_LOCAL_SIZE", "4"}},
      {{"FLUX_TASK_RANK", "5"},
       {"FLUX_TASK_LOCAL_ID", "1"},
       {"FLUX_JOB_SIZE", "7"},
       {"FLUX_JOB_NNODES", "2"},
       {"PMI_RANK", "5"},
       {"PMI_SIZE", "7"}},
      {{"PMIX_RANK", "5"}, {"SLURM_LOCALID", "1"}, {"SLURM_STEP_TASKS_PER_NODE", "4(x2)"}},
  };
  for (const auto &job : jobs) EXPECT_EQ(rankFrom(job), (std::array{5, 1, 4})) << job.begin()->first;
}

TEST_F(Process, TheInnerOfTwoLaunchersCounts) {
  EXPECT_EQ(rankFrom({{"PMI_RANK", "5"},
                      {"MPI_LOCALRANKID", "1"},
                      {"MPI_LOCALNRANKS", "4"},
                      {"FLUX_TASK_RANK", "1"},
                      {"FLUX_TASK_LOCAL_ID", "0"}}),
            (std::array{5, 1, 4}));
  EXPECT_EQ(rankFrom({{"MV2_COMM_WORLD_RANK", "5"},
                      {"MV2_COMM_WORLD_LOCAL_RANK", "1"},
                      {"MV2_COMM_WORLD_LOCAL_SIZE", "4"},
                      {"SLURM_PROCID", "0"},
                      {"SLURM_LOCALID", "0"}}),
            (std::array{5, 1, 4}));
}

TEST_F(Process, WrapperScriptsAreNotTheLauncher) {
  using namespace std::string_literals;
  const auto process = [&](int id, int parent, const std::string &variables) {
    put("/proc/" + std::to_string(id) + "/status",
        "Name:\tsh\nPid:\t1\nPPid:\t" + std::to_string(parent) + "\n");
    put("/proc/" + std::to_string(id) + "/environ", "LONG=" + std::string(10000, 'x') + '\0' + variables);
  };
  process(40, 30, "PALS_LOCAL_RANKID=1\0HOME=/\0"s);
  process(30, 20, "HOME=/\0PALS_LOCAL_RANKID=1\0"s);
  process(20, 10, "NOT_PALS_LOCAL_RANKID=1\0PALS_LOCAL_RANKID_TOO=1\0"s);
  const MpiRank rank = settingsFrom({{"PALS_RANKID", "5"}, {"PALS_LOCAL_RANKID", "1"}}).rank.value();
  EXPECT_EQ(launcherOf(rank, 40, folder), 20);
  EXPECT_EQ(launcherOf(rank, 20, folder), 20);
  EXPECT_EQ(launcherOf(rank, 10, folder), 10);
  // A container shows no parent for its first process.
  process(30, 0, "PALS_LOCAL_RANKID=1\0"s);
  EXPECT_EQ(launcherOf(rank, 40, folder), 30);
}

TEST_F(Process, TheTightestControlGroupLimitsTheCores) {
  put("/proc/self/cgroup", "0::/job/step\n");
  put("/sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
  EXPECT_FALSE(cgroupCores(folder));
  put("/sys/fs/cgroup/job/cpu.max", "350000 100000\n");
  EXPECT_EQ(cgroupCores(folder), 3);
  put("/proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/old\n");
  put("/sys/fs/cgroup/cpu/old/cpu.cfs_quota_us", "50000\n");
  put("/sys/fs/cgroup/cpu/old/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cgroupCores(folder), 1);
}

TEST_F(Process, TheProfileIsWrittenAtExit) {
  const auto program = [&](const Settings &settings, bool runRegions) {
    restart(settings);
    int a[100] = {};
    if (runRegions) {
      increment(a, 100);
      hostRead(a);
      choose({updating(spanOf(a, 100)), reading(spanOf(a, 1))});
    }
    std::exit(0);
  };
  const auto success = testing::ExitedWithCode(0);
  const Settings toFile{.mode = TargetMode::Sim, .profilePath = folder + "/p.json"};
  EXPECT_EXIT(program(toFile, false), success, "^$");
  EXPECT_NE(get("/p.json").find(R"("regions": [])"), std::string::npos);
  EXPECT_EXIT(program(toFile, true), success, "^$");
  for (const char *part : {R"({"version": 1, "target": "sim", "bytes_to_device": 400, "bytes_to_host": 4,)",
                           R"({"file": "test.f90", "line": 3, "end_line": 5, "seconds": )",
                           R"("runs": {"serial": 1, "cpu": 0, "gpu": 0, "sim": 1})",
                           R"("declined": {"an array that it writes overlaps another": 1})"})
    EXPECT_NE(get("/p.json").find(part), std::string::npos) << part;
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
  EXPECT_EXIT(program({.mode = TargetMode::Sim, .profileTable = true}, true), success,
              "1 +0 +0 +1  test.f90:3-5");
}

TEST(Json, AnyFileNameIsValidText) {
  EXPECT_EQ(JsonObject().string("file", "a\"\\\n\xc3\xa9\xe9.f90").real("x", 1.0 / 0.0).text(),
            "{\"file\": \"a\\\"\\\\\\u000a\xc3\xa9\\u00e9.f90\", \"x\": null}");
}

TEST(Threads, TheOutermostLoopWithEnoughIterationsIsSplit) {
  EXPECT_EQ(splitFor({2, {0, 0}, {100, 1000}}, 4).loop, 0);
  EXPECT_EQ(splitFor({2, {0, 0}, {5, 1000}}, 4).loop, 1);
  const Split longest = splitFor({3, {0, 0, 0}, {2, 5, 3}}, 16);
  EXPECT_EQ(longest.loop, 1);
  EXPECT_EQ(longest.parts, 5);
  EXPECT_EQ(splitFor({}, 4).parts, 1);
}

TEST(Threads, PartsCoverTheLoopInOrder) {
  std::vector<int> owner(103, -1);
  const auto task = [](void *context, const Box &part, int number) {
    for (Index i = part.begin[0]; i < part.end[0]; ++i) static_cast<int *>(context)[i] += number + 1;
  };
  runInParallel({1, {2}, {103}}, 3, task, owner.data());
  EXPECT_TRUE(std::is_sorted(owner.begin(), owner.end()));
  for (const auto &[number, count] : {std::pair{-1, 2}, {0, 34}, {1, 34}, {2, 33}})
    EXPECT_EQ(std::count(owner.begin(), owner.end(), number), count);
}

TEST(Threads, ALargeCopyIsWhole) {
  std::vector<int> from(500001);
  std::iota(from.begin(), from.end(), 1);
  std::vector<int> to(from.size());
  copyWithThreads(to.data(), from.data(), from.size() * sizeof(int), true);
  EXPECT_EQ(to, from);
  std::fill(to.begin(), to.end(), 0);
  copyWithThreads(to.data(), from.data(), from.size() * sizeof(int));
  EXPECT_EQ(to, from);
}

} // namespace
} // namespace f90cuda::runtime
