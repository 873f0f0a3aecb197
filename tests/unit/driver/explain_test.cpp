#include "driver/explain.h"

#include "translate/protocol.h"

#include <gtest/gtest.h>

namespace f90cuda::driver {
namespace {

TEST(Explain, SortsByPositionAndDropsRepeats) {
  const ir::Remark late{{"a.f90", 10, 1}, ir::Outcome::Serial, "late"};
  EXPECT_EQ(remarksAsText({late, {{"a.f90", 9, 3}, ir::Outcome::Parallel, "early"}, late}),
            "a.f90:9:3: remark: early\na.f90:10:1: remark: late\n");
}

TEST(Protocol, CarriesAnyText) {
  translate::Reply reply;
  reply.remarks = {{{"a \"b\"\\\n.f90", 2, 3}, ir::Outcome::FollowsData, "caf\xe9"}};
  const ir::Remark remark = translate::decodeReply(translate::encode(reply)).remarks.at(0);
  EXPECT_EQ(remark.location.file, reply.remarks[0].location.file);
  EXPECT_EQ(remark.outcome, ir::Outcome::FollowsData);
  EXPECT_EQ(remark.message, "caf\uFFFD");
}

TEST(Protocol, RefusesADamagedReply) {
  for (const char *text : {"", "{", "[]", "{}", R"({"lowered": 3})"})
    EXPECT_THROW(translate::decodeReply(text), std::runtime_error) << text;
}

} // namespace
} // namespace f90cuda::driver
