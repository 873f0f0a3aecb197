#include "lowering.h"

#include "ir/print.h"
#include "ir/walk.h"

namespace f90cuda::frontend {
namespace {

using ir::Op;

class Expressions : public Lowering {
protected:
  std::string spelled(const std::string &declarations, const std::string &text) {
    return ir::toString(expression(declarations, text));
  }
};

constexpr const char *shapes = R"(module m
  type base
    real :: x
  contains
    procedure :: area
    procedure, non_overridable :: fixed => area
    procedure :: plus
    generic :: operator(+) => plus
  end type
  type, extends(base) :: disc
    integer :: k
  contains
    procedure :: plus => other
  end type
  contains
  real function area(s, scale)
    class(base) :: s
    real, optional :: scale
    area = 1
  end
  real function plus(a, b)
    class(base), intent(in) :: a, b
    plus = 1
  end
  real function other(a, b)
    class(disc), intent(in) :: a
    class(base), intent(in) :: b
    other = 1
  end
  end
  use m
  type(disc) :: d
  class(base), allocatable :: p)";

TEST_F(Expressions, ConstantsAreExact) {
  EXPECT_EQ(std::get<double>(expression("", "0.1")->value), double{0.1F});
  EXPECT_EQ(std::get<double>(expression("", "-1d-310")->value), -1e-310);
  EXPECT_EQ(std::get<double>(expression("", "1.5_16")->value), 1.5);
  EXPECT_EQ(std::get<std::int64_t>(expression("", "-huge(1_8)")->value), -INT64_MAX);
  EXPECT_EQ(std::get<std::complex<double>>(expression("", "(1, -2d0)")->value), std::complex<double>(1, -2));
  EXPECT_EQ(expression("", "reshape([1, 2, 3, 4, 5, 6], [2, 3])")->extents,
            (std::vector<std::int64_t>{2, 3}));
  EXPECT_EQ(spelled("", "iand(i, z'ffffffff')"), "iand(i,-1)");
}

TEST_F(Expressions, AnAssignmentConvertsItsValue) {
  const ir::Stmt &assignment = body("real(8) d\nd = i\nend").at(0);
  EXPECT_EQ(assignment.value->op, Op::Convert);
  EXPECT_EQ(assignment.value->type, assignment.target->type);
}

TEST_F(Expressions, SpecificIntrinsicsBecomeGeneric) {
  const std::string declarations = "real(8) d\ncomplex(8) z";
  EXPECT_EQ(spelled(declarations, "dsqrt(d) + dimag(dconjg(z)) + dble(z)"),
            "sqrt(d)+aimag(conjg(z))+real(z)");
  EXPECT_EQ(spelled(declarations, "amax0(i, j)"), "real(max(i,j))");
  EXPECT_EQ(spelled(declarations, "dcmplx(d, d)"), "cmplx(d,d)");
  EXPECT_EQ(expression(declarations, "idint(d)")->op, Op::Convert);
}

TEST_F(Expressions, ANeedlessConversionIsNoAlias) {
  const ir::Stmt &block =
      body("associate (y => real(x), z => x)\ncall s(real(x), x)\nend associate\nend").at(0);
  EXPECT_FALSE(ir::isDesignator(*block.associations.at(0).selector));
  EXPECT_TRUE(ir::isDesignator(*block.associations.at(1).selector));
  EXPECT_FALSE(ir::isDesignator(*block.body.at(0).value->args.at(0)));
  EXPECT_TRUE(ir::isDesignator(*block.body.at(0).value->args.at(1)));
}

TEST_F(Expressions, IntrinsicArgumentsAreInTheStandardsOrder) {
  EXPECT_EQ(spelled("real a(5)", "sum(mask=a > 0, array=a)"), "sum(a,,a>0.0)");
  EXPECT_EQ(ir::toString(body("call system_clock(count_rate=i)\nend").at(0).value), "system_clock(,i)");
}

TEST_F(Expressions, InquiriesDoNotReadVariablesThatMayHaveChanged) {
  const ir::Body &all =
      body("subroutine s(a, n, c)\nreal a(n), w(2:n)\ncharacter(n) c\n"
           "associate (y => a(:n))\nn = 0\n"
           "i = size(a) + ubound(w, 1) + len(c) + size(y) + sum(shape(w))\nend associate\nend");
  EXPECT_FALSE(ir::mentions(all.at(0).body.at(1).value, &variable("n")));
}

TEST_F(Expressions, AHiddenVariableIsNotNamed) {
  const ir::Body &all = body("subroutine s(a, n)\ninteger, intent(in) :: n\nreal a(n)\n"
                             "block\ninteger n\nn = size(a)\nend block\nend");
  EXPECT_FALSE(ir::mentions(all.at(0).body.at(0).value, procedure("s").dummies[1]));
}

TEST_F(Expressions, InheritedComponentsGoThroughTheParent) {
  EXPECT_EQ(spelled(shapes, "d%x"), "d%base%x");
  EXPECT_EQ(spelled(shapes, "disc(y, 2)"), "disc(base(y),2)");
}

TEST_F(Expressions, BindingsAreResolvedWhereTheTypeDecides) {
  const ir::ExprPtr dynamic = expression(shapes, "p%area()");
  EXPECT_EQ(ir::toString(dynamic->callee), "p");
  EXPECT_EQ(dynamic->name, "area");
  EXPECT_EQ(dynamic->args.size(), 2U);
  EXPECT_EQ(expression(shapes, "p%fixed()")->callee, nullptr);
  EXPECT_EQ(spelled(shapes, "d%area(scale=2.)"), "area(d,2.0)");
  EXPECT_EQ(spelled(shapes, "d + d"), "other(d,d)");
}

TEST_F(Expressions, ADummyProcedureIsAVariable) {
  const ir::ExprPtr call = expression("subroutine s(f)", "f(1)");
  EXPECT_EQ(call->callee->variable, procedure("s").dummies.at(0));
  EXPECT_EQ(call->callee->type.category, ir::Category::Other);
  EXPECT_EQ(call->procedure->kind, ir::ProcedureKind::Interface);
}

TEST_F(Expressions, ImplicitCallsReachTheDefinitionOnlyIfTheyFitIt) {
  const ir::Body &calls = body("subroutine s(x)\nend\ncall s(1.)\ncall s(1., y)\ncall s\nend");
  EXPECT_EQ(calls[0].value->procedure, &procedure("s"));
  EXPECT_EQ(calls[1].kind, ir::Kind::Unknown);
  EXPECT_EQ(calls[2].kind, ir::Kind::Unknown);
}

TEST_F(Expressions, AStatementFunctionIsAProcedure) {
  lowered("subroutine s\nreal(8) f\nf(i) = i + k\nx = f(1)\nend");
  const ir::Procedure &function = procedure("f");
  EXPECT_EQ(function.kind, ir::ProcedureKind::StatementFunction);
  EXPECT_EQ(function.host, &procedure("s"));
  EXPECT_EQ(ir::toString(function.body.at(0).value), "dble(i+k)");
  EXPECT_EQ(function.body[0].target->variable, function.result);
}

TEST_F(Expressions, GnuIntrinsicsNeedNoDeclaration) {
  EXPECT_EQ(expression("implicit none", "iargc()")->type.category, ir::Category::Integer);
  lowered("implicit none\nprint *, iargc(), other\nend");
  EXPECT_NE(procedure("main").obstacle.find("'other'"), std::string::npos);
}

TEST_F(Expressions, NamesThatOnlyOneCompilerKnowsAreNotTrusted) {
  EXPECT_EQ(expression("function cotan(x)\ncotan = x\nend", "cotan(1.)")->op, Op::Unknown);
  EXPECT_EQ(expression("function cotan(x)\ncotan = x\nend\nexternal cotan", "cotan(1.)")->op, Op::Call);
  lowered("x = cospi(y)\nend");
  EXPECT_FALSE(procedure("main").hasBody);
}

TEST_F(Expressions, ValuesThatDescribeFlangAreUnknown) {
  const std::string holder = "type t\nreal, allocatable :: a(:)\nend type\ntype(t) v\n";
  EXPECT_EQ(body(holder + "i = storage_size(v)\nend").at(0).kind, ir::Kind::Unknown);
  EXPECT_NE(refused(holder + "integer, parameter :: k = storage_size(v)\nend").message, "");
  EXPECT_EQ(spelled("", "storage_size(x)"), "32");
}

TEST_F(Expressions, DefaultKindsFollowTheOptions) {
  options.defaultRealKind = options.defaultIntegerKind = 8;
  options.doublePrecisionKind = 16;
  EXPECT_EQ(spelled("", "[kind(1), kind(1.), kind(1d0), kind(size([1])), kind(.true.)]"), "[8,8,16,8,8]");
}

} // namespace
} // namespace f90cuda::frontend
