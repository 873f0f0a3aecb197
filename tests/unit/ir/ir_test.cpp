#include "ir/build.h"
#include "ir/print.h"
#include "ir/verify.h"
#include "ir/walk.h"

#include <gtest/gtest.h>

namespace f90cuda::ir {
namespace {

constexpr Type int4{Category::Integer, 4};
constexpr Type real4{Category::Real, 4};
constexpr Type real8{Category::Real, 8};

class Ir : public testing::Test {
protected:
  Program program;
  const ExprPtr i = declare("i", int4);
  const ExprPtr n = declare("n", int4);
  const ExprPtr x = declare("x", real8);
  const ExprPtr u = declare("u", real8, 1);
  const ExprPtr grid = declare("grid", real8, 2);
  const ExprPtr one = integer(1, int4);

  ExprPtr declare(const std::string &name, Type type, int rank = 0) {
    return reference(&program.addVariable({.name = name,
                                           .type = type,
                                           .shape = rank > 0 ? Shape::Deferred : Shape::Scalar,
                                           .bounds = std::vector<Bounds>(rank)}));
  }

  Stmt loop(Body body) {
    return {.kind = Kind::Do, .ranges = {{i->variable, one, n, one}}, .body = std::move(body)};
  }
  static Stmt when(ExprPtr condition, Body body, Body otherwise = {}) {
    return {.kind = Kind::If,
            .condition = std::move(condition),
            .body = std::move(body),
            .otherwise = std::move(otherwise)};
  }

