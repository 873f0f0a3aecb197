#include "loops/print.h"
#include "region_fixture.h"

namespace f90cuda::loops {
namespace {

using LoweredCode = SmallRegion;

TEST_F(LoweredCode, PrintsNestingAsIndentation) {
  const Stmt nest =
      loop({makeIf({}, binary(Op::Less, i, s), {makeGoto(3)}, {makeAssign({}, item, s)}), makeLabel(3)});
  EXPECT_EQ(toString(nest), "do i = 1, n\n"
                            "  if i<s\n"
                            "    goto 3\n"
                            "  else\n"
                            "    a(i) = s\n"
                            "  label 3\n");
}

TEST_F(LoweredCode, ALoopChangesItsIndexAndWhatItsBodyAssigns) {
  const Changes changes(loop({{{Accumulate{item, s}}}}));
  EXPECT_EQ(changes.variables(), (VariableSet{i->variable, a->variable}));
  EXPECT_TRUE(changes.isPrecomputable(s + n));
  EXPECT_FALSE(changes.isInvariant(element(a, {one})));
}

TEST_F(LoweredCode, AnElementIsNeverPrecomputable) {
  const Changes changes(makeAssign({}, s, one));
  EXPECT_TRUE(changes.isInvariant(item));
  EXPECT_FALSE(changes.isPrecomputable(item));
}

TEST_F(LoweredCode, TellsWhereJumpsGo) {
  EXPECT_TRUE(jumpsOut(loop({makeGoto(1)})));
  EXPECT_FALSE(jumpsBack(Body{makeGoto(1), makeLabel(1)}));
  EXPECT_TRUE(jumpsBack(Body{makeLabel(1), makeGoto(1)}));
}

} // namespace
} // namespace f90cuda::loops
