#include "stats/text.h"
#include "tool.h"

#include <random>

namespace f90cuda::stats {
namespace {

TEST_F(Tool, ReadsFortranSpellings) {
  EXPECT_TRUE(readsAs("1.0D+00 2.5d-1 +007 .5 5. 1q1", "1 0.25 7 0.5 5 10"));
  EXPECT_TRUE(readsAs("1.0-100 -0.25+101", "1e-100 -0.25e101"));
  EXPECT_TRUE(readsAs("3*0.5 2*-1 2*", "0.5 0.5 0.5 -1 -1"));
  EXPECT_TRUE(readsAs(" 3*0.5, 1.0D0,\n 2\n", "0.5 0.5 0.5 1 2"));
}

TEST_F(Tool, PartsFieldsThatTouchAfterAnExponent) {
  EXPECT_TRUE(readsAs("-0.25D+01-0.50D-01\n 0.75D+00-120\n", "-2.5 -0.05 0.75 -120"));
  EXPECT_TRUE(readsAs(" 0.1E+01-0.2E+01\n 0.3E+01 0.4E+01\n", "-2 4", {"--column", "2"}));
}

TEST_F(Tool, RefusesAnIntegerFieldThatMayBeAnExponent) {
  EXPECT_TRUE(stops("  7.12345-300  1\n  8.12345  17  2\n", {":1:", "'7.12345-300' may be two fields"}));
  EXPECT_TRUE(stops(repeated("  0.25   9\n", 100000) + "  0.50-101\n", {":100001:", "two fields"}));
  EXPECT_TRUE(stops(" 1.5-200\n 2.5-201\n", {"two fields"}));
  EXPECT_TRUE(stops("12.5-200\n", {"two fields"}));
  EXPECT_TRUE(readsAs(" 1.5-200\n 2.5-201\n", "1.5e-200 2.5e-201", {"--delimiter", ","}));
  EXPECT_TRUE(readsAs(" 1.5E+00   4\n 2.5-201   5\n", "1.5 4 2.5e-201 5"));
}

TEST_F(Tool, SaysThatAHeaderHasNoRows) {
  EXPECT_TRUE(stops("depth;salinity\n", {"no numbers"}, {"--column", "salinity"}));
}

TEST_F(Tool, IgnoresWhatIsNotData) {
  EXPECT_TRUE(readsAs("\xEF\xBB\xBF# 9\r\n\r\n1 2 ! 9\r\n\t3\r4", "1 2 3 4"));
  EXPECT_TRUE(readsAs("Run of 2024\nenergy\n1\n2\n", "1 2"));
  EXPECT_TRUE(contains(errors, "heading, up to line 2"));
  EXPECT_TRUE(readsAs("Counts\n 2 Observations\nData: Y\n-----\n1\n2\n", "1 2"));
  EXPECT_TRUE(readsAs("9\n9\n1\n2\n", "1 2", {"--skip", "2"}));
}

TEST_F(Tool, CountsMissingValues) {
  EXPECT_TRUE(readsAs("x,y\n1,a\n,b\nNA,c\nNaN,d\n#N/A,e\n3,f\n", "1 3", {"--column", "x"}));
  EXPECT_TRUE(contains(errors, "skipped 4 missing values"));
}

TEST_F(Tool, ReadsAColumn) {
  const std::string table = "Report,,\n\nname,\"x, m\",y\n\"a \"\"b\"\",\n9\",\"1.5\",7\nc, 2 ,8\n";
  EXPECT_TRUE(readsAs(table, "1.5 2", {"--column", "x, m"}));
  EXPECT_TRUE(readsAs(table, "7 8", {"--column", "3"}));
  EXPECT_TRUE(readsAs("city\tx\nNew York\t1\nRome\t2\n", "1 2", {"--column", "X"}));
  EXPECT_TRUE(readsAs("# time energy\n0 1\n1 4\n", "1 4", {"--column", "energy"}));
  EXPECT_TRUE(readsAs("name,2020\na,1\nb,2\n", "1 2", {"--column", "2020"}));
  EXPECT_TRUE(readsAs("1,5\n2,6\n", "5 6", {"--column", "2"}));
  EXPECT_TRUE(readsAs("x,y\n1,5,\n2,6,\n", "5 6", {"--column", "y"}));
  EXPECT_TRUE(readsAs("Year;2024\nx;y\na;5\nb;6\n", "5 6", {"--column", "y"}));
  EXPECT_TRUE(readsAs("1\t\n2\t\n\t9\n", "1 2", {"--column", "1"}));
  EXPECT_TRUE(readsAs("x,\n1,\n2,\n", "1 2"));
  EXPECT_TRUE(readsAs("x,y\n1,2\n3,4\n", "1 2 3 4", {"--all-columns"}));
}

TEST_F(Tool, ReadsDecimalCommasAndThousands) {
  EXPECT_TRUE(readsAs("x;y\n1,234;a\n2,5;b\n1.000,5;c\n", "1.234 2.5 1000.5", {"--column", "x"}));
  EXPECT_TRUE(readsAs("x,y\n\"1,234\",a\n\"1,000.5\",b\n", "1234 1000.5", {"--column", "x"}));
  EXPECT_TRUE(readsAs("1,234\n2,500\n", "1.234 2.5", {"--decimal", "comma"}));
  EXPECT_TRUE(readsAs("1,234\n2,500\n", "1234 2500", {"--decimal", "point"}));
  EXPECT_TRUE(readsAs("1,234\n2,500\n", "1 234 2 500", {"--delimiter", ","}));
}

TEST_F(Tool, StopsAtAmbiguity) {
  EXPECT_TRUE(stops("5\n1,234\n", {":2: '1,234'", "--decimal", "--delimiter"}));
  EXPECT_TRUE(stops("x\n1,5\n2,5\n", {":2: '1,5'", "--decimal"}));
  EXPECT_TRUE(stops("x;y\n1.234;a\n5;b\n", {":2: '1.234'", "--decimal"}, {"--column", "x"}));
  for (const char *table : {"x,y\n1,2\n", "x y\n1 2\n", "x\ty\n1\t2\n", "# x,y\n1.5,2.5\n"})
    EXPECT_TRUE(stops(table, {":1: ", "'x', 'y'", "--column"}));
  EXPECT_TRUE(stops("x,x\n1,2\n", {"--column N"}, {"--column", "x"}));
  EXPECT_TRUE(stops("x,y\na,1\nb,2\n", {"no column 'a'"}, {"--column", "a"}));
  EXPECT_TRUE(stops("x,y\na,1\nb,1,234\n", {":3: ", "3 cells"}, {"--column", "y"}));
}

TEST_F(Tool, AsksAboutRowsThatMayNotBeData) {
  const std::string total = "x,y\na,1\nb,2\nTotal,3\n", numbered = "x,y\na,1\n#b,2\nc,4\n";
  EXPECT_TRUE(stops(total, {":4: 'Total'", "--comment"}, {"--column", "y"}));
  EXPECT_TRUE(readsAs(total, "1 2", {"--column", "y", "--comment", "Total"}));
  EXPECT_TRUE(stops(numbered, {":3: '#b,2'", "--comment"}, {"--column", "y"}));
  EXPECT_TRUE(readsAs(numbered, "1 2 4", {"--column", "y", "--comment", ""}));
}

TEST_F(Tool, StopsAtWhatIsNotANumber) {
  for (const std::string word : {"1.2.3", "12abc", "2024-01", "10-200", "1e", "1D+", "1D999", "0x10", "0*1",
                                 "1e999", "*****", "#REF!"}) {
    EXPECT_TRUE(stops("1\n2\n" + word + "\n", {":3: '" + word + "'"}));
    EXPECT_TRUE(stops(word + "\n1\n2\n", {":1: '" + word + "'"}));
  }
  EXPECT_TRUE(stops("x\nabout 1\n2\n3\n", {":2: 'about'"}));
  EXPECT_TRUE(stops("word\n", {":1: 'word'"}));
  EXPECT_TRUE(stops("x,y\n1,a\n2,\"b\n3,c\n", {":3: a quote is not closed"}, {"--column", "x"}));
  EXPECT_TRUE(stops("", {"empty"}));
  EXPECT_TRUE(stops("# nothing\nNA\n", {"no numbers"}));
}

/// Whatever the machine's cores, these cut the text in many places.
class InPieces : public Tool {
protected:
  std::vector<double> valuesOf(const std::string &text, const TextOptions &options = {}) {
    std::ofstream(path, std::ios::binary) << text;
    FileSource file(path);
    file.useThreads(3);
    std::vector<double> values;
    readText(file, options, 3, [&](std::span<const Piece> pieces) {
      for (const Piece &piece : pieces) values.insert(values.end(), piece.values.begin(), piece.values.end());
    });
    return values;
  }

