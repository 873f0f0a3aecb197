#include "support/stack_memo.h"

#include <algorithm>
#include <gtest/gtest.h>

namespace f90cuda::runtime {
namespace {

/// Without the first frame, where the two calls differ.
[[gnu::noinline]] Stack checkedCallers(StackMemo &memo) {
  Stack remembered = memo.current(), unwound = currentStack();
  remembered.erase(remembered.begin());
  const auto first = std::ranges::find(unwound, remembered.at(0));
  const Stack expected(first, unwound.end());
  EXPECT_GE(expected.size(), 3U);
  EXPECT_EQ(Stack(remembered.begin(), remembered.begin() + std::ssize(expected)), expected);
  return remembered;
}

[[gnu::noinline]] Stack nested(StackMemo &memo, int depth) {
  Stack stack = depth == 0 ? checkedCallers(memo) : nested(memo, depth - 1);
  EXPECT_FALSE(stack.empty());
  return stack;
}

TEST(StackMemo, TellsApartCallsAtOneDepth) {
  StackMemo memo;
  for (int pass = 0; pass < 3; ++pass) {
    const Stack first = nested(memo, 2);
    const Stack second = nested(memo, 2);
    EXPECT_NE(first, second);
  }
}

TEST(StackMemo, CutsDeepStacksShort) {
  StackMemo memo;
  for (int pass = 0; pass < 2; ++pass)
    for (int depth = 0; depth < 40; ++depth) EXPECT_LT(nested(memo, depth).size(), deepestStack);
}

} // namespace
} // namespace f90cuda::runtime
