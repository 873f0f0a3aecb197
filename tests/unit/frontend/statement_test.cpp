#include "lowering.h"

#include "ir/print.h"

namespace f90cuda::frontend {
namespace {

using ir::Kind;
using Strings = std::vector<std::string>;

Strings spelled(const std::vector<ir::ExprPtr> &list) {
  Strings result;
  for (const ir::ExprPtr &expr : list) result.push_back(ir::toString(expr));
  return result;
}

class Statements : public Lowering {
protected:
  Strings reductions(const ir::Stmt &stmt) const {
    Strings result;
    for (const ir::Subexpression &each : stmt.reductions) result.push_back(text(stmt, each.text));
    return result;
  }

  std::string obstacle(const std::string &statements) {
    lowered("subroutine s\n" + statements + "\nend");
    EXPECT_EQ(procedure("s").hasBody, procedure("s").obstacle.empty());
    return procedure("s").obstacle;
  }
};

TEST_F(Statements, LabelledLoopsShareTheirTerminal) {
  const ir::Stmt &outer = body("do 10 j = 1, 2\ndo 10, i = 1, 9, 2\n10 k = i\nend").at(0);
  ASSERT_EQ(outer.body.size(), 1U);
  const ir::Stmt &inner = outer.body[0];
  ASSERT_EQ(inner.body.size(), 1U);
  EXPECT_EQ(inner.form, ir::Form::LabelledDo);
  EXPECT_EQ(text(inner, inner.part), "10");
  EXPECT_EQ(outer.tail, 2);
  EXPECT_EQ(inner.tail, 2);
  EXPECT_EQ(inner.body[0].label, 10);
  EXPECT_EQ(ir::toString(outer.ranges[0].step), "1");
}

TEST_F(Statements, ALabelOnEndDoEndsTheBody) {
  for (const ir::Stmt &loop :
       body("do 1 i = 1, 2\n1 end do\nl2: do 2 i = 1, 2\n2 end do l2\ndo\n3 end do\nend")) {
    ASSERT_EQ(loop.body.size(), 1U);
    EXPECT_EQ(loop.body[0].kind, Kind::Continue);
    EXPECT_EQ(loop.body[0].head, ir::noStatement);
    EXPECT_EQ(loop.body[0].label, statement(loop.tail).label);
    EXPECT_EQ(text(loop, loop.part), loop.kind == Kind::Do ? std::to_string(loop.body[0].label) : "");
  }
}

TEST_F(Statements, ElseIfIsAChain) {
  const ir::Stmt &first = body("if (i > 0) then\nelse if ((i) < 0) then\nelse\ni = 1\nend if\nend").at(0);
  ASSERT_EQ(first.otherwise.size(), 1U);
  const ir::Stmt &second = first.otherwise[0];
  EXPECT_EQ(first.middle, ir::noStatement);
  EXPECT_EQ(second.form, ir::Form::ElseIf);
  EXPECT_EQ(text(second, second.conditionText), "(i) < 0");
  EXPECT_EQ(second.middle, 2);
  EXPECT_EQ(second.tail, 4);
  EXPECT_EQ(second.otherwise.at(0).kind, Kind::Assign);
}

TEST_F(Statements, OneLineFormsShareTheirHead) {
  const ir::Stmt &outer = body("character c(3)\n5 if (i > 0) where (c == ')') c = 'x'\nend").at(0);
  const ir::Stmt &where = outer.body.at(0);
  EXPECT_EQ(outer.label, 5);
  EXPECT_EQ(where.label, 0);
  EXPECT_EQ(where.head, outer.head);
  EXPECT_EQ(where.form, ir::Form::OneLine);
  EXPECT_EQ(text(where, where.part), "c = 'x'");
}

TEST_F(Statements, LoopControlsHaveTheirText) {
  const ir::Body &loops = body("real t, u, s\ndo while (i < 2)\nend do\n"
                               "do concurrent (i = 1:2) local(t) local_init(u) reduce(+:s)\n"
                               "t = u\ns = s + t\nend do\nend");
  EXPECT_EQ(text(loops[0], loops[0].controlText), "while(i < 2)");
  const ir::Stmt &concurrent = loops.at(1);
  EXPECT_EQ(text(concurrent, concurrent.controlText), "local(t) local_init(u) reduce(+:s)");
  ASSERT_EQ(concurrent.locals.size(), 2U);
  EXPECT_EQ(concurrent.body[0].target->variable, concurrent.locals[0]);
  EXPECT_NE(concurrent.locals[0], &variable("t"));
  EXPECT_EQ(concurrent.initializedLocals, std::vector{concurrent.locals[1]});
  EXPECT_EQ(concurrent.body[1].target->variable, &variable("s"));
  EXPECT_EQ(concurrent.ranges[0].index->storage, ir::Storage::Index);
}

TEST_F(Statements, ExitAndCycleFindTheirConstruct) {
  const ir::Stmt &loop = body("do\nb: block\ncycle\nexit b\nend block b\nend do\nend").at(0);
  const ir::Stmt &block = loop.body.at(0);
  EXPECT_EQ(block.body.at(0).construct, loop.id);
  EXPECT_EQ(block.body.at(1).construct, block.id);
}

TEST_F(Statements, CasesRunUpToTheNextOne) {
  const ir::Stmt &select = body("select case (i)\ncase (1, 3:)\ni = 0\ncase default\nend select\nend").at(0);
  EXPECT_EQ(spelled(select.body.at(0).reads), (Strings{"1", "3:"}));
  EXPECT_EQ(select.body[0].tail, 2);
  EXPECT_TRUE(select.body.at(1).reads.empty());
  EXPECT_EQ(select.body[1].tail, 3);
}

TEST_F(Statements, InputAndOutputListAllThatTheyTouch) {
  const ir::Body &io = body("character(9) s\nreal a(5)\nnamelist /g/ a, n\n"
                            "read (s, *, err=1, iostat=k) (a(i), i = 1, n)\n"
                            "write (s, '(i3)') n\nread (5, g)\nwrite (k, nml=g)\n"
                            "1 inquire (file=s, number=k)\nend");
  EXPECT_EQ(spelled(io[0].reads), Strings{"s"});
  EXPECT_EQ(spelled(io[0].writes), (Strings{"k", "(a(i),i=1,n)", "i"}));
  EXPECT_EQ(io[0].jumps, std::vector{1});
  EXPECT_EQ(spelled(io[1].writes), Strings{"s"});
  EXPECT_EQ(spelled(io[2].writes), (Strings{"a", "n"}));
  EXPECT_EQ(spelled(io[3].reads), (Strings{"k", "a", "n"}));
  EXPECT_EQ(spelled(io[4].writes), Strings{"k"});
}

TEST_F(Statements, DefinedOutputIsUnknown) {
  const ir::Body &io = body(R"(module m
    type t
      real x
    end type
    interface write(formatted)
      subroutine put(v, unit, kind, list, status, message)
        import
        class(t), intent(in) :: v
        integer, intent(in) :: unit, list(:)
        character(*), intent(in) :: kind
        integer, intent(out) :: status
        character(*), intent(inout) :: message
      end
    end interface
    end
    use m
    type(t) v
    print *, v
    print *, v%x
    end)");
  EXPECT_EQ(io[0].kind, Kind::Unknown);
  EXPECT_EQ(spelled(io[0].reads), Strings{"v"});
  EXPECT_EQ(io[1].kind, Kind::Io);
}

TEST_F(Statements, AllocateSortsItsOperands) {
  const ir::Stmt &allocate =
      body("real, allocatable :: a(:)\nallocate (a(m:n), source=x, stat=k)\nend").at(0);
  EXPECT_EQ(spelled(allocate.objects), Strings{"a"});
  EXPECT_EQ(spelled(allocate.reads), (Strings{"m", "n", "x"}));
  EXPECT_EQ(spelled(allocate.writes), Strings{"k"});
}

TEST_F(Statements, FindsOutermostWholeReductions) {
  const ir::Body &all = body("real a(9), b(3, 3)\nx = sum(a - maxval(a)) + sum(sum(b, 1)) + a(minloc(a, 1))\n"
                             "if (any(a > 0)) print *, maxloc(b), sum(b, 1), (sum(a(:i)), i = 1, 2)\n"
                             "do i = 1, count(a > 0)\nend do\nend");
  EXPECT_EQ(reductions(all[0]), (Strings{"sum(a - maxval(a))", "sum(sum(b, 1))", "minloc(a, 1)"}));
  EXPECT_EQ(reductions(all[1]), Strings{"any(a > 0)"});
  EXPECT_EQ(reductions(all[1].body.at(0)), Strings{"maxloc(b)"});
  EXPECT_EQ(reductions(all[2]), Strings{"count(a > 0)"});
}

TEST_F(Statements, LeavesReductionsThatCannotBeComputedFirst) {
  const ir::Body &all = body("real a(9)\nprint *, (a(i), i = 1, 2), sum(a(:i))\nprint *, change(a), sum(a)\n"
                             "forall (i = 1:9) a(i) = sum(a(:i))\ndo while (sum(a) > 0)\nend do\nend");
  EXPECT_TRUE(all[0].reductions.empty());
  EXPECT_TRUE(all[1].reductions.empty());
  EXPECT_TRUE(all[2].body.at(0).reductions.empty());
  EXPECT_TRUE(all[3].reductions.empty());
}

TEST_F(Statements, JumpsMayOnlyLeaveConstructs) {
  EXPECT_EQ(obstacle("if (i > 0) then\ngo to 1\n1 end if"), "");
  EXPECT_EQ(obstacle("do 1 j = 1, 2\ndo 1 i = 1, 2\ngo to 1\n1 continue"), "");
  EXPECT_NE(obstacle("go to 1\nif (i > 0) then\n1 end if"), "");
  EXPECT_NE(obstacle("do 1 j = 1, 2\ngo to 1\ndo 1 i = 1, 2\n1 continue"), "");
}

TEST_F(Statements, WhatTheIrCannotShowIsAnObstacle) {
  EXPECT_EQ(obstacle("real x\nentry t\nx = 1"), "it has an ENTRY");
  EXPECT_EQ(obstacle("assign 1 to k\ngo to k\n1 continue"), "it assigns a label to a variable");
  EXPECT_EQ(obstacle("do x = 1, 2\nend do"), "the DO variable 'x' is not an integer");
  const std::string parallel = "!$omp parallel\ni = 1\n!$omp end parallel";
  EXPECT_EQ(obstacle(parallel), "");
  options.openMP = true;
  EXPECT_EQ(obstacle(parallel), "it has an OpenMP construct");
}

TEST_F(Statements, AHostSharesTheObstacleOfItsInternalProcedure) {
  EXPECT_NE(obstacle("contains\nsubroutine t\nassign 1 to k\n1 continue\nend subroutine"), "");
}

} // namespace
} // namespace f90cuda::frontend
