#include "lowering.h"

namespace f90cuda::frontend {
namespace {

using SourceText = Lowering;

TEST_F(SourceText, JoinsContinuationLinesAndSplitsAtSemicolons) {
  lowered("X = 1 + & ! first\n"
          "! between\n"
          "  & 2; 10 print *, 'A;!é' &\n"
          "  &\n"
          "end");
  EXPECT_EQ(statement(0).text, "x = 1 + 2");
  EXPECT_EQ(statement(0).firstLine, 1);
  EXPECT_EQ(statement(0).lastLine, 3);
  EXPECT_EQ(statement(1).text, "print *, 'A;!é'");
  EXPECT_EQ(statement(1).label, 10);
  EXPECT_EQ(statement(1).firstLine, 3);
  EXPECT_EQ(statement(1).lastLine, 4);
}

TEST_F(SourceText, LeavesNoGapInsideALogicalLine) {
  lowered("i = 1; &\nj = 2\nend");
  EXPECT_EQ(statement(0).lastLine, statement(1).firstLine);
}

TEST_F(SourceText, ReadsFixedFormWithTabsAndSequenceNumbers) {
  options.fixedForm = true;
  options.lineLength = 72;
  lowered("      A$B = 1 +" + std::string(57, ' ') +
          "SEQ00010\nC     comment\n     &  2\n\tK = 3\n      END");
  EXPECT_EQ(statement(0).text, "a$b=1+2");
  EXPECT_EQ(statement(0).lastLine, 3);
  EXPECT_EQ(statement(1).text, "k=3");
}

TEST_F(SourceText, DoesNotPadALineOfUnlimitedLength) {
  options.fixedForm = true;
  options.lineLength = 0;
  EXPECT_EQ(refused("      print *, 'a\n     &b'\n      end").location.line, 1);
}

TEST_F(SourceText, FollowsLineMarkers) {
  lowered("# 40 \"user.F90\" 2\ni = 1 + &\n# 50 \"user.F90\"\n  2\n  j = 1\nend");
  EXPECT_EQ(statement(0).location.file, "user.F90");
  EXPECT_EQ(statement(0).location.line, 40);
  EXPECT_EQ(statement(0).endLine, 50);
  EXPECT_EQ(statement(0).firstLine, 2);
  EXPECT_EQ(statement(0).lastLine, 4);
  EXPECT_EQ(statement(1).location.line, 51);
  EXPECT_EQ(statement(1).location.column, 3);
}

TEST_F(SourceText, SearchesTheSameFoldersForEveryInclusion) {
  write("second/outer.inc", "! only includes\ninclude 'inner.inc'");
  write("second/inner.inc", "i = 2\n");
  write("first/inner.inc", "\ni = 1\n");
  options.searchFolders = {folder / "first", folder / "second"};
  lowered("i = 0\ninclude 'outer.inc' ! note\nend");
  EXPECT_EQ(statement(1).text, "i = 1");
  EXPECT_EQ(statement(1).location.file, folder / "first/inner.inc");
  EXPECT_EQ(statement(1).location.line, 2);
  EXPECT_EQ(statement(2).location.file, options.path);
  EXPECT_EQ(statement(2).location.line, 3);
}

TEST_F(SourceText, RefusesAFileThatIncludesItself) {
  write("loop.inc", "include 'loop.inc'\n");
  options.searchFolders = {folder};
  EXPECT_NE(refused("include 'loop.inc'\nend").message.find("includes itself"), std::string::npos);
}

TEST_F(SourceText, CutsLinesAsGfortranDoes) {
  options.lineLength = 10;
  lowered("i =\r 1     + 2\n\f\nend\r\r");
  EXPECT_EQ(statement(0).text, "i = 1");
  options.fixedForm = true;
  options.lineLength = 12;
  lowered("\ti =\t1 +2\n\ti\t='\n\t1'\n      end");
  EXPECT_EQ(statement(0).text, "i=1");
  EXPECT_EQ(statement(1).text, "i='  '");
}

TEST_F(SourceText, KeepsTheBytesOfACharacterConstantOrRefuses) {
  lowered("print *, 'a\\''\\', 1 ! \u00A0\nend");
  EXPECT_EQ(statement(0).text, "print *, 'a\\''\\'  , 1");
  EXPECT_EQ(refused("\nprint *, 'a\u00A0b'\nend").location.line, 2);
}

TEST_F(SourceText, MarksThePartsOfAProcedure) {
  lowered(
      "subroutine s(a)\nreal a(2)\nf(x) = x\na(i) = f(1.)\ncontains\nsubroutine t\nend subroutine\n9 end");
  const ir::Procedure &outer = procedure("s");
  EXPECT_EQ(outer.header, 0);
  EXPECT_EQ(outer.first, 1);
  EXPECT_EQ(outer.firstExecutable, 3);
  EXPECT_EQ(outer.end, 4);
  EXPECT_EQ(outer.endLabel, 9);
  EXPECT_EQ(outer.body.back().label, 9);
  EXPECT_EQ(procedure("t").firstExecutable, procedure("t").end);
}

TEST_F(SourceText, AMainProgramNeedsNoHeader) {
  lowered("subroutine s\nend\ninteger i\ni = 1\nend");
  EXPECT_EQ(procedure("main").header, ir::noStatement);
  EXPECT_EQ(procedure("main").first, 2);
  EXPECT_EQ(procedure("main").firstExecutable, 3);
}

TEST_F(SourceText, TheFirstErrorBecomesTheRemark) {
  const ir::Remark remark = refused("# 7 \"user.F90\"\nimplicit none\nsave x\nsave y\nend");
  EXPECT_EQ(remark.outcome, ir::Outcome::Untranslated);
  EXPECT_EQ(remark.location.file, "user.F90");
  EXPECT_EQ(remark.location.line, 8);
  EXPECT_NE(remark.message.find("'x'"), std::string::npos);
  EXPECT_EQ(refused("i = 1\nj = = 2\nend").location.line, 2);
}

TEST_F(SourceText, AnErrorAmongTheStatementsCostsOnlyItsProcedure) {
  lowered("subroutine good(a)\na = 1\nend\nsubroutine bad(a)\nreal a(2)\nx = 1\na(x) = 1\nend\ncall "
          "bad([1.])\nend");
  EXPECT_TRUE(procedure("good").hasBody);
  EXPECT_TRUE(procedure("main").hasBody);
  EXPECT_TRUE(procedure("bad").obstacle.starts_with("Flang cannot analyse line 7: "));
  EXPECT_EQ(refused("subroutine bad(a)\nreal a(2)\nx = 1\nentry other(a)\na(x) = 1\nend").location.line, 5);
}

TEST_F(SourceText, AGnuIntrinsicIsNeverTakenForTheProcedureThatItHides) {
  EXPECT_EQ(refused("module m\ncontains\nfunction iargc()\niargc = 7\nend\n"
                    "subroutine s(n)\nintrinsic iargc\nn = iargc()\nend\nend")
                .location.line,
            7);
}

TEST_F(SourceText, IgnoresTheDirectivesThatGfortranIgnores) {
  lowered("#if 0\ni = 1\n#endif\n!dir$ fixed\ncall s\nend");
  EXPECT_EQ(statement(0).text, "i = 1");
  EXPECT_EQ(statement(1).text, "call s");
}

TEST_F(SourceText, AcceptsAnEmptyFile) { EXPECT_TRUE(lowered("! nothing").procedures.empty()); }

} // namespace
} // namespace f90cuda::frontend