  Index lineOfError(const std::string &text, const TextOptions &options = {}) {
    try {
      valuesOf(text, options);
    } catch (const TextError &error) {
      return error.line;
    }
    return 0;
  }
};

TEST_F(InPieces, EveryValueIsCorrectlyRounded) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  std::string text;
  std::vector<double> expected;
  while (expected.size() < 200'000) {
    std::string word;
    for (std::size_t digits = 1 + random() % (random() % 100 == 0 ? 20 : 15); digits > 0; --digits)
      word += static_cast<char>('0' + random() % 10);
    if (random() % 4 > 0) word.insert(random() % (word.size() + 1), ".");
    if (random() % 2 > 0) word.insert(0, "-");
    expected.push_back(std::strtod(word.c_str(), nullptr));
    text += word + std::array{" ", "\n", "\r\n", "   "}[random() % 4];
  }
  EXPECT_TRUE(valuesOf(text) == expected);
}

TEST_F(InPieces, NoDamagedWordPassesAmongShortOnes) {
  const std::string good = repeated("1.5\n", 100);
  for (const char *word : {"-", ".", "-.", "1..2", "1-2", "--1", "1:2", "1/2", "1\xB1"})
    EXPECT_EQ(lineOfError(good + word + "\n" + good), 101) << word;
}

TEST_F(InPieces, LinesAreCountedAcrossPieces) {
  for (const std::string end : {"\n", "\r\n", "\r"})
    EXPECT_EQ(lineOfError(repeated("12.5" + end, 700'000) + "bad"), 700'001);
}

TEST_F(InPieces, ALineMayBeLongerThanTheWindow) {
  for (const char *cell : {"1.25 ", "1.25,"})
    EXPECT_TRUE(valuesOf(repeated(cell, 700'000)) == std::vector(700'000, 1.25));
  EXPECT_TRUE(valuesOf("1\n# " + repeated("9 ", 600'000) + "\n1\n") == std::vector(2, 1.0));
}

TEST_F(InPieces, QuotesMayHoldLines) {
  const std::string table = "x,y\n" + repeated("1,\"" + repeated("\n9,9", 20) + "\"\n", 40'000);
  EXPECT_TRUE(valuesOf(table, {"x"}) == std::vector(40'000, 1.0));
  EXPECT_EQ(lineOfError(table + "bad,a\n", {"x"}), 2 + 21 * 40'000);
}

} // namespace
} // namespace f90cuda::stats
