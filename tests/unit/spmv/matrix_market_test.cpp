#include "folder.h"
#include "spmv/matrix_market.h"

#include <complex>
#include <zlib.h>

namespace f90cuda::spmv {
namespace {

using namespace std::complex_literals;
using Dense = std::vector<std::vector<std::complex<double>>>;

std::string banner(const std::string &kind) { return "%%MatrixMarket matrix " + kind + "\n"; }

class MatrixMarket : public InFolder {
protected:
  Dense read(const std::string &text) const {
    const SparseMatrix matrix = readMatrixMarket(write("a.mtx", text));
    Dense dense(matrix.rows, Dense::value_type(matrix.columns));
    for (Index row = 0; row < matrix.rows; ++row)
      for (Index k = matrix.first[row]; k < matrix.first[row + 1]; ++k)
        dense[row][matrix.column[k]] = {matrix.value[k].re, matrix.value[k].im};
    return dense;
  }

  void expectError(const std::string &text, const std::string &start) const {
    try {
      read(text);
      ADD_FAILURE() << "accepted: " << text;
    } catch (const std::runtime_error &error) {
      EXPECT_TRUE(std::string(error.what()).starts_with(pathOf("a.mtx") + ":" + start)) << error.what();
    }
  }

  std::string gzipped(const std::string &text) const {
    gzFile file = gzopen(pathOf("z").c_str(), "wb");
    gzwrite(file, text.data(), text.size());
    gzclose(file);
    return contentsOf("z");
  }

