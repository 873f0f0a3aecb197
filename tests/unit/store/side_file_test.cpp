#include "workspace.h"

#include "ir/print.h"
#include "ir/walk.h"
#include "store/module_search.h"
#include "store/paths.h"
#include "store/side_file.h"

namespace f90cuda::store {
namespace {

using SideFiles = Workspace;

const std::string physics = R"(
module physics
  implicit none
  type cell
    real :: mass = 2.5
    real, allocatable :: history(:)
  end type
  real :: gravity
  real, private :: drag(3)
  real, parameter :: table(3) = [-0.0, 0.1, huge(1.0)]
contains
  real function weight(c, k)
    type(cell), intent(in) :: c
    integer, intent(in) :: k
    integer :: i
    weight = half(c%mass)*gravity
    do i = 1, k
      if (drag(i) < table(i)) exit
      weight = weight + lift(i)
    end do
    if (k < 0) print *, 'caf)"
                            "\xe9"
                            R"('
  contains
    real function half(x)
      real, intent(in) :: x
      half = x/k
    end function
  end function
  real function lift(i)
    integer, intent(in) :: i
    lift = drag(i)*gravity
  end function
end module)";

const std::string physicsUser = "use physics\n type(cell) c\n gravity = c%mass\n x = weight(c, 2)\n end";

std::string constantModule(int value) {
  return "module a\n integer, parameter :: n = " + std::to_string(value) + "\n real :: v(n)\n end module\n";
}

TEST(SideFilePath, IsInAHiddenFolderBesideTheModuleFile) {
  EXPECT_EQ(sideFilePath("build/mods/heat.mod"), "build/mods/.f90cuda/heat.json");
  EXPECT_EQ(sideFilePath("heat@solver.smod"), ".f90cuda/heat@solver.json");
}

TEST_F(SideFiles, BodiesArriveUnchangedAndTransitively) {
  const auto original = compileWithSideFiles(physics);
  const auto user = lower(physicsUser);
  for (const std::string name : {"weight", "half", "lift"})
    EXPECT_EQ(ir::toString(procedureNamed(*user, name).body),
              ir::toString(procedureNamed(*original, name).body));
  const ir::Procedure &weight = procedureNamed(*user, "weight");
  EXPECT_TRUE(weight.hasBody);
  EXPECT_EQ(weight.body[0].location.line, 16);
  EXPECT_EQ(weight.fingerprint, fingerprintOf(procedureNamed(*original, "weight")));
  EXPECT_EQ(procedureNamed(*user, "half").host, &weight);
  EXPECT_EQ(procedureNamed(*user, "half").fingerprint, weight.fingerprint);
  EXPECT_EQ(ir::toString(variableNamed(*user, "table").initial), "[-0.0,0.1,3.4028235e+38]");
}

TEST_F(SideFiles, ImportedBodiesShareTheProgramsNodes) {
  compileWithSideFiles(physics);
  const auto user = lower(physicsUser);
  const ir::Procedure &weight = procedureNamed(*user, "weight");
  const ir::DerivedType *cell = weight.dummies[0]->type.derived;
  EXPECT_EQ(user->types.size(), 1U);
  EXPECT_EQ(cell->components[0], &variableNamed(*user, "mass"));
  EXPECT_TRUE(ir::mentions(weight.body[0].value, &variableNamed(*user, "gravity")));
  EXPECT_TRUE(ir::mentions(procedureNamed(*user, "lift").body[0].value, &variableNamed(*user, "drag")));
  EXPECT_TRUE(variableNamed(*user, "drag").isPrivate);
}

TEST_F(SideFiles, FingerprintsFollowMeaningAndNotPositions) {
  const auto fingerprint = [&](const std::string &from, const std::string &to) {
    std::string source = physics;
    source.replace(source.find(from), from.size(), to);
    return fingerprintOf(procedureNamed(*lower(source), "weight"));
  };
  const std::string original = fingerprint("", "");
  EXPECT_EQ(fingerprint("implicit none", "\n\n  implicit none ! moved"), original);
  EXPECT_EQ(fingerprint("lift = drag(i)", "lift = -drag(i)"), original);
  EXPECT_NE(fingerprint("x/k", "x*k"), original);
  EXPECT_NE(fingerprint("0.1", "0.2"), original);
  EXPECT_NE(fingerprint("2.5", "3.5"), original);
}

TEST_F(SideFiles, LargeProceduresAreNotKept) {
  std::string statements;
  for (int i = 0; i < 400; ++i) statements += "x = x + 1\n";
  compileWithSideFiles("module m\n contains\n subroutine large(x)\n" + statements + "end\n end");
  EXPECT_FALSE(procedureNamed(*lower("use m\n call large(x)\n end"), "large").hasBody);
}

TEST_F(SideFiles, OneOfAnOlderModuleIsIgnored) {
  compileWithSideFiles(constantModule(1));
  compileWithGfortran(constantModule(2));
  EXPECT_EQ(lowerMain("use a\n i = n\n end"), "i = 2\n");
}

TEST_F(SideFiles, ADamagedOneIsIgnored) {
  compileWithSideFiles(physics);
  const std::string path = sideFilePath(folder / "physics.mod");
  const std::string intact = support::readFile(path);
  std::string altered = intact;
  altered[altered.rfind("drag")] = 'b';
  for (const std::string &damaged :
       {altered, intact.substr(0, intact.size() / 2), std::string(), std::string("{}\n")}) {
    support::writeFile(path, damaged);
    EXPECT_FALSE(procedureNamed(*lower(physicsUser), "weight").hasBody);
  }
}

TEST_F(SideFiles, StayCurrentAlongAChainOfModules) {
  compileWithGfortran("module z\n real :: w\n end module");
  compileWithSideFiles("module a\n use z\n end module\n module b\n use a\n end module");
  compileWithSideFiles("module c\n use b\n real, private :: secret\n end module");
  compileWithSideFiles("module d\n use c\n real, private :: secret\n end module");
  // Only Flang's own text has the private variable.
  EXPECT_NE(ModuleSearch(searchFolders).findModule("d")->find("secret"), std::string::npos);
}

TEST_F(SideFiles, AConstantThatChangedUnderneathIsNeverUsed) {
  compileWithSideFiles(constantModule(1));
  compileWithSideFiles("module b\n use a\n end module");
  compileWithSideFiles("module c\n use b\n integer, parameter :: twice = 2*n\n end module");
  compileWithSideFiles(constantModule(5));
  compileWithSideFiles("module b\n use a\n end module");
  // For gfortran, module c still has n = 1.
  EXPECT_EQ(lowerMain("use c\n i = twice\n end"), "i = 2\n");
  EXPECT_TRUE(refusesPartOf("use c\n i = n\n end"));
  ASSERT_FALSE(problems.empty());
  EXPECT_EQ(problems[0], "'n' of module 'c' cannot be read because module 'a' now declares it otherwise");
}

TEST_F(SideFiles, BodiesSurviveAPrivateChangeUnderneath) {
  compileWithSideFiles("module a\n real :: v\n end module");
  compileWithSideFiles("module b\n use a\n contains\n subroutine s\n v = 1\n end\n end module");
  compileWithSideFiles("module a\n real :: v\n real, private :: added\n end module");
  const auto user = lower("use b\n call s\n v = 2\n end");
  EXPECT_EQ(procedureNamed(*user, "s").body.at(0).target->variable, &variableNamed(*user, "v"));
}

TEST_F(SideFiles, ABodyWithAnOlderDeclarationIsNotImported) {
  compileWithSideFiles(constantModule(1));
  compileWithSideFiles("module b\n contains\n subroutine s\n use a\n v(1) = 1\n end\n end module");
  compileWithSideFiles(constantModule(5));
  EXPECT_FALSE(procedureNamed(*lower("use a\n use b\n call s\n v = 2\n end"), "s").hasBody);
  EXPECT_EQ(problems,
            std::vector<std::string>{
                "'s' of module 'b' cannot be inlined: it was compiled with another declaration of 'v'"});
}

TEST_F(SideFiles, AnExternalMayHaveTwoInterfaces) {
  const auto interface = [](const std::string &name, const std::string &type) {
    return "interface\n subroutine " + name + "(x) bind(c, name='sink')\n" + type +
           " x\n end\n end interface\n";
  };
  compileWithSideFiles("module m\n" + interface("reals", "real") +
                       "contains\n subroutine s\n call reals(1.0)\n end\n end");
  const auto user = lower("use m\n" + interface("integers", "integer") + "call integers(1)\n call s\n end");
  EXPECT_TRUE(procedureNamed(*user, "s").hasBody);
}

TEST_F(SideFiles, ASubmoduleNeverSeesAnOlderPrivateConstant) {
  const auto parent = [](const std::string &value) {
    return "module m\n integer, parameter, private :: k = " + value +
           "\n interface\n module subroutine s\n end\n end interface\n end";
  };
  const std::string child = "submodule (m) child\n contains\n module subroutine s\n i = k\n end\n end";
  compileWithSideFiles(parent("1"));
  EXPECT_FALSE(refusesPartOf(child));
  compileWithGfortran(parent("2"));
  const auto sideFileTime = std::filesystem::last_write_time(sideFilePath(folder / "m.mod"));
  std::filesystem::last_write_time(folder / "m.smod", sideFileTime + std::chrono::seconds(1));
  EXPECT_TRUE(refusesPartOf(child));
}

TEST_F(SideFiles, SubmodulesSeeTheirParents) {
  compileWithSideFiles("module m\n interface\n module subroutine s\n end\n end interface\n end");
  compileWithSideFiles("submodule (m) parent\n integer, parameter :: k = 7\n end");
  const auto child = lower("submodule (m:parent) child\n contains\n module subroutine s\n i = k\n end\n end");
  EXPECT_NE(ir::toString(*child).find("i = 7"), std::string::npos);
}

} // namespace
} // namespace f90cuda::store
