#include "driver/link_survey.h"

#include "driver/toolchain.h"

#include <gtest/gtest.h>

namespace f90cuda::driver {
namespace {

class Link : public testing::Test {
protected:
  std::string compile(const std::string &code) {
    const std::string stem = tools.scratch() / std::to_string(++count_);
    support::writeFile(stem + ".c", code);
    EXPECT_EQ(run(tools.loud("test", {tools.gfortran(), "-w", "-c", stem + ".c", "-o", stem + ".o"})).status,
              0);
    return stem + ".o";
  }

  /// Stands for a translated file that defines `solve_`.
  std::string translated(const std::string &attribute = "") {
    return compile("void f90cuda2_load(void); const char f90cuda2_marker_solve_ = 1;" + attribute +
                   " void solve_(void) { f90cuda2_load(); }");
  }

  static LinkSurvey survey(const Arguments &arguments) {
    const CommandLine line = parseCommandLine(arguments);
    return {line, line.inputs};
  }

  Toolchain tools;

private:
  int count_ = 0;
};

TEST_F(Link, FindsForeignCode) {
  EXPECT_FALSE(survey({translated(), compile("int one(void) { return 1; }"), compile("int table[9];")})
                   .hasForeignCode());
  EXPECT_TRUE(survey({compile("extern int a[]; int first(void) { return a[0]; }")}).hasForeignCode());
  EXPECT_TRUE(survey({compile("__attribute__((constructor)) static void early(void) {}")}).hasForeignCode());
}

TEST_F(Link, RulesOutExitHandlersOnlyIfItSeesEverything) {
  const std::string ours = translated();
  EXPECT_FALSE(survey({ours, "-lm", "-llapack", "/lib/libblas.so.3"}).mayHaveExitHandlers());
  EXPECT_TRUE(survey({ours, "-lplugin"}).mayHaveExitHandlers());
  EXPECT_TRUE(survey({ours, compile("int atexit(); void f(void) { atexit(f); }")}).mayHaveExitHandlers());
  EXPECT_TRUE(
      survey({ours, compile("__attribute__((destructor)) static void late(void) {}")}).mayHaveExitHandlers());
}

TEST_F(Link, SeesWhenATranslatedRoutineMayLose) {
  const std::string ours = translated(), theirs = compile("void solve_(void) {}");
  EXPECT_TRUE(survey({"-Wl,-z,muldefs", theirs, ours}).mayReplaceRoutine());
  EXPECT_FALSE(survey({"-Wl,--allow-multiple-definition", ours, theirs}).mayReplaceRoutine());
  EXPECT_TRUE(survey({translated("__attribute__((weak))"), theirs}).mayReplaceRoutine());
  EXPECT_TRUE(survey({ours, "-Xlinker", "--wrap", "-Xlinker", "solve_"}).mayReplaceRoutine());
  EXPECT_TRUE(survey({ours, "-Wl,--defsym=solve_=other"}).mayReplaceRoutine());
  EXPECT_FALSE(survey({ours, "-Wl,--wrap=write"}).mayReplaceRoutine());
}

} // namespace
} // namespace f90cuda::driver