  const std::string real = banner("coordinate real general");
};

TEST_F(MatrixMarket, ReadsEveryField) {
  EXPECT_EQ(read(real + "2 3 2\n2 3 -1.5\n1 1 2\n"), (Dense{{2, 0, 0}, {0, 0, -1.5}}));
  EXPECT_EQ(read(banner("coordinate integer general") + "1 2 1\n1 2 -7\n"), (Dense{{0, -7}}));
  EXPECT_EQ(read(banner("coordinate pattern general") + "2 1 1\n2 1\n"), (Dense{{0}, {1}}));
  EXPECT_EQ(read(banner("coordinate complex general") + "1 1 1\n1 1 2 -3\n"), (Dense{{2.0 - 3i}}));
  EXPECT_EQ(read(real + "0 0 0\n"), Dense{});
}

TEST_F(MatrixMarket, ReadsWhatSciPyAndFortranWrite) {
  const std::string counts = banner("coordinate unsigned-integer general") + "1 1 1\n1 1 ";
  EXPECT_EQ(read(counts + "9\n"), (Dense{{9}}));
  expectError(counts + "-9\n", "3: the value '-9' is not unsigned");
  EXPECT_EQ(read(banner("array real general") + "1 3\n-0.5-200\n1.5+101\n2.5E-100\n"),
            (Dense{{-0.5e-200, 1.5e101, 2.5e-100}}));
}

TEST_F(MatrixMarket, MirrorsEitherTriangle) {
  EXPECT_EQ(read(banner("coordinate real symmetric") + "2 2 2\n1 1 5\n2 1 3\n"), (Dense{{5, 3}, {3, 0}}));
  EXPECT_EQ(read(banner("coordinate real skew-symmetric") + "2 2 1\n1 2 3\n"), (Dense{{0, 3}, {-3, 0}}));
  EXPECT_EQ(read(banner("coordinate complex hermitian") + "2 2 1\n2 1 1 2\n"),
            (Dense{{0, 1.0 - 2i}, {1.0 + 2i, 0}}));
  EXPECT_EQ(read(banner("coordinate complex symmetric") + "2 2 1\n2 1 0 2\n"), (Dense{{0, 2i}, {2i, 0}}));
  EXPECT_EQ(read(banner("coordinate pattern symmetric") + "3 3 3\n1 2\n2 2\n3 1\n"),
            (Dense{{0, 1, 1}, {1, 1, 0}, {1, 0, 0}}));
}

TEST_F(MatrixMarket, ReadsArraysByColumn) {
  EXPECT_EQ(read(banner("array real general") + "2 3\n1\n2\n3\n4\n5\n6\n"), (Dense{{1, 3, 5}, {2, 4, 6}}));
  EXPECT_EQ(read(banner("array integer symmetric") + "2 2\n1\n2\n3\n"), (Dense{{1, 2}, {2, 3}}));
  EXPECT_EQ(read(banner("array real skew-symmetric") + "3 3\n1\n2\n3\n"),
            (Dense{{0, -1, -2}, {1, 0, -3}, {2, 3, 0}}));
  EXPECT_EQ(read(banner("array complex hermitian") + "2 2\n1 0\n0 2\n3 0\n"), (Dense{{1, -2i}, {2i, 3}}));
}

TEST_F(MatrixMarket, SumsRepeatedEntries) {
  EXPECT_EQ(read(real + "1 2 4\n1 2 1\n1 1 8\n1 2 2\n1 2 4\n"), (Dense{{8, 7}}));
  EXPECT_EQ(readMatrixMarket(pathOf("a.mtx")).value.size(), 2);
}

TEST_F(MatrixMarket, ToleratesAnyLayout) {
  const Dense expected{{0.5, -250}};
  EXPECT_EQ(
      read("\xEF\xBB\xBF\n  %%MATRIXMARKET Matrix Coordinate REAL General\r\n % note\r\n\r\n\t1 2  2 \r\n"
           "%\r\n +1\t01 +.5 % half\r\n\r\n1 2 -2.5D+2"),
      expected);
  EXPECT_EQ(read("%%MatrixMarket matrix array real general\r1 2\r5e-1\r-250.\r\r"), expected);
  EXPECT_EQ(read(gzipped(real + "1 2 2\n1 1 0.5\n1 2 -250\n")), expected);
}

TEST_F(MatrixMarket, RoundsLongMantissasCorrectly) {
  const std::string halfway = "9007199254740993." + std::string(100000, '0');
  EXPECT_EQ(read(banner("array real general") + "1 2\n" + halfway + "\n" + halfway + "1\n"),
            (Dense{{9007199254740992.0, 9007199254740994.0}}));
}

TEST_F(MatrixMarket, WritesNumbersThatReadBackExactly) {
  const Vector vector{{{0.1 + 0.2, 5e-324}, {-1.7976931348623157e308, 1.0 / 3}}, true};
  EXPECT_EQ(flatten(readMatrixMarket(write("y.mtx", toMatrixMarket(vector)))).values, vector.values);
}

TEST_F(MatrixMarket, RefusesABadBanner) {
  expectError("", "1: the file is empty");
  expectError("1 1 1\n", "1: this is not a Matrix Market file");
  expectError("\xFF\xFE%", "1: the file is in UTF-16");
  expectError(banner("coordinate real"), "1: the banner must be");
  expectError(banner("coordinate quaternion general"), "1: the field is 'quaternion'");
  expectError(banner("array pattern general"), "1: a pattern can be neither");
}

TEST_F(MatrixMarket, RefusesAnAbsurdSize) {
  expectError(real + "-1 1 0\n", "2: the number of rows '-1' is out of range");
  expectError(real + "1 99999999999999999999999 0\n", "2: the number of columns");
  expectError(real + "%\n5 5 9000000000000000000\n", "3: a matrix of this size needs");
  expectError(banner("array real general") + "2000000000 2000000000\n", "2: a matrix of this size needs");
  expectError(banner("coordinate real symmetric") + "2 3 0\n", "2: a matrix with symmetry must be square");
  expectError(real + "2 2\n", "2: expected the numbers of rows, columns and entries");
}

TEST_F(MatrixMarket, RefusesBadEntries) {
  expectError(real + "2 2 1\n3 1 1\n", "3: the row '3' is out of range: it must be from 1 to 2");
  expectError(real + "2 2 1\r\n\r\n1 0 1\r\n", "4: the column '0' is out of range");
  expectError(real + "2 2 1\n1.5 1 1\n", "3: the row '1.5' is not an integer");
  expectError(real + "2 2 1\n1 1 1,5\n", "3: the value '1,5' is not a number");
  expectError(real + "2 2 1\n1 1 1e999\n", "3: the value '1e999' is too large");
  expectError(real + "2 2 1\n1 1 1 0\n", "3: the entry has 4 numbers instead of 3");
  expectError(real + "2 2 1\n1 1 1\n2 2 1\n", "4: there are more entries than the 1 declared");
  expectError(banner("array integer general") + "1 1\n0.5\n", "3: the value '0.5' is not an integer");
  expectError(banner("coordinate real skew-symmetric") + "2 2 1\n1 1 1\n", "3: the diagonal");
  expectError(banner("coordinate real symmetric") + "2 2 3\n1 1 1\n1 2 1\n2 1 1\n",
              "4: both (1, 2) and (2, 1)");
}

TEST_F(MatrixMarket, RefusesATruncatedFile) {
  expectError(real + "% only a comment\n", "2: the file ends before the size");
  expectError(real + "2 2 3\n1 1 1\n2 2 1\n", "4: the file ends after 2 of its 3 entries");
  expectError(real + "2 2 2\n1 1 1\n2 2", "4: the entry has 2 numbers instead of 3");
  const std::string whole = gzipped(real + "1 1 1\n1 1 1\n");
  expectError(whole.substr(0, whole.size() - 3), "4: the compressed file is truncated");
}

} // namespace
} // namespace f90cuda::spmv
