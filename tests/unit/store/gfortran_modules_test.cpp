// Modules for which there is only gfortran's module file.
#include "workspace.h"

#include "store/module_search.h"

#include <zlib.h>

namespace f90cuda::store {
namespace {

using Symbols = std::vector<std::string>;

class Foreign : public Workspace {
protected:
  /// Using the module from its file must give the IR that using it from its source gives.
  void expectSameAsFromSource(const std::string &modules, const std::string &main) {
    const std::string expected = lowerMain(modules + "\n" + main);
    const Symbols expectedSymbols = calledSymbols(modules + "\n" + main);
    compileWithGfortran(modules);
    EXPECT_EQ(lowerMain(main), expected);
    EXPECT_EQ(calledSymbols(main), expectedSymbols);
    EXPECT_EQ(problems, Symbols{});
  }

  std::string problemWith(const std::string &module) {
    ModuleSearch search(searchFolders);
    EXPECT_FALSE(search.findModule(module));
    return search.problems().empty() ? "" : search.problems()[0].substr(folder.path().string().size() + 2);
  }
};

TEST_F(Foreign, ConstantsKeepTheirExactValues) {
  expectSameAsFromSource(R"(
module m
  type point
    real :: x(2)
    logical(1) :: on = .true.
  end type
  real(8), parameter :: third = 1d0/3, least = tiny(1d0)/4, most = -huge(1d0), minus_zero = -0d0
  real(16), parameter :: close = 1 + epsilon(1.0_16)
  complex, parameter :: z = (0.1, -1e-30)
  integer(8), parameter :: low = -huge(1_8) - 1
  integer, parameter :: grid(0:1, 3) = reshape([1, 2, 3, 4, 5, 6], [2, 3]), none(0) = 0
  character(*), parameter :: text = 'a''"&!'//achar(92)//achar(10)//char(233), words(2) = ['ab', 'c ']
  type(point), parameter :: corners(2) = [point([1, 2]), point([3, 4], .false.)]
end module)",
                         R"(use m
print *, third, least, most, minus_zero, real(close - 1, 8), z, low
print *, grid(1, 2), lbound(grid, 1), size(none), text, words(2), corners(2)%x(1), corners(1)%on
end)");
}

TEST_F(Foreign, ProceduresKeepTheirLinkerNames) {
  compileWithGfortran(R"(
module m
  interface
    subroutine outside(buffer)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: buffer
      type(*) :: buffer(*)
    end subroutine
    subroutine from_c() bind(c, name='FromC')
    end subroutine
    module subroutine separate()
    end subroutine
  end interface
  real, external :: old
contains
  subroutine inside(a, n)
    real :: a(n)
  end subroutine
end module
module again
  use m, renamed => inside
end module)");
  EXPECT_EQ(
      calledSymbols("use again\n real a(2)\n call outside(1)\n call from_c\n call separate\n x = old()\n"
                    "call renamed(a, 2)\n end"),
      (Symbols{"outside_", "FromC", "__m_MOD_separate", "old_", "__m_MOD_inside"}));
}

TEST_F(Foreign, VariablesKeepTheirStorage) {
  compileWithGfortran(R"(
module m
  real(8) :: first(3), second
  common /block/ first, second
  integer :: whole(4), part
  equivalence (whole(2), part)
  real, allocatable, target :: field(:, :)
  real, pointer, contiguous :: view(:)
  integer, volatile :: flag
end module)");
  const auto user = lower("use m\n print *, second, part, field, view, flag\n end");
  EXPECT_EQ(variableNamed(*user, "second").commonSymbol, "block_");
  EXPECT_EQ(variableNamed(*user, "second").commonOffset, 24);
  EXPECT_FALSE(variableNamed(*user, "second").isVolatile);
  EXPECT_TRUE(variableNamed(*user, "part").equivalenced);
  const ir::Variable &field = variableNamed(*user, "field");
  EXPECT_TRUE(field.allocatable && field.target && field.rank() == 2 && !field.isPrivate);
  EXPECT_TRUE(variableNamed(*user, "view").pointer && variableNamed(*user, "view").contiguous);
  EXPECT_TRUE(variableNamed(*user, "flag").isVolatile);
}

TEST_F(Foreign, EveryOperatorFindsItsOwnSpecific) {
  std::string interfaces;
  std::string functions;
  std::string uses;
  int number = 0;
  for (const std::string symbol :
       {"+", "-",  "*", "/",  "**",   "//",   ".and.", ".or.", ".eqv.", ".neqv.", "==",   "/=",
        ">", ">=", "<", "<=", ".eq.", ".ne.", ".gt.",  ".ge.", ".lt.",  ".le.",   ".own."}) {
    const std::string name = "f" + std::to_string(++number);
    const bool isOldSpelling = symbol.size() == 4 && symbol != ".or.";
    interfaces += "interface operator(" + symbol + ")\n procedure " + name + "\n end interface\n";
    functions += "function " + name + "(a, b)\n type(t), intent(in) :: a\n" +
                 (isOldSpelling ? "real" : "integer") + ", intent(in) :: b\n end\n";
    uses += "x = a " + symbol + (isOldSpelling ? " 1.0\n" : " 1\n");
  }
  expectSameAsFromSource("module m\n type t\n end type\n" + interfaces + "contains\n" + functions + "end",
                         "use m\n type(t) a\n" + uses + "end");
}

const std::string shapes = R"(
module shapes
  private
  public :: figure, describe
  type figure
    real :: size = 1
  contains
    procedure :: area
    procedure, private :: copy
    generic :: assignment(=) => copy
    final :: erase
  end type
  interface figure
    procedure make
  end interface
  interface describe
    procedure area
  end interface
contains
  type(figure) function make(size)
    real, intent(in) :: size
  end function
  real function area(self)
    class(figure), intent(in) :: self
  end function
  subroutine copy(to, from)
    class(figure), intent(out) :: to
    type(figure), intent(in) :: from
  end subroutine
  subroutine erase(self)
    type(figure) :: self
  end subroutine
end module
module left
  use shapes
  type, extends(figure) :: disc
    type(figure) :: hole
  end type
  type(disc) :: coin
  interface describe
    procedure count_of
  end interface
contains
  integer function count_of(n)
  end function
end module
module right
  use shapes, other => figure
contains
  subroutine take(f)
    type(other) :: f
  end subroutine
end module)";

