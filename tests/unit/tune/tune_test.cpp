// f90cuda-tune, without a GPU.
#include "tune/command.h"
#include "tune/devices.h"
#include "tune/output.h"

#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <sstream>

namespace f90cuda::tune {
namespace {

namespace fs = std::filesystem;

bool has(const std::string &text, const std::string &part) { return text.find(part) != std::string::npos; }

class Command : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_NE(mkdtemp(folder.data()), nullptr);
    setenv("XDG_CACHE_HOME", folder.c_str(), 1);
  }
  void TearDown() override { fs::remove_all(folder); }

  int run(std::vector<const char *> arguments) {
    arguments.insert(arguments.begin(), {"f90cuda-tune", "--quick", "--no-gpu"});
    return runCommand(static_cast<int>(arguments.size()), arguments.data(), out, errors);
  }

  std::string folder = testing::TempDir() + "tune-XXXXXX";
  std::ostringstream out;
  std::ostringstream errors;
};

TEST_F(Command, StoresAProfileThatTheRuntimeLoads) {
  ASSERT_EQ(run({}), 0) << errors.str();
  const runtime::Tuning tuning = runtime::loadTuning(folder + "/f90cuda/machine-profile");
  EXPECT_EQ(tuning.cpu, runtime::cpuIdentity());
  EXPECT_EQ(tuning.gpu, "");
  EXPECT_GE(tuning.machine.cpu.memoryBytes, tuning.machine.cpu.coreBytes);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder + "/f90cuda"), {}), 1);
  for (const char *row : {"cpu arithmetic", "cpu bandwidth", "cpu random", "cpu launch"})
    EXPECT_TRUE(has(out.str(), row)) << row;
}

TEST_F(Command, ADryRunStoresNothingAndKeepsProgressOutOfItsData) {
  ASSERT_EQ(run({"--dry-run", "--csv"}), 0) << errors.str();
  EXPECT_TRUE(fs::is_empty(folder));
  EXPECT_TRUE(out.str().starts_with("device,quantity,threads,blocks,work,rate,unit\ncpu,arithmetic,"));
  EXPECT_TRUE(has(errors.str(), "settings"));
}

TEST_F(Command, FailsBeforeMeasuringIfItCannotStore) {
  std::ofstream(folder + "/f90cuda") << "a file";
  EXPECT_EQ(run({}), 1);
  EXPECT_TRUE(errors.str().starts_with("f90cuda-tune: error: cannot write '" + folder)) << errors.str();
}

TEST_F(Command, RefusesTwoFormats) { EXPECT_EQ(run({"--json", "--csv"}), 2); }

TEST(Output, ShowsTheBestSettingAndItsShareOfThePeak) {
  const Findings findings{
      .tuning = {.cpu = "A", .gpu = "B"},
      .sweeps = {{"gpu", "bandwidth", "GB/s", 2e12, {{{64, 10, 1}, 5e11}, {{256, 80, 4}, 1.5e12}}}}};
  EXPECT_TRUE(has(toSummary(findings), "1500.00 GB/s         75%     256      80     4\n"))
      << toSummary(findings);
  EXPECT_TRUE(has(toJson(findings),
                  R"("peak": 2000, "best": {"threads": 256, "blocks": 80, "work": 4, "rate": 1500})"));
  EXPECT_TRUE(
      toCsv(findings).ends_with("\ngpu,bandwidth,64,10,1,500,GB/s\ngpu,bandwidth,256,80,4,1500,GB/s\n"));
}

TEST(Shapes, LeaveTheDefaultsOnlyForAClearGain) {
  const auto choose = [](double rate) {
    return chooseShapes(
        {{{256}, 100}, {{128}, rate}},
        {{{256, 800, 4}, 100}, {{256, 400, 4}, rate}, {{256, 200, 4}, 60}, {{512, 100, 4}, 200}});
  };
  EXPECT_EQ(choose(102).loopThreads, 256U);
  EXPECT_EQ(choose(102).streamingBlocks, 0U);
  EXPECT_EQ(choose(110).loopThreads, 128U);
  EXPECT_EQ(choose(110).streamingBlocks, 400U);
}

TEST(Probes, AWrongResultIsAnError) {
  EXPECT_NO_THROW(checkMean("a probe", 0.501, 0.5));
  EXPECT_THROW(checkMean("a probe", 0, 0.5), std::runtime_error);
}

} // namespace
} // namespace f90cuda::tune
