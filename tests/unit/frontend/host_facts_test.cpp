// What the IR records for the sake of the host code.
#include "lowering.h"

namespace f90cuda::frontend {
namespace {

using HostFacts = Lowering;
using Names = std::set<std::string>;

TEST_F(HostFacts, OnlyASaveWithoutAListSavesAll) {
  lowered("subroutine a\nsave\nend\nsubroutine b\nsave x\nend");
  EXPECT_TRUE(procedure("a").savesAll);
  EXPECT_FALSE(procedure("b").savesAll);
}

TEST_F(HostFacts, AScalarCrayPointeeIsNoOrdinaryPointer) {
  lowered("subroutine s\nreal x\npointer (address, x)\nreal, pointer :: p\nend");
  EXPECT_TRUE(variable("x").isCrayPointee);
  EXPECT_FALSE(variable("p").isCrayPointee);
}

TEST_F(HostFacts, ACallDoesNotDeclareADummyExternal) {
  lowered("subroutine s(a, b, c, d)\nexternal a\nreal, external :: b\nprocedure() :: c\n"
          "call a()\ncall c(b())\ncall d()\nend");
  EXPECT_EQ(procedure("s").externalNames, (Names{"a", "b", "c"}));
}

TEST_F(HostFacts, NamesOfOtherScopesAreNotSpecified) {
  lowered("subroutine s\ntype t\nreal u\nend type\ninterface\nsubroutine g(v)\nend\nend interface\n"
          "real(kind=8) x\nvolatile y\nf(w) = w + z\nu = 1\nv = 2\nw = f(3.)\nend");
  const Names &specified = procedure("s").specifiedNames;
  for (const char *name : {"x", "y"}) EXPECT_TRUE(specified.contains(name)) << name;
  for (const char *name : {"u", "v", "w", "z"}) EXPECT_FALSE(specified.contains(name)) << name;
}

TEST_F(HostFacts, BindingsAreThoseOfTheFilesOwnTypes) {
  EXPECT_TRUE(lowered("module m\ntype t\ncontains\nprocedure, nopass :: f\nend type\n"
                      "contains\nsubroutine f\nend\nend")
                  .definesBindings);
  EXPECT_FALSE(lowered("use m\ntype u\ntype(t) x\nend type\nend").definesBindings);
}

TEST_F(HostFacts, MoldIsToldFromSource) {
  const ir::Body &statements =
      body("real, allocatable :: a(:), b(:)\nallocate (a, mold=b)\nallocate (a, source=b)\nend");
  EXPECT_TRUE(statements.at(0).hasMold);
  EXPECT_FALSE(statements.at(1).hasMold);
}

TEST_F(HostFacts, ConstructsKnowOfTheirNamesAndUseStatements) {
  const ir::Body &statements =
      body("b: block\nused = 1\nend block b\nblock\nuse iso_c_binding\nend block\nend");
  EXPECT_TRUE(statements.at(0).isNamed);
  EXPECT_FALSE(statements.at(0).hasUse);
  EXPECT_FALSE(statements.at(1).isNamed);
  EXPECT_TRUE(statements.at(1).hasUse);
}

TEST_F(HostFacts, StatementsThatDoNothingAreToldApart) {
  const ir::Body &statements = body("do 1 i = 1, 2\n2 format (i3)\n1 end do\ndo 3 i = 1, 2\n3 continue\nend");
  EXPECT_EQ(statements.at(0).body.at(0).form, ir::Form::Declaration);
  EXPECT_TRUE(statement(statements.at(0).tail).isEndDo);
  EXPECT_EQ(statements.at(1).body.at(0).form, ir::Form::Plain);
  EXPECT_FALSE(statement(statements.at(1).tail).isEndDo);
}

TEST_F(HostFacts, WordsAreInLowerCase) {
  EXPECT_EQ(lowered("PRINT *, 'Size', N_1 ! loc\nEND").source.words, (Names{"print", "size", "n_1", "end"}));
}

} // namespace
} // namespace f90cuda::frontend