const std::string shapesUser = R"(use left
use right
type(figure) f
f = figure(2.0)
x = describe(f) + describe(1) + coin%hole%area()
call take(coin%figure)
end)";

TEST_F(Foreign, EntitiesAreTheSameByTwoRoutes) {
  expectSameAsFromSource(shapes, shapesUser);
  const auto user = lower(shapesUser);
  const ir::DerivedType *figure = variableNamed(*user, "hole").type.derived;
  EXPECT_TRUE(figure->finalizable && figure->definedAssignment);
}

TEST_F(Foreign, TheDefiningModuleNeedNotBeInstalled) {
  compileWithGfortran(shapes);
  const Symbols expected = calledSymbols(shapesUser);
  std::filesystem::remove(folder / "shapes.mod");
  EXPECT_EQ(calledSymbols(shapesUser), expected);
  EXPECT_EQ(expected.at(0), "__shapes_MOD_copy");
}

TEST_F(Foreign, ResultsKeepTheirShapes) {
  expectSameAsFromSource(R"(
module m
contains
  function pad(a, n) result(r)
    class(*), intent(in) :: a(:, :)
    integer, intent(in) :: n
    real :: r(2*(size(a, 2) - n))
  end function
end module)",
                         "use m\n real a(3, 9)\n i = size(pad(a, 4))\n end");
}

TEST_F(Foreign, RenamedIntrinsicEntitiesKeepTheirMeaning) {
  expectSameAsFromSource(R"(
module kinds
  use iso_fortran_env, only: dp => real64, int32
  use iso_c_binding, only: c_float => c_double, address => c_ptr, address_of => c_loc
  use ieee_arithmetic, only: ieee_is_nan
  type(address) :: handle
end module)",
                         R"(use kinds
use iso_fortran_env, only: int32
real, target :: x
handle = address_of(x)
print *, dp, int32, c_float, ieee_is_nan(x)
end)");
}

TEST_F(Foreign, OnlyCodeThatUsesWhatCannotBeReadIsRefused) {
  compileWithGfortran(R"(
module m
  type sized(n)
    integer, len :: n
    real :: values(n)
  end type
  type(sized(3)) :: three
  integer, parameter :: k = 4
end module)");
  EXPECT_EQ(lowerMain("use m\n i = k\n end"), "i = 4\n");
  ASSERT_FALSE(problems.empty());
  EXPECT_TRUE(problems.back().starts_with("'three' of module 'm' cannot be read because it needs"));
  // Implicit typing would accept this if the name were merely missing.
  EXPECT_TRUE(refusesPartOf("use m\n print *, three\n end"));
  compileWithSideFiles("module user\n use m\n end module");
  EXPECT_TRUE(refusesPartOf("use user\n print *, three\n end"));
}

TEST_F(Foreign, ASubmoduleCannotMistakeItsParentsPrivateVariable) {
  compileWithGfortran(
      "module m\n real, private :: hidden\n interface\n module subroutine s\n end\n end interface\n end");
  EXPECT_TRUE(refusesPartOf("submodule (m) child\n contains\n subroutine t\n hidden = 1\n end\n end"));
  EXPECT_EQ(lowerMain("use m\n hidden = 1\n end"), "hidden = 1.0\n");
}

TEST_F(Foreign, BadFilesAreReported) {
  const auto writeCompressed = [&](const std::string &text) {
    gzFile file = gzopen((folder / "m.mod").c_str(), "w");
    gzputs(file, text.c_str());
    gzclose(file);
  };
  EXPECT_EQ(problemWith("m"), "");
  support::writeFile(folder / "m.mod", "!mod$ v1");
  EXPECT_EQ(problemWith("m"), "m.mod' is not a module file of gfortran's");
  writeCompressed("GFORTRAN module version '99' created from m.f90\n");
  EXPECT_EQ(problemWith("m"), "m.mod' has module version 99, which is not that of gfortran 8 to 16");
  writeCompressed("GFORTRAN module version '15' created from m.f90\n() () () () () () (2 'x' 'm') ()");
  EXPECT_EQ(problemWith("m"), "m.mod' is damaged");
  compileWithGfortran("module m\n real x\n end");
  const std::string intact = support::readFile(folder / "m.mod");
  support::writeFile(folder / "m.mod", intact.substr(0, intact.size() - 5));
  EXPECT_EQ(problemWith("m"), "m.mod' is damaged");
}

TEST_F(Foreign, TheFirstFolderWins) {
  const support::TemporaryFolder earlier;
  compileWithGfortran("module m\n integer, parameter :: k = 1\n end");
  std::filesystem::copy(folder / "m.mod", earlier.path());
  compileWithSideFiles("module m\n integer, parameter :: k = 2\n end");
  searchFolders.insert(searchFolders.begin(), earlier.path());
  EXPECT_EQ(lowerMain("use m\n i = k\n end"), "i = 1\n");
}

} // namespace
} // namespace f90cuda::store
