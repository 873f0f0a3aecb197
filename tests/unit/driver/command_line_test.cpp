#include "driver/command_line.h"

#include "support/files.h"

#include <gtest/gtest.h>

namespace f90cuda::driver {
namespace {

Action actionOf(const Arguments &arguments) { return parseCommandLine(arguments).action; }

TEST(CommandLine, SeparatesOwnOptionsFlagsAndInputs) {
  const CommandLine line = parseCommandLine({"-O2", "--explain=json", "-I", "a b", "-Ic", "--emit=out",
                                             "x.f90", "--no-gpu", "--strict-fp", "-oprog", "y.o", "-l", "m"});
  EXPECT_EQ(wordsOf(line.flags), (Arguments{"-O2", "-I", "a b", "-I", "c"}));
  EXPECT_EQ(line.forwarded, (Arguments{"-O2", "-I", "a b", "-Ic", "x.f90", "-oprog", "y.o", "-l", "m"}));
  EXPECT_EQ(line.output, "prog");
  EXPECT_EQ(line.explain, Explain::Json);
  EXPECT_EQ(line.emitFolder, "out");
  EXPECT_FALSE(line.gpu);
  EXPECT_TRUE(line.strictFp);
  ASSERT_EQ(line.inputs.size(), 3U);
  EXPECT_EQ(line.inputs[0].kind, InputKind::Fortran);
  EXPECT_EQ(line.inputs[1].kind, InputKind::LinkerFile);
  EXPECT_EQ(line.inputs[2].words(), Arguments{"-lm"});
}

TEST(CommandLine, AValueIsNeitherAnInputNorAnOption) {
  const CommandLine line =
      parseCommandLine({"-MT", "a.f90", "-Xlinker", "-E", "-Xlinker", "--shared", "b.o"});
  EXPECT_EQ(line.action, Action::Link);
  ASSERT_EQ(line.inputs.size(), 3U);
  EXPECT_EQ(line.inputs[0].words(), (Arguments{"-Xlinker", "-E"}));
  EXPECT_EQ(line.inputs[1].words(), (Arguments{"-Xlinker", "--shared"}));
}

TEST(CommandLine, ALanguageHoldsUntilTheNext) {
  const CommandLine line =
      parseCommandLine({"-x", "f95", "a.txt", "-", "-xc", "b.f90", "-x", "none", "c.txt"});
  ASSERT_EQ(line.inputs.size(), 4U);
  EXPECT_EQ(line.inputs[0].kind, InputKind::Fortran);
  EXPECT_EQ(line.inputs[0].words(), (Arguments{"-x", "f95", "a.txt"}));
  EXPECT_EQ(line.inputs[1].kind, InputKind::OtherSource);
  EXPECT_EQ(line.inputs[2].kind, InputKind::OtherSource);
  EXPECT_EQ(line.inputs[3].kind, InputKind::LinkerFile);
}

TEST(CommandLine, ForwardsWhatMakesNoFortranObjectAndNoProgram) {
  for (const char *flag : {"-E", "-S", "-M", "-MM", "-fsyntax-only", "--version", "-dumpversion", "-###"})
    EXPECT_EQ(actionOf({flag, "a.f90"}), Action::Forward) << flag;
  EXPECT_EQ(actionOf({}), Action::Forward);
  EXPECT_EQ(actionOf({"-v"}), Action::Forward);
  EXPECT_EQ(actionOf({"-Wl,--version"}), Action::Forward);
  EXPECT_EQ(actionOf({"-c", "a.c"}), Action::Forward);
  EXPECT_EQ(actionOf({"-c", "a.f90", "b.f90", "-o", "a.o"}), Action::Forward);
  EXPECT_EQ(actionOf({"a.f90", "-o"}), Action::Forward);
}

TEST(CommandLine, CompilesAndLinksTheRest) {
  EXPECT_EQ(actionOf({"-c", "-v", "-MD", "a.F90", "b.c"}), Action::Compile);
  EXPECT_EQ(actionOf({"a.o"}), Action::Link);
  EXPECT_EQ(actionOf({"-lprogram"}), Action::Link);
  EXPECT_EQ(actionOf({"--help"}), Action::Help);
}

TEST(CommandLine, ReadsLongSpellings) {
  const CommandLine line = parseCommandLine({"--compile", "--output=b.o", "--std", "f2008", "a.f90"});
  EXPECT_EQ(line.action, Action::Compile);
  EXPECT_EQ(line.output, "b.o");
  EXPECT_EQ(wordsOf(line.flags), Arguments{"-std=f2008"});
}

TEST(CommandLine, ExpandsNestedResponseFiles) {
  const support::TemporaryFolder folder;
  support::writeFile(folder / "inner", "'my file.f90' --no-gpu");
  support::writeFile(folder / "outer", "-c\n\"@" + folder / "inner" + "\"");
  const CommandLine line = parseCommandLine({"@" + folder / "outer"});
  EXPECT_EQ(line.forwarded, (Arguments{"-c", "my file.f90"}));
  EXPECT_FALSE(line.gpu);

  support::writeFile(folder / "inner", "\"@" + folder / "outer" + "\"");
  EXPECT_THROW(parseCommandLine({"@" + folder / "outer"}), std::runtime_error);
}

TEST(CommandLine, RefusesMalformedOwnOptions) {
  for (const char *option : {"--explain=xml", "--explain=", "--emit", "--emit=", "--gpu-arch"})
    EXPECT_THROW(parseCommandLine({option, "a.f90"}), std::runtime_error) << option;
}

} // namespace
} // namespace f90cuda::driver
