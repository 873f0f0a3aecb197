// Which line is blamed for copies, and for the time that regions lost by staying off the GPU.
#include "report/advice.h"

#include <gtest/gtest.h>

namespace f90cuda::runtime {
namespace {

Transfer download(const char *array, int line, Need need, double seconds) {
  return {.array = array,
          .direction = Direction::ToHost,
          .traffic = {.bytes = 1000, .copies = 2},
          .predictedSeconds = seconds,
          .need = need,
          .place = {"a.f90", line, line}};
}

Transfer upload(const char *array, int line, std::uint64_t copies) {
  return {.array = array,
          .traffic = {.bytes = 1000, .copies = copies},
          .predictedSeconds = 5,
          .need = Need::Region,
          .place = {"a.f90", line, line}};
}

std::vector<Advice> adviceOn(std::vector<Transfer> transfers) {
  return adviceFor({.transfers = std::move(transfers)}, {.lostToCopies = 100});
}

TEST(Advice, BlamesTheLineWhoseTransfersCostMostTogether) {
  const std::vector<Advice> advice = adviceOn(
      {download("u", 1, Need::Read, 3), download("v", 2, Need::Read, 2), download("w", 2, Need::Read, 2)});
  ASSERT_EQ(advice.size(), 2U);
  EXPECT_EQ(advice[0].place.line, 2);
  EXPECT_EQ(advice[0].gainSeconds, 104);
  EXPECT_EQ(advice[1].gainSeconds, 3);
}

TEST(Advice, DoesNotBlameAMoveToTheGpuOrFromIt) {
  const std::vector<Advice> advice =
      adviceOn({download("u", 1, Need::UnknownCaller, 9), download("u", 2, Need::Retreat, 9),
                download("u", 3, Need::ForeignCaller, 1)});
  ASSERT_EQ(advice.size(), 1U);
  EXPECT_EQ(advice[0].code, "foreign-caller");
  EXPECT_EQ(advice[0].gainSeconds, 101);
}

TEST(Advice, AMoveToTheGpuDoesNotHideAnArraysFrequentUploads) {
  const std::vector<Advice> advice = adviceOn({download("u", 1, Need::UnknownCaller, 1), upload("u", 2, 50)});
  ASSERT_EQ(advice.size(), 1U);
  EXPECT_EQ(advice[0].place.line, 2);
}

TEST(Advice, BlamesAForeignCallOnlyForTheUploadsThatItCanExplain) {
  const std::vector<Advice> advice =
      adviceOn({download("u", 1, Need::ForeignCall, 1), upload("table", 2, 3), upload("buffer", 3, 50)});
  ASSERT_EQ(advice.size(), 2U);
  EXPECT_EQ(advice[0].code, "foreign-call");
  EXPECT_EQ(advice[0].gainSeconds, 106);
  EXPECT_EQ(advice[1].place.line, 3);
}

TEST(Advice, NamesTheRegionIfAForeignCallerHasNoLineNumbers) {
  Transfer unplaced = download("u", 0, Need::ForeignCaller, 1);
  unplaced.place = {};
  const std::vector<Advice> advice = adviceOn({unplaced, upload("u", 7, 2)});
  ASSERT_EQ(advice.size(), 1U);
  EXPECT_EQ(advice[0].code, "foreign-caller");
  EXPECT_EQ(advice[0].place.line, 7);
}

TEST(Advice, DoesNotBlameALibraryCallsCopiesForALateStart) {
  RunProfile profile{.transfers = {download("u", 7, Need::Read, 1)}};
  profile.regions.emplace_back().explanations[{Place::Original, "too little work so far"}].runs = 1;
  const CallChain call{.frames = {{"solve", "a.f90", 7}}, .library = "libfftw3"};
  const std::vector<Advice> advice = adviceFor(profile, {.samples = {{call, 9}}, .callers = {call}});
  ASSERT_EQ(advice.size(), 2U);
  EXPECT_EQ(advice[0].code, "late-start");
  EXPECT_EQ(advice[1].gainSeconds, 1);
}

} // namespace
} // namespace f90cuda::runtime
