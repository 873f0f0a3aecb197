#include "driver/ptx.h"

#include <gtest/gtest.h>

namespace f90cuda::driver {
namespace {

TEST(Ptx, NarrowIntegerExtremaAreKeptApart) {
  EXPECT_EQ(separateExtrema(".address_size 64\n\tmax.s32 \t%r2, %r1, 7;\n\tmin.u16 \t%rs1, %rs2, %rs3;"),
            ".address_size 64\n"
            ".visible .const .align 4 .b32 f90cuda_zero;\n"
            "\tmax.s32 \t%r2, %r1, 7;\n"
            "\t{ .reg .b32 zero; ld.const.b32 zero, [f90cuda_zero]; xor.b32 %r2, %r2, zero; }\n"
            "\tmin.u16 \t%rs1, %rs2, %rs3;\n"
            "\t{ .reg .b16 zero; ld.const.b16 zero, [f90cuda_zero]; xor.b16 %rs1, %rs1, zero; }\n");
}

TEST(Ptx, OtherInstructionsStayAsTheyAre) {
  const std::string ptx =
      "\tmax.f32 \t%f1, %f2, %f3;\n\tmin.s64 \t%rd1, %rd2, 0;\n\tatom.global.max.s32 %r1, [%rd1], 3;";
  EXPECT_EQ(separateExtrema(ptx), ptx + "\n");
}

} // namespace
} // namespace f90cuda::driver