  template <class Checked> static std::string complaintAbout(const Checked &checked) {
    try {
      verify(checked);
    } catch (const std::logic_error &error) {
      const std::string message = error.what();
      return message.substr(message.find("': ") + 3);
    }
    return "";
  }
  static std::string complaint(const Stmt &stmt) { return complaintAbout(Body{stmt}); }
};

TEST_F(Ir, PrintsSubscriptsWithoutIntegerConversions) {
  EXPECT_EQ(toString(element(u, {convert(i - one, indexType)})), "u(i-1)");
  EXPECT_EQ(toString(element(grid, {triplet(nullptr, nullptr, one), triplet(one, n, integer(2))})),
            "grid(:,1:n:2)");
  EXPECT_EQ(toString(inquiry(Op::UpperBound, grid, 1)), "ubound(grid,2)");
}

TEST_F(Ir, PrintsOnlyTheParenthesesThatAreNeeded) {
  EXPECT_EQ(toString(x * (x + x) - (x - x)), "x*(x+x)-(x-x)");
  EXPECT_EQ(toString(x - x + x * x), "x-x+x*x");
  EXPECT_EQ(toString(convert(i + n, indexType) * integer(-2)), "(i+n)*(-2)");
  EXPECT_EQ(toString(binary(Op::Power, binary(Op::Power, x, i), binary(Op::Power, i, n))), "(x**i)**i**n");
  const ExprPtr less = binary(Op::Less, i, n);
  EXPECT_EQ(toString(logicalNot(binary(Op::And, less, less))), ".not.(i<n.and.i<n)");
}

TEST_F(Ir, PrintsConstantsInTheirShortestForm) {
  EXPECT_EQ(toString(makeExpr({.op = Op::Constant, .type = real4, .value = double{0.1F}})), "0.1");
  EXPECT_EQ(toString(number(2, real8)), "2.0");
  EXPECT_EQ(toString(number(2, {Category::Complex, 8})), "(2.0,0.0)");
  EXPECT_EQ(toString(logical(true)), ".true.");
}

TEST_F(Ir, PrintsConstructsIndented) {
  Stmt outer = loop({when(binary(Op::Less, i, n), {assignment({}, element(u, {i}), x)},
                          {{.kind = Kind::Exit, .construct = 7}})});
  outer.id = 7;
  EXPECT_EQ(toString(Body{outer}), "#7: do i = 1, n\n"
                                   "  if (i<n) then\n"
                                   "    u(i) = x\n"
                                   "  else\n"
                                   "    exit #7\n"
                                   "  end if\n"
                                   "end do\n");
}

TEST_F(Ir, FoldsIntegerOffsets) {
  EXPECT_EQ(toString(i + one - one), "i");
  EXPECT_EQ(toString((i + one) - (n - one)), "i-n+2");
  EXPECT_EQ(constantOf((i + one) - i), 1);
  EXPECT_EQ(constantOf(binary(Op::LessEqual, n, n)), 1);
}

TEST_F(Ir, DoesNotFoldWhatOverflowsOrRounds) {
  EXPECT_FALSE(constantOf(integer(INT32_MAX, int4) + one));
  EXPECT_FALSE(constantOf(binary(Op::Divide, one, integer(0, int4))));
  EXPECT_EQ(toString(x + number(0, real8)), "x+0.0");
}

TEST_F(Ir, CountsTrips) {
  const auto trips = [&](int first, int last, int step) {
    return constantOf(tripCount({i->variable, integer(first), integer(last), integer(step)}));
  };
  EXPECT_EQ(trips(1, 10, 3), 4);
  EXPECT_EQ(trips(10, 1, -1), 10);
  EXPECT_EQ(trips(10, 1, -4), 3);
  EXPECT_EQ(trips(1, 0, 2), 0);
  EXPECT_EQ(trips(5, 1, 1), 0);
}

TEST_F(Ir, RewritingSharesWhatItLeavesAlone) {
  const ExprPtr sum = element(u, {i}) + element(u, {n});
  const ExprPtr changed =
      rewrite(sum, [&](const ExprPtr &node) { return node->variable == i->variable ? one : nullptr; });
  EXPECT_EQ(toString(changed), "u(1)+u(n)");
  EXPECT_EQ(changed->args[1], sum->args[1]);
}

TEST_F(Ir, ComparesByStructure) {
  EXPECT_TRUE(equal(element(u, {i + one}), element(u, {one + i})));
  EXPECT_FALSE(equal(element(u, {i}), element(u, {n})));
  EXPECT_FALSE(equal(makeExpr({}), makeExpr({})));
}

TEST_F(Ir, FindsVariables) {
  EXPECT_EQ(rootOf(element(u, {i})), u->variable);
  EXPECT_EQ(rootOf(x + x), nullptr);
  EXPECT_TRUE(mentions(element(u, {i}), i->variable));
  std::string names;
  walkExprs({loop({assignment({}, element(u, {i}), x)})}, [&](const ExprPtr &node) {
    if (node->op == Op::Variable) names += node->variable->name;
  });
  EXPECT_EQ(names, "nxui");
}

TEST_F(Ir, VerifierAcceptsWhatPassesBuild) {
  EXPECT_EQ(complaint(loop({assignment({}, element(u, {i}), binary(Op::Power, x, i)), assignment({}, u, x)})),
            "");
}

TEST_F(Ir, VerifierChecksTypesAndRanks) {
  EXPECT_EQ(complaint(assignment({}, x, i)), "both sides have one type");
  EXPECT_EQ(complaint(assignment({}, x, x + i)), "the operands have one type, in 'x+i'");
  EXPECT_EQ(complaint(assignment({}, x, u)), "the right side is a scalar or has the left side's rank");
  EXPECT_EQ(complaint(assignment({}, x, element(grid, {i}))),
            "there is one subscript for each dimension, in 'grid(i)'");
  EXPECT_EQ(complaint(when(i, {})), "a condition is logical");
}

TEST_F(Ir, VerifierQuotesMalformedTrees) {
  EXPECT_EQ(complaint(assignment({}, x, makeExpr({.op = Op::Add, .type = real8, .args = {x}}))),
            "the operation has two operands, in 'x+?'");
}

TEST_F(Ir, VerifierChecksThatExitsAreEnclosed) {
  Stmt outer = loop({{.kind = Kind::Cycle, .construct = 3}});
  EXPECT_EQ(complaint(outer), "EXIT names an enclosing construct, and CYCLE an enclosing loop");
  outer.id = 3;
  EXPECT_EQ(complaint(outer), "");
}

TEST_F(Ir, VerifierChecksIdsAndLabelsOfAProgram) {
  Body &body = program.procedures.emplace_back(Procedure{.hasBody = true}).body;
  body = {{.kind = Kind::Goto, .id = 1, .jumps = {10}}, {.kind = Kind::Continue, .id = 2}};
  EXPECT_EQ(complaintAbout(program), "a jump leads to a label of its procedure");
  body[1].label = 10;
  EXPECT_EQ(complaintAbout(program), "");
  body[1].id = 1;
  EXPECT_EQ(complaintAbout(program), "an id is positive and unique");
}

} // namespace
} // namespace f90cuda::ir
