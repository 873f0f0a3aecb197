#include "driver/placeholders.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <regex>

namespace f90cuda::driver {
namespace {

std::string generated(const std::string &unit, const std::string &tag, int line) {
  std::string text = R"(extern "C" char Symbol_f90cuda2_stored_TAG[] asm("f90cuda2_stored_TAG");
// "heat.f90", line LINE
struct Loop_step_LINE {
};
template <class Offset> struct Loop_other_LINE {
};
template <class Offset> struct Loop_step_LINEn2 {
};
F90CUDA_LAUNCHER std::int32_t Launch_step_LINE(Index *words) {
  static Site theSite{"a//b \"c\".f90", LINE,
      500};
  static Kernel theKernel{&module, "Loop_step_LINEn2_kernel"};
}
extern "C" void f90cuda_UNIT_1();
)";
  text = std::regex_replace(text, std::regex("UNIT"), unit);
  text = std::regex_replace(text, std::regex("TAG"), tag);
  return std::regex_replace(text, std::regex("LINE"), std::to_string(line));
}

constexpr const char *unit = "u0123456789abcdef";

TEST(Placeholders, AnEditElsewhereLeavesTheSameText) {
  std::string before = generated(unit, "00ff00ff00ff00ff", 18);
  std::string after = generated("ufedcba9876543210", "1234123412341234", 47);
  const auto lines = std::ranges::count(before, '\n');
  const Placeholders first(unit, {&before});
  const Placeholders second("ufedcba9876543210", {&after});
  EXPECT_EQ(before, after);
  EXPECT_EQ(std::ranges::count(before, '\n'), lines);
  EXPECT_NE(before.find(R"("a//b \"c\".f90")"), std::string::npos);
}

TEST(Placeholders, NamesComeBack) {
  std::string text = generated(unit, "00ff00ff00ff00ff", 18);
  const Placeholders placeholders(unit, {&text});
  const std::string restored = placeholders.restore(text);
  for (const char *part : {"struct Loop_step_18 {", "struct Loop_step_18n2 {", "\"Loop_step_18n2_kernel\"",
                           "f90cuda_u0123456789abcdef_1", "asm(\"f90cuda2_stored_00ff00ff00ff00ff\")"})
    EXPECT_NE(restored.find(part), std::string::npos) << part;
}

TEST(Placeholders, LinesComeBackInData) {
  std::string text = generated(unit, "00ff00ff00ff00ff", 18);
  const Placeholders placeholders(unit, {&text});
  std::smatch numbers;
  ASSERT_TRUE(std::regex_search(text, numbers, std::regex(R"(, (\d+), (\d+)\};)")));
  int lines[] = {std::stoi(numbers[1]), std::stoi(numbers[2])};
  const std::string data = placeholders.restore(std::string(reinterpret_cast<char *>(lines), sizeof lines));
  std::memcpy(lines, data.data(), sizeof lines);
  EXPECT_EQ(lines[0], 18);
  EXPECT_EQ(lines[1], 500);
}

TEST(Placeholders, TheProgramsOwnTextStays) {
  const std::string own = "f('\"', \"Loop_step_18 // \");\n";
  std::string text = generated(unit, "00ff00ff00ff00ff", 18) + own;
  const Placeholders placeholders(unit, {&text});
  EXPECT_TRUE(text.ends_with(own));
}

TEST(Placeholders, TextThatLooksLikeOneTurnsThemOff) {
  const std::string original = generated(unit, "00ff00ff00ff00ff", 18) + "asm(\"Zq970001000000\");\n";
  std::string text = original;
  const Placeholders placeholders(unit, {&text});
  EXPECT_EQ(text, original);
  EXPECT_EQ(placeholders.restore(text), original);
}

} // namespace
} // namespace f90cuda::driver
