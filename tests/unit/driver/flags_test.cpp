#include "driver/cuda.h"
#include "driver/dialect.h"
#include "driver/f951.h"
#include "driver/tool_flags.h"
#include "driver/toolchain.h"
#include "driver/unsupported_flags.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <iterator>

namespace f90cuda::driver {
namespace {

frontend::Options dialect(const Arguments &arguments, int version = 12) {
  const CommandLine line = parseCommandLine(arguments);
  return dialectOf(line.flags, line.inputs.at(0), version);
}

bool preprocessed(const Arguments &arguments) {
  const CommandLine line = parseCommandLine(arguments);
  return needsPreprocessing(line.flags, line.inputs.at(0));
}

/// Asks the real gfortran what the flags become.
std::optional<UnsupportedFlag> unsupportedFlag(const Arguments &flags) {
  const Toolchain tools;
  const Arguments f951 = f951Arguments(
      run(tools.quiet("test",
                      Arguments{tools.gfortran(), "-###", "-x", "f95-cpp-input", "/dev/null"} + flags))
          .errors);
  EXPECT_FALSE(f951.empty());
  return findUnsupportedFlag(parseCommandLine(flags).flags, parseCommandLine(f951).flags);
}

Arguments wordsIn(const std::string &text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

bool has(const Arguments &flags, const std::string &flag) { return std::ranges::count(flags, flag) > 0; }

TEST(Dialect, FormAndLineLength) {
  EXPECT_TRUE(dialect({"a.FOR"}).fixedForm);
  EXPECT_TRUE(dialect({"-x", "f77", "a.txt"}).fixedForm);
  EXPECT_FALSE(dialect({"-ffixed-form", "-ffree-form", "a.f"}).fixedForm);
  EXPECT_EQ(dialect({"a.f", "-ffree-line-length-200"}).lineLength, 72);
  EXPECT_EQ(dialect({"a.f", "-ffixed-line-length-132"}).lineLength, 132);
  EXPECT_EQ(dialect({"a.f90", "-ffree-line-length-none"}).lineLength, 0);
  EXPECT_EQ(dialect({"a.f90"}).lineLength, 132);
  EXPECT_EQ(dialect({"a.f90"}, 14).lineLength, 10000);
  EXPECT_EQ(dialect({"a.f90", "-std=f2018"}, 14).lineLength, 132);
}

TEST(Dialect, DefaultKinds) {
  EXPECT_EQ(dialect({"a.f", "-fdefault-real-8"}).defaultRealKind, 8);
  EXPECT_EQ(dialect({"a.f", "-fdefault-real-8"}).doublePrecisionKind, 16);
  EXPECT_EQ(dialect({"a.f", "-fdefault-real-8", "-fdefault-double-8"}).doublePrecisionKind, 8);
  EXPECT_EQ(dialect({"a.f", "-fdefault-integer-8"}).defaultIntegerKind, 8);
  EXPECT_EQ(dialect({"a.f", "-fdefault-integer-8", "-fno-default-integer-8"}).defaultIntegerKind, 4);
}

TEST(Dialect, MatmulIsInlinedOnlyByTheFrontEndsOptimiser) {
  EXPECT_TRUE(dialect({"a.f", "-O1"}).inlinesMatmul);
  EXPECT_TRUE(dialect({"a.f", "-ffrontend-optimize"}).inlinesMatmul);
  EXPECT_FALSE(dialect({"a.f"}).inlinesMatmul);
  for (const char *flag : {"-O0", "-Og", "-fno-frontend-optimize", "-finline-matmul-limit=0"})
    EXPECT_FALSE(dialect({"a.f", "-O2", flag}).inlinesMatmul) << flag;
}

TEST(Dialect, Preprocessing) {
  EXPECT_TRUE(preprocessed({"a.F90"}));
  EXPECT_TRUE(preprocessed({"a.f90", "-cpp"}));
  EXPECT_TRUE(preprocessed({"-x", "f95-cpp-input", "a.f90"}));
  EXPECT_FALSE(preprocessed({"a.f90"}));
  EXPECT_FALSE(preprocessed({"a.F90", "-nocpp"}));
  EXPECT_FALSE(preprocessed({"a.F90", "-fpreprocessed"}));
}

TEST(Dialect, SearchesTheModuleFolderAfterAllIncludeFolders) {
  const CommandLine line = parseCommandLine({"-Jmods", "-Ia", "src/x.f90", "-I", "b"});
  EXPECT_EQ(moduleFolders(line.flags, line.inputs[0]), (Arguments{"src", "a", "b", "mods"}));
}

TEST(Dialect, UnsupportedFlags) {
  EXPECT_FALSE(
      unsupportedFlag({"-O3", "-g", "-ffast-math", "-fopenmp", "-fcheck=array-temps", "-fcoarray=single"}));
  EXPECT_FALSE(unsupportedFlag({"-fwrapv", "-fno-wrapv", "-fno-underscoring", "-funderscoring"}));
  EXPECT_EQ(unsupportedFlag({"-O2", "-fcheck=bounds"})->flag, "-fcheck=bounds");
  EXPECT_TRUE(unsupportedFlag({"-finit-real=nan"})->keepsInterfaces());
  EXPECT_FALSE(unsupportedFlag({"-fcheck=all", "-freal-4-real-8"})->keepsInterfaces());
  EXPECT_EQ(unsupportedFlag({"--coverage"})->flag, "--coverage");
  EXPECT_TRUE(unsupportedFlag({"-frepack-arrays"}));
  EXPECT_TRUE(unsupportedFlag({"-fmax-stack-var-size=100"}));
}

TEST(Dialect, AFlagThatIsNotKnownIsUnsupported) {
  for (const char *flag : {"-fsplit-stack", "-ffixed-r15", "-mms-bitfields", "-fpre-include=mine.h"})
    EXPECT_EQ(unsupportedFlag({"-O2", "-march=native", flag}).value().reason(),
              std::string("f90cuda does not know what '") + flag + "' would mean for kernels");
}

TEST(Dialect, OrdinaryBuildsAreSupported) {
  for (const char *flags :
       {"-O3 -DNDEBUG -fPIC -Jmod -fpreprocessed -MD -MF a.d -MT a.o -isystem inc -flto=auto "
        "-fno-fat-lto-objects",
        "-fdiagnostics-color=always -D_FILE_OFFSET_BITS=64 -Wall -Winvalid-pch -pipe -pthread "
        "-fvisibility=hidden",
        "-O3 -funroll-loops -Wimplicit-interface -fmax-errors=1 -fcoarray=single -fimplicit-none -ffree-form",
        "-g -ffile-prefix-map=/a=. -fstack-protector-strong -fstack-clash-protection -fcf-protection "
        "-fexceptions "
        "-fasynchronous-unwind-tables -grecord-gcc-switches -Wp,-D_FORTIFY_SOURCE=2 -m64 -mtls-dialect=gnu2 "
        "-fno-omit-frame-pointer -mno-omit-leaf-frame-pointer -fno-plt -ffunction-sections -ftree-vectorize",
        "-Ofast -march=native -mtune=native -mcmodel=medium -mavx2 -mfma -mprefer-vector-width=512 "
        "-mfpmath=sse "
        "-fno-second-underscore -fno-range-check -fconvert=big-endian -frecord-marker=4 -fbacktrace "
        "-std=legacy "
        "-fallow-argument-mismatch -ffixed-line-length-132 -ffree-line-length-none -fcray-pointer "
        "-frecursive "
        "-fno-protect-parens -fstack-arrays -fprefetch-loop-arrays --param max-unroll-times=4 -malign-double",
        "-shared -static-libgfortran -rdynamic -s -L. -lm -Wl,-z,now -fuse-ld=gold -no-pie"})
    EXPECT_EQ(unsupportedFlag(wordsIn(flags)).value_or(UnsupportedFlag{}).flag, "");
}

TEST(F951, GivesTheCompilerOptions) {
  const Arguments arguments = f951Arguments("Target: x86_64\n /lib/f951 a.F90 \"-cpp=/tmp/x.f90\" -quiet -D "
                                            "\"A=\\\"b c\\\"\" -dumpbase a.F90 -O2 -o x.s\n");
  EXPECT_EQ(compilerOptions(arguments), "-cpp -D A=\"b c\" -O2");
}

TEST(ToolFlags, HostCodeIsQuietGnuFortranInAnotherFolder) {
  const CommandLine line =
      parseCommandLine({"-O1", "-std=f2008", "-pedantic", "-Werror", "-cpp", "-MD", "-MF", "a.d", "-Jmods",
                        "-flto", "-fdefault-real-8", "src/a.f90"});
  EXPECT_EQ(hostFlags(line, line.inputs[0], false, false),
            (Arguments{"-Isrc", "-Imods", "-fira-region=all", "-O1", "-flto", "-fdefault-real-8", "-w", "-g1",
                       "-gno-record-gcc-switches", "-ffree-form", "-fpreprocessed"}));
}

TEST(ToolFlags, KernelsAreOptimisedButStillSeeNaN) {
  const Arguments flags = cxxFlags(parseCommandLine({"-O0", "-ffast-math", "-march=native", "-fPIC", "-g"}));
  for (const char *flag : {"-O3", "-march=native", "-fPIC", "-g"}) EXPECT_TRUE(has(flags, flag)) << flag;
  for (const char *flag : {"-O0", "-ffast-math", "-ffinite-math-only", "-ffp-contract=off"})
    EXPECT_FALSE(has(flags, flag)) << flag;
}

TEST(ToolFlags, KernelsTakeTheLibertiesThatTheUserAllows) {
  const auto gives = [](const Arguments &arguments, const char *flag) {
    return has(cxxFlags(parseCommandLine(arguments)), flag);
  };
  EXPECT_TRUE(gives({"-Ofast"}, "-fassociative-math"));
  EXPECT_TRUE(gives({"-O2", "-ffast-math"}, "-freciprocal-math"));
  EXPECT_TRUE(gives({"-O2", "-ffast-math"}, "-fno-associative-math"));
  EXPECT_TRUE(gives({"-fprotect-parens", "-Ofast"}, "-fno-associative-math"));
  for (const Arguments &careful :
       {Arguments{"-O3"}, {"-Ofast", "-O2"}, {"-fno-fast-math", "-Ofast"}, {"-Ofast", "--strict-fp"}}) {
    EXPECT_FALSE(gives(careful, "-funsafe-math-optimizations") || gives(careful, "-freciprocal-math"));
    EXPECT_FALSE(has(nvccFlags(parseCommandLine(careful)), "-prec-div=false"));
  }
}

TEST(ToolFlags, NoToolContractsIfAskedNotTo) {
  for (const char *request : {"--strict-fp", "-ffp-contract=off"}) {
    const CommandLine line = parseCommandLine({request, "a.f90"});
    EXPECT_TRUE(has(originalFlags(line), "-ffp-contract=off"));
    EXPECT_TRUE(has(hostFlags(line, line.inputs[0], false, false), "-ffp-contract=off"));
    EXPECT_TRUE(has(cxxFlags(line), "-ffp-contract=off"));
    EXPECT_TRUE(has(nvccFlags(line), "-fmad=false"));
  }
}

TEST(Architectures, AreReadInAllTheirSpellings) {
  EXPECT_EQ(parseArchitectures("90,sm_80;compute_100 8.6"), (Architectures{80, 86, 90, 100}));
  EXPECT_THROW(parseArchitectures("hopper"), std::runtime_error);
}

TEST(Architectures, GivePtxForTheOldestAndMachineCodeForTheRest) {
  EXPECT_EQ(architectureFlags({75, 90, 100}, {}, {61}),
            Arguments{"-gencode=arch=compute_75,code=compute_75"});
  EXPECT_EQ(architectureFlags({75, 90, 100}, {100}, {90}),
            (Arguments{"-gencode=arch=compute_75,code=compute_75", "-gencode=arch=compute_75,code=sm_90",
                       "-gencode=arch=compute_75,code=sm_100", "--threads=3"}));
  EXPECT_THROW(architectureFlags({75, 90}, {61}, {}), std::runtime_error);
}

} // namespace
} // namespace f90cuda::driver
