#include "loops/verify.h"
#include "region_fixture.h"

namespace f90cuda::loops {
namespace {

using testing::HasSubstr;

class Verifier : public SmallRegion {
protected:
  template <class Check> static std::string complaintOf(const Check &check) {
    try {
      check();
    } catch (const std::logic_error &error) {
      return error.what();
    }
    return "";
  }

  std::string complaint(Body body, Stage stage = Stage::Settled) {
    region.body = std::move(body);
    return complaintOf([&] { verify(region, stage); });
  }
  std::string complaint(const Kernel &kernel) const {
    return complaintOf([&] { verify(kernel, region); });
  }
};

TEST_F(Verifier, TakesOnlyLoweredExpressions) {
  EXPECT_EQ(complaint({loop({makeAssign({}, item, s + one)})}), "");
  EXPECT_THAT(complaint({makeAssign({}, s, a)}), HasSubstr("a whole array is used as a value"));
  EXPECT_THAT(complaint({makeAssign({}, s, makeExpr({.op = Op::Unknown, .type = indexType}))}),
              HasSubstr("an expression is not lowered"));
  EXPECT_THAT(complaint({makeAssign({}, s, intrinsic(Intrinsic::Sum, indexType, {a}))}),
              HasSubstr("kernels do not have an intrinsic"));
}

TEST_F(Verifier, ChecksTypesAndRanks) {
  EXPECT_THAT(complaint({makeIf({}, s, {})}), HasSubstr("a condition is not logical"));
  EXPECT_THAT(complaint({makeAssign({}, element(a, {i, i}), s)}), HasSubstr("an element has another rank"));
  EXPECT_THAT(complaint({makeAssign({}, s, logical(true))}), HasSubstr("not converted"));
}

TEST_F(Verifier, RefusesTheProgramsOwnVariables) {
  const Variable outsider{.name = "outsider", .type = indexType};
  EXPECT_EQ(complaint({makeAssign({}, s, reference(&outsider))}), "a variable is not the region's: outsider");
}

TEST_F(Verifier, ARefusalMayWaitOnlyUntilTheRegionIsSettled) {
  const Body body{makeAbandon(Refusal(RefusalCode::Stop, "it reaches a STOP"))};
  EXPECT_EQ(complaint(body, Stage::Lowered), "");
  EXPECT_EQ(complaint(body), "a refusal is still put off");
}

TEST_F(Verifier, EachScalarThatAKernelAssignsHasARole) {
  Kernel kernel = kernelOf({makeAssign({}, s, item)});
  EXPECT_EQ(complaint(kernel), "iterations share a scalar that they assign: s");
  kernel.privates = {s->variable};
  EXPECT_EQ(complaint(kernel), "");
}

TEST_F(Verifier, NoJumpLeavesAKernel) {
  EXPECT_EQ(complaint(kernelOf({makeGoto(7)})), "a jump leaves a kernel");
  EXPECT_EQ(complaint(kernelOf({makeGoto(7), makeLabel(7)})), "");
}

TEST_F(Verifier, ALaunchNamesAKernelForItsTarget) {
  const auto ofPlan = [&] { return complaintOf([&] { verify(planned, Stage::Settled); }); };
  planned.plan.cpu.steps = {{{Launch{0}}}};
  EXPECT_EQ(ofPlan(), "a launch has no kernel");
  planned.plan.kernels.push_back(kernelOf({makeAssign({}, item, i)}));
  EXPECT_EQ(ofPlan(), "a kernel is for another target");
  std::swap(planned.plan.cpu, planned.plan.device);
  EXPECT_EQ(ofPlan(), "");
}

} // namespace
} // namespace f90cuda::loops
