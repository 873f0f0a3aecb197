#include "folder.h"
#include "spmv/command.h"

namespace f90cuda::spmv {
namespace {

class Command : public InFolder {
protected:
  void SetUp() override {
    InFolder::SetUp();
    matrix = write("a.mtx", "%%MatrixMarket matrix coordinate real general\n3 2 3\n1 1 1\n1 2 2\n3 2 0.5\n");
  }

  int run(std::vector<std::string> words) {
    words.insert(words.begin(), {"f90cuda-spmv", "--target", "sim"});
    std::vector<const char *> arguments;
    arguments.reserve(words.size());
    for (const std::string &word : words) arguments.push_back(word.c_str());
    std::ostringstream outStream, errorStream;
    const int status =
        runCommand(static_cast<int>(arguments.size()), arguments.data(), outStream, errorStream);
    out = outStream.str();
    errors = errorStream.str();
    return status;
  }

  static testing::AssertionResult contains(const std::string &text, const std::string &part) {
    return testing::AssertionResult(text.find(part) != std::string::npos) << text;
  }

  const std::string timesOnes = "%%MatrixMarket matrix array real general\n3 1\n3\n0\n0.5\n";
  std::string matrix, out, errors;
};

TEST_F(Command, DoesNotReplaceTheMatrix) {
  const std::string before = contentsOf("a.mtx");
  EXPECT_EQ(run({matrix, "-o", matrix}), 1);
  EXPECT_TRUE(contains(errors, "y would replace it"));
  EXPECT_EQ(contentsOf("a.mtx"), before);
}

TEST_F(Command, EveryScheduleGivesTheProduct) {
  for (const std::string schedule : {"thread", "warp", "entry"}) {
    ASSERT_EQ(run({matrix, "--schedule", schedule, "-o", pathOf(schedule)}), 0) << errors;
    EXPECT_EQ(contentsOf(schedule), timesOnes);
    EXPECT_TRUE(contains(out, "schedule  " + schedule));
  }
}

TEST_F(Command, ReportsTheRowsAndComparesSchedules) {
  ASSERT_EQ(run({matrix, "--compare"}), 0) << errors;
  EXPECT_TRUE(contains(out, "3 rows, 2 columns, 3 real entries"));
  EXPECT_TRUE(contains(out, "shortest 0, median 1, mean 1.00, longest 2, deviation 0.82, empty 1"));
  EXPECT_TRUE(contains(out, "sum 3.5,"));
  for (const std::string schedule : {"thread", "warp", "entry"})
    EXPECT_TRUE(contains(out, "compare   " + schedule));
}

TEST_F(Command, ComplexXMakesYComplex) {
  const std::string x = write("x.mtx", "%%MatrixMarket matrix array complex general\n2 1\n1 1\n0 -4\n");
  ASSERT_EQ(run({matrix, "--x", x, "-o", "-"}), 0) << errors;
  EXPECT_EQ(out, "%%MatrixMarket matrix array complex general\n3 1\n1 -7\n0 0\n0 -2\n");
}

TEST_F(Command, WritesThroughALink) {
  std::filesystem::create_symlink(write("real.mtx", "old"), pathOf("link.mtx"));
  ASSERT_EQ(run({matrix, "-o", pathOf("link.mtx")}), 0) << errors;
  EXPECT_EQ(contentsOf("real.mtx"), timesOnes);
}

TEST_F(Command, FailureLeavesNoOutputAndKeepsTheOldOne) {
  const std::string x = write("x.mtx", "%%MatrixMarket matrix array real general\n1 1\n1\n");
  EXPECT_EQ(run({matrix, "--x", x, "-o", pathOf("y.mtx")}), 1);
  EXPECT_TRUE(contains(errors, "is 1 by 1, but x must be 2 by 1"));
  EXPECT_FALSE(std::filesystem::exists(pathOf("y.mtx")));
  EXPECT_EQ(run({pathOf("absent.mtx"), "-o", write("y.mtx", "old")}), 1);
  EXPECT_TRUE(contains(errors, "cannot open"));
  EXPECT_EQ(contentsOf("y.mtx"), "old");
}

TEST_F(Command, NamesWhatIsWrongWithItsArguments) {
  EXPECT_EQ(run({folder}), 1);
  EXPECT_TRUE(contains(errors, "Is a directory"));
  EXPECT_EQ(run({matrix, "-o", pathOf("absent/y.mtx")}), 1);
  EXPECT_TRUE(contains(errors, "cannot write"));
  EXPECT_EQ(run({matrix, "--schedule", "fastest"}), 2);
  EXPECT_TRUE(contains(errors, "fastest"));
}

} // namespace
} // namespace f90cuda::spmv
