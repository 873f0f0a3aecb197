#include "host/plan/notice.h"
#include "ir/build.h"
#include "ir/print.h"

#include <gtest/gtest.h>

namespace f90cuda::host {
namespace {

using namespace facts;
using namespace ir;

class Hoisting : public testing::Test {
protected:
  Variable a{.name = "a",
             .type = {Category::Real, 8},
             .shape = Shape::Deferred,
             .bounds = {{}, {}},
             .allocatable = true};
  Variable indexVariable{.name = "i", .type = indexType};
  Variable otherVariable{.name = "j", .type = indexType};
  Variable limit{.name = "n", .type = indexType};
  ExprPtr i = reference(&indexVariable);
  ExprPtr j = reference(&otherVariable);
  ExprPtr n = reference(&limit);
  StatementEffects loopEffects{.modified = {i}};

  Notice at(const ExprPtr &row, const ExprPtr &column, AccessMode mode = AccessMode::Read) const {
    return *noticeFor(element(reference(&a), {row, column}), mode);
  }
  std::optional<Notice> beforeLoop(const Notice &notice, std::int64_t step = 1) const {
    Modifications modified;
    modified.add(loopEffects);
    return hoisted(notice, {{&indexVariable, integer(2), n, integer(step)}}, modified, true);
  }
  static std::string text(const std::optional<Notice> &notice) {
    return notice ? toString(designatorOf(notice->path)) : "stays";
  }
};

TEST_F(Hoisting, AnIndexBecomesItsRange) {
  EXPECT_EQ(text(beforeLoop(at(i + integer(1), j))), "a(3:n+1,j)");
  EXPECT_EQ(text(beforeLoop(at(i, j), -1)), "a(n:2,j)");
  EXPECT_EQ(text(beforeLoop(at(j - i, j))), "a(j-n:j-2,j)");
}

TEST_F(Hoisting, WhatTheLoopChangesBecomesAWholeDimension) {
  loopEffects.modified.push_back(j);
  EXPECT_EQ(text(beforeLoop(at(i, j))), "a(2:n,:)");
}

TEST_F(Hoisting, ADivisionIsNotDoneEarly) {
  EXPECT_EQ(text(beforeLoop(at(i, binary(Op::Divide, n, j)))), "a(2:n,:)");
}

TEST_F(Hoisting, AnArrayThatTheLoopReallocatesStays) {
  loopEffects.rebound.push_back(reference(&a));
  EXPECT_EQ(text(beforeLoop(at(i, j))), "stays");
}

TEST_F(Hoisting, AStoreThatMayNotHappenOverwritesNothing) {
  EXPECT_EQ(beforeLoop(at(j, j, AccessMode::Overwrite))->mode, AccessMode::Write);
}

TEST_F(Hoisting, NeighboursMergeButDistantElementsDoNot) {
  const std::vector<Notice> notices =
      merged({at(i - integer(1), j), at(i + integer(1), j), at(i, j + integer(1)), at(n, j)});
  ASSERT_EQ(notices.size(), 3U);
  EXPECT_EQ(text(notices[0]), "a(i-1:i+1,j)");
}

TEST_F(Hoisting, AnElementThatIsReadIsNotOverwritten) {
  const std::vector<Notice> notices = merged({at(i, j, AccessMode::Overwrite), at(i, j)});
  ASSERT_EQ(notices.size(), 1U);
  EXPECT_EQ(notices[0].mode, AccessMode::Write);
}

} // namespace
} // namespace f90cuda::host
