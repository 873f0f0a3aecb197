#include "driver/sealed.h"

#include "driver/toolchain.h"

#include <gtest/gtest.h>

namespace f90cuda::driver {
namespace {

using Names = std::set<std::string>;

class Sealed : public testing::Test {
protected:
  std::string compile(const std::string &code, const Arguments &flags = {}) {
    const std::string stem = tools.scratch() / std::to_string(++count_);
    support::writeFile(stem + ".c", code);
    EXPECT_EQ(run(tools.loud("test",
                             Arguments{tools.gfortran(), "-w", "-c", stem + ".c", "-o", stem + ".o"} + flags))
                  .status,
              0);
    return stem + ".o";
  }

  static Names sealedIn(const Arguments &files) {
    std::vector<LinkerInput> inputs;
    for (const std::string &file : files) inputs.push_back(summarizeObjects(file));
    return findSealedRoutines(inputs);
  }

  Toolchain tools;

private:
  int count_ = 0;
};

TEST_F(Sealed, ATimerWithALittleState) {
  EXPECT_EQ(sealedIn({compile("long time(long *); long now(void) { static int start = -1; "
                              "if (start < 0) start = time(0); return time(0) - start; }")}),
            Names{"now"});
}

TEST_F(Sealed, NotIfItCanKeepAnAddress) {
  EXPECT_EQ(sealedIn({compile("static int *kept; void keep(int *p) { kept = p; }")}), Names{});
  EXPECT_EQ(sealedIn({compile("static __thread int *kept; void keep(int *p) { kept = p; }")}), Names{});
}

TEST_F(Sealed, NotIfItSharesStorage) {
  EXPECT_EQ(sealedIn({compile("int block_; void set(void) { block_ = 1; }", {"-fcommon"})}), Names{});
  EXPECT_EQ(sealedIn({compile("int shared = 1; void set(void) { shared = 2; }")}), Names{});
  EXPECT_EQ(
      sealedIn({compile("extern int a[]; int get(void) { return a[0]; }"), compile("const int a[] = {1};")}),
      Names{});
}

TEST_F(Sealed, OnlyIfAllThatItCallsIs) {
  const std::string outer = compile("void inner(void); void outer(void) { inner(); }");
  EXPECT_EQ(sealedIn({outer}), Names{});
  EXPECT_EQ(sealedIn({outer, compile("void outer(void); void inner(void) { outer(); }")}),
            (Names{"inner", "outer"}));
  EXPECT_EQ(sealedIn({outer, compile("void other(void); void inner(void) { other(); }")}), Names{});
}

TEST_F(Sealed, NotIfTheProgramReplacesALibraryFunction) {
  EXPECT_EQ(sealedIn({compile("long clock(void); long now(void) { return clock(); }"),
                      compile("extern long ticks[]; long clock(void) { return ticks[0]; }")}),
            Names{});
}

TEST_F(Sealed, NotIfAnotherDefinitionMayWin) {
  EXPECT_EQ(sealedIn({compile("__attribute__((weak)) void hook(void) {}"),
                      compile("extern int a[]; void hook(void) { a[0] = 1; }")}),
            Names{});
}

TEST_F(Sealed, NotIfWeakBesideAnUnseenInput) {
  const std::string object = compile("__attribute__((weak)) void hook(void) {}");
  EXPECT_EQ(sealedIn({object}), Names{"hook"});
  EXPECT_EQ(sealedIn({object, "unseen.o"}), Names{});
}

TEST_F(Sealed, InAnArchiveUnlessAnUnseenLibraryComesFirst) {
  const std::string archive = tools.scratch() / "lib.a";
  ASSERT_EQ(run(tools.loud("test", {*findProgram("ar"), "rc", archive, compile("int one(void) { return 1; }"),
                                    compile("static long *kept; void keep(long *p) { kept = p; }")}))
                .status,
            0);
  EXPECT_EQ(sealedIn({archive, "unseen.so"}), Names{"one"});
  EXPECT_EQ(sealedIn({"unseen.so", archive}), Names{});
}

TEST_F(Sealed, NothingInFilesThatHoldNoPlainMachineCode) {
  const std::string code = "int one(void) { return 1; }";
  EXPECT_FALSE(summarizeObjects(compile(code, {"-flto"})));
  const std::string object = compile(code);
  support::writeFile(object, support::readFile(object).substr(0, 100));
  EXPECT_FALSE(summarizeObjects(object));
}

} // namespace
} // namespace f90cuda::driver
