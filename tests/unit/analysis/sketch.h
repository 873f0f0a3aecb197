// Short ways to write lowered code by hand.
#pragma once

#include "loops/changes.h"

#include <deque>
#include <gtest/gtest.h>

namespace f90cuda::analysis {

using namespace loops;

class Sketch : public testing::Test {
  std::deque<Variable> variables_;

protected:
  ExprPtr declare(const std::string &name, Type type = indexType, std::vector<Bounds> bounds = {}) {
    return reference(
        &variables_.emplace_back(Variable{.name = name, .type = type, .bounds = std::move(bounds)}));
  }

  static ExprPtr at(const ExprPtr &array, const ExprPtr &subscript) { return element(array, {subscript}); }
  static ExprPtr above(const ExprPtr &left, const ExprPtr &right) { return binary(Op::Greater, left, right); }
  static Stmt set(const ExprPtr &target, const ExprPtr &value) { return makeAssign({}, target, value); }
  static Stmt when(const ExprPtr &test, Body body, Body otherwise = {}) {
    return makeIf({}, test, std::move(body), std::move(otherwise));
  }
  static Stmt loop(const ExprPtr &index, const ExprPtr &last, Body body, const ExprPtr &step = integer(1)) {
    return makeDo({}, {index->variable, integer(1), last, step}, std::move(body));
  }

  const ExprPtr one = integer(1), two = integer(2);
  const ExprPtr i = declare("i"), j = declare("j"), m = declare("m"), n = declare("n");
  const ExprPtr s = declare("s"), t = declare("t");
  const ExprPtr a = declare("a", indexType, {{one, nullptr}}), b = declare("b", indexType, {{one, nullptr}});
};

} // namespace f90cuda::analysis
