#include "lowering.h"

#include "ir/print.h"

namespace f90cuda::frontend {
namespace {

using ir::Storage;
using Entities = Lowering;
using Modules = Lowering;

TEST_F(Entities, MainProgramVariablesAreLocalUnlessSaved) {
  lowered("real :: a, b = 1, c, d, e\nsave c\ndata d /1./\nequivalence (d, e)\nend");
  EXPECT_EQ(variable("a").storage, Storage::Local);
  for (const char *name : {"b", "c", "d", "e"}) EXPECT_EQ(variable(name).storage, Storage::Saved) << name;
  EXPECT_EQ(procedure("main").locals.size(), 5U);
}

TEST_F(Entities, NoAutomaticSavesAllButAutomaticArrays) {
  options.allSaved = true;
  lowered("subroutine s(n)\nreal a(5), w(n)\nend");
  EXPECT_EQ(variable("a").storage, Storage::Saved);
  EXPECT_EQ(variable("w").storage, Storage::Local);
}

TEST_F(Entities, CommonIsLaidOutAsByGfortran) {
  lowered("real(8) d(2), e\ncommon /c/ i, d // x\nequivalence (d(2), e)\nend");
  EXPECT_EQ(variable("d").commonSymbol, "c_");
  EXPECT_EQ(variable("d").commonOffset, 8);
  EXPECT_EQ(variable("e").storage, Storage::Common);
  EXPECT_EQ(variable("e").commonOffset, 16);
  EXPECT_TRUE(variable("e").equivalenced);
  EXPECT_EQ(variable("x").commonSymbol, "__BLNK__");
}

TEST_F(Entities, ShapesKeepTheirBounds) {
  lowered("subroutine s(a, b, c, r, n)\nreal a(0:n, *), b(:), r(..)\nreal, pointer :: c(:)\nend");
  EXPECT_EQ(variable("a").shape, ir::Shape::AssumedSize);
  EXPECT_EQ(ir::toString(variable("a").bounds[0].upper), "n");
  EXPECT_EQ(variable("a").bounds[1].upper, nullptr);
  EXPECT_EQ(variable("b").shape, ir::Shape::AssumedShape);
  EXPECT_EQ(ir::toString(variable("b").bounds[0].lower), "1");
  EXPECT_EQ(variable("c").bounds.at(0).lower, nullptr);
  EXPECT_EQ(variable("r").shape, ir::Shape::AssumedRank);
  EXPECT_EQ(procedure("s").specifications.size(), 1U);
}

TEST_F(Entities, TakingAnAddressMakesATarget) {
  lowered("real a(5), b(5)\npointer (p, b)\np = loc(a)\nend");
  EXPECT_TRUE(variable("a").target);
  EXPECT_TRUE(variable("b").pointer);
}

TEST_F(Entities, FinalisationReachesThroughComponents) {
  lowered(
      "module m\ntype t\ncontains\nfinal :: f\nend type\ntype holder\ntype(t), allocatable :: c\nend type\n"
      "type link\ntype(t), pointer :: c\nend type\ncontains\nsubroutine f(x)\ntype(t) x\nend\nend\n"
      "use m\ntype(holder) h\ntype(link) l\nend");
  EXPECT_TRUE(variable("h").type.derived->finalizable);
  EXPECT_FALSE(variable("l").type.derived->finalizable);
}

TEST_F(Entities, LinkerSymbolsAreGfortrans) {
  lowered("module m\ncontains\nsubroutine a\ncall e\ncontains\nsubroutine i\nend\nend\n"
          "subroutine b() bind(c, name='Bee')\nend\nend");
  EXPECT_EQ(procedure("a").symbol, "__m_MOD_a");
  EXPECT_EQ(procedure("b").symbol, "Bee");
  EXPECT_EQ(procedure("e").symbol, "e_");
  EXPECT_FALSE(procedure("e").explicitInterface);
  EXPECT_EQ(procedure("i").symbol, "");
}

TEST_F(Modules, ARenamedVariableIsOneVariable) {
  lowered("module a\nreal x\nend");
  lowered("module b\nuse a\nend");
  lowered("subroutine s\nuse b, y => x\ny = 1\nend\nsubroutine t\nuse a\nx = 1\nend");
  const ir::Variable *shared = &variable("x");
  EXPECT_EQ(shared->module, "a");
  EXPECT_EQ(procedure("s").spellings.at(shared), "y");
  EXPECT_EQ(procedure("t").spellings.at(shared), "x");
  EXPECT_TRUE(procedure("s").declaredNames.contains("y"));
}

TEST_F(Modules, KeepStorageAssociation) {
  lowered("module a\nreal(8) d\ncommon /c/ i, d\nequivalence (x, y)\nend");
  lowered("use a\nd = x\nend");
  EXPECT_EQ(variable("d").commonOffset, 8);
  EXPECT_EQ(variable("d").module, "a");
  EXPECT_TRUE(variable("x").equivalenced);
}

TEST_F(Modules, PlainSourceServesAsAModuleFile) {
  lowered("module a\nreal x\nend");
  lowered("module b\nuse a\nend");
  modules["a"] = "module a\nuse, intrinsic :: iso_c_binding, only: c_double\nreal(c_double) :: x\nend\n";
  EXPECT_EQ(expression("use b", "x")->type.kind, 8);
}

TEST_F(Modules, GfortransFilesAreNeverOpened) {
  lowered("module a\nreal x\nend");
  write("a.mod", "not for Flang");
  options.searchFolders = {folder};
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder);
  EXPECT_NO_THROW(lowered("use a\nend"));
  std::filesystem::current_path(before);
}

TEST_F(Modules, AMissingOneIsNamed) {
  const ir::Remark remark = refused("program p\nuse absent\nend");
  EXPECT_EQ(remark.location.line, 2);
  EXPECT_EQ(remark.message, "no interface was found for module 'absent'");
}

TEST_F(Modules, SubmodulesBelongToTheirAncestor) {
  lowered("module a\ninterface\nmodule subroutine s(x)\nend\nend interface\nend");
  EXPECT_EQ(lowered("submodule (a) b\nreal y\nend").definedModules, std::vector<std::string>{"a-b"});
  lowered("submodule (a:b) c\ncontains\nmodule procedure s\nx = y\nend\nend");
  EXPECT_EQ(procedure("s").symbol, "__a_MOD_s");
  EXPECT_EQ(procedure("s").body.at(0).target->variable, procedure("s").dummies.at(0));
  EXPECT_TRUE(variable("y").isPrivate);
}

TEST_F(Modules, IntrinsicOnesHaveGfortransValues) {
  const std::string uses = "use iso_fortran_env\nuse iso_c_binding";
  EXPECT_EQ(ir::toString(expression(uses, "real_kinds")), "[4,8,10,16]");
  EXPECT_EQ(ir::toString(expression(uses, "[real128, selected_real_kind(3), c_int_fast16_t, stat_locked]")),
            "[16,4,8,1]");
}

TEST_F(Modules, ProceduresOfIntrinsicOnesAreIntrinsics) {
  const std::string uses = "use ieee_arithmetic\nuse iso_c_binding\nreal(16), target :: q";
  const ir::ExprPtr value = expression(uses, "ieee_value(q, ieee_quiet_nan)");
  EXPECT_EQ(value->op, ir::Op::Intrinsic);
  EXPECT_EQ(value->name, "ieee_value");
  EXPECT_EQ(value->args.at(1)->type.category, ir::Category::Other);
  EXPECT_EQ(expression(uses, "ieee_is_nan(q)")->name, "ieee_is_nan");
  EXPECT_EQ(ir::toString(expression(uses, "c_associated(c_loc(q))")), "c_associated(c_loc(q))");
}

} // namespace
} // namespace f90cuda::frontend
