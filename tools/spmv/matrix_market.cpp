#include "matrix_market.h"

#include "line_reader.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <climits>
#include <cmath>
#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

namespace f90cuda::spmv {
namespace {

// In the order of their names in readBanner.
enum class Format : std::uint8_t { Coordinate, Array };
enum class Field : std::uint8_t { Real, Integer, Pattern, Complex, Unsigned };
enum class Symmetry : std::uint8_t { General, Symmetric, Skew, Hermitian };

/// For a message: short, and without control characters.
std::string quoted(std::string_view word) {
  constexpr std::size_t longest = 40;
  std::string text = "'";
  for (const unsigned char c : word.substr(0, longest))
    text += std::isprint(c) ? std::string(1, c) : fmt::format("\\x{:02x}", c);
  return text + (word.size() > longest ? "...'" : "'");
}

std::string_view withoutPlus(std::string_view word) {
  return word.size() > 1 && word[0] == '+' && word[1] != '-' ? word.substr(1) : word;
}

class Parser {
public:
  explicit Parser(const std::string &path) : lines_(path) {}

  SparseMatrix read() {
    readBanner();
    readSize();
    if (format_ == Format::Coordinate)
      readCoordinates();
    else
      readArray();
    if (nextData()) lines_.fail(fmt::format("there are more entries than the {} declared", declared_));
    checkOneTriangle();
    return compress(rows_, columns_, field_ == Field::Complex, std::move(entries_));
  }

private:
  /// Splits the next line that is not blank into words.
  bool nextWords() {
    const auto isBlank = [](char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; };
    for (words_.clear(); words_.empty();) {
      if (!lines_.next(line_)) return false;
      for (auto end = line_.begin(); end != line_.end();) {
        const auto begin = std::find_if_not(end, line_.end(), isBlank);
        end = std::find_if(begin, line_.end(), isBlank);
        if (begin != end) words_.emplace_back(begin, end);
      }
    }
    return true;
  }

  bool nextData() {
    while (nextWords()) {
      words_.erase(std::ranges::find(words_, '%', &std::string_view::front), words_.end());
      if (!words_.empty()) return true;
    }
    return false;
  }

  int choose(std::string_view word, const char *what, std::initializer_list<std::string_view> names) const {
    const auto *found = std::ranges::find(names, word);
    if (found == names.end())
      lines_.fail(fmt::format("the {} is {}, but must be one of: {}", what, quoted(word),
                              fmt::join(names.begin(), names.end(), ", ")));
    return static_cast<int>(found - names.begin());
  }

  void readBanner() {
    if (!nextWords()) lines_.fail("the file is empty");
    for (char &c : line_) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    if (words_[0] != "%%matrixmarket" && words_[0] != "%matrixmarket")
      lines_.fail("this is not a Matrix Market file: it does not start with '%%MatrixMarket'");
    if (words_.size() != 5) lines_.fail("the banner must be '%%MatrixMarket matrix FORMAT FIELD SYMMETRY'");
    choose(words_[1], "object", {"matrix"});
    format_ = static_cast<Format>(choose(words_[2], "format", {"coordinate", "array"}));
    field_ = static_cast<Field>(choose(words_[3] == "double" ? "real" : words_[3], "field",
                                       {"real", "integer", "pattern", "complex", "unsigned-integer"}));
    symmetry_ = static_cast<Symmetry>(
        choose(words_[4], "symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"}));
    if (field_ == Field::Pattern && (format_ == Format::Array || symmetry_ == Symmetry::Skew))
      lines_.fail("a pattern can be neither an array nor skew-symmetric");
  }

  Index integerIn(std::string_view word, const char *what, Index least, Index most) const {
    const std::string_view digits = withoutPlus(word);
    Index value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (end != digits.end()) lines_.fail(fmt::format("the {} {} is not an integer", what, quoted(word)));
    if (error != std::errc() || value < least || value > most)
      lines_.fail(fmt::format("the {} {} is out of range: it must be from {} to {}", what, quoted(word),
                              least, most));
    return value;
  }

  void readSize() {
    if (!nextData()) lines_.fail("the file ends before the size of the matrix");
    const bool isArray = format_ == Format::Array;
    if (words_.size() != (isArray ? 2 : 3))
      lines_.fail(fmt::format("expected the numbers of {}, not {}",
                              isArray ? "rows and columns" : "rows, columns and entries", quoted(line_)));
    rows_ = integerIn(words_[0], "number of rows", 0, INT_MAX);
    columns_ = integerIn(words_[1], "number of columns", 0, INT_MAX);
    if (symmetry_ != Symmetry::General && rows_ != columns_)
      lines_.fail(fmt::format("a matrix with symmetry must be square, not {} by {}", rows_, columns_));
    if (!isArray)
      declared_ = integerIn(words_[2], "number of entries", 0, INT64_MAX);
    else if (symmetry_ == Symmetry::General)
      declared_ = rows_ * columns_;
    else
      declared_ = rows_ * (symmetry_ == Symmetry::Skew ? rows_ - 1 : rows_ + 1) / 2;
    checkMemory();
  }

  void checkMemory() const {
    // At the peak, counting the copies on the target.
    constexpr double bytesForAnEntry = 64, bytesForARow = 64, bytesForAColumn = 32, gibibyte = 1 << 30;
    const double needed = bytesForAnEntry * (symmetry_ == Symmetry::General ? 1 : 2) * declared_ +
                          bytesForARow * rows_ + bytesForAColumn * columns_;
    const double present = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    if (needed > present)
      lines_.fail(fmt::format("a matrix of this size needs about {:.0f} GiB of memory, and there are {:.0f}",
                              needed / gibibyte, present / gibibyte));
  }

  double numberIn(std::string_view word) {
    number_ = withoutPlus(word);
    std::ranges::replace_if(number_, [](char c) { return c == 'd' || c == 'D'; }, 'e'); // As Fortran writes.
    // It drops the letter to make room for a third digit.
    if (const std::size_t sign = number_.find_last_of("+-");
        sign < number_.size() && sign + 4 == number_.size() && number_.find('.') < sign &&
        !std::isalpha(number_[sign - 1]))
      number_.insert(sign, "e");
    double value = 0;
    const char *end = number_.data() + number_.size();
    if (fast_float::from_chars(number_.data(), end, value).ptr != end)
      lines_.fail(fmt::format("the value {} is not a number", quoted(word)));
    if (std::isinf(value) && number_.find_first_of("iI") == std::string::npos)
      lines_.fail(fmt::format("the value {} is too large for double precision", quoted(word)));
    if (field_ == Field::Unsigned && value < 0)
      lines_.fail(fmt::format("the value {} is not unsigned, as the banner says", quoted(word)));
    if ((field_ == Field::Integer || field_ == Field::Unsigned) && value != std::trunc(value))
      lines_.fail(fmt::format("the value {} is not an integer, as the banner says", quoted(word)));
    return value;
  }

  /// Reads the line of the next entry, which starts with `indices` words, and returns its value.
  Value nextEntry(std::size_t indices) {
    if (!nextData()) lines_.fail(fmt::format("the file ends after {} of its {} entries", read_, declared_));
    ++read_;
    const std::size_t parts = field_ == Field::Pattern ? 0 : field_ == Field::Complex ? 2 : 1;
    if (words_.size() != indices + parts)
      lines_.fail(fmt::format("the entry has {} numbers instead of {}", words_.size(), indices + parts));
    return {parts > 0 ? numberIn(words_[indices]) : 1, parts > 1 ? numberIn(words_[indices + 1]) : 0};
  }

  void add(int row, int column, Value value) {
    entries_.push_back({row, column, value});
    if (row == column && symmetry_ == Symmetry::Skew && value != Value{})
      lines_.fail("the diagonal of a skew-symmetric matrix must be zero");
    if (row == column || symmetry_ == Symmetry::General) return;
    if (row < column) upper_.push_back({{column, row}, lines_.lineNumber()});
    if (symmetry_ == Symmetry::Skew) value = -value;
    if (symmetry_ == Symmetry::Hermitian) value = conjg(value);
    entries_.push_back({column, row, value});
  }

  void readCoordinates() {
    while (read_ < declared_) {
      const Value value = nextEntry(2);
      const Index row = integerIn(words_[0], "row", 1, rows_),
                  column = integerIn(words_[1], "column", 1, columns_);
      add(static_cast<int>(row - 1), static_cast<int>(column - 1), value);
    }
  }

  void readArray() {
    for (int column = 0; column < columns_ && rows_ > 0; ++column) {
      if (symmetry_ == Symmetry::Skew) add(column, column, {});
      const int first = symmetry_ == Symmetry::General ? 0 : column + (symmetry_ == Symmetry::Skew ? 1 : 0);
      for (int row = first; row < rows_; ++row) add(row, column, nextEntry(0));
    }
  }

  /// Either triangle will do, but a pair given in both would be counted twice.
  void checkOneTriangle() {
    if (upper_.empty()) return;
    std::ranges::sort(upper_, {}, &UpperEntry::mirror);
    for (auto entry = entries_.begin(); entry != entries_.end();
         entry += entry->row == entry->column ? 1 : 2) {
      const std::pair position(entry->row, entry->column);
      const auto found = std::ranges::lower_bound(upper_, position, {}, &UpperEntry::mirror);
      if (found != upper_.end() && found->mirror == position)
        lines_.failAt(found->line,
                      fmt::format("both ({0}, {1}) and ({1}, {0}) are given; with symmetry, give "
                                  "one triangle, or else declare the matrix general",
                                  entry->column + 1, entry->row + 1));
    }
  }

  struct UpperEntry {
    std::pair<int, int> mirror;
    std::int64_t line;
  };

  LineReader lines_;
  std::string line_;
  std::string number_;
  std::vector<std::string_view> words_;
  Format format_ = Format::Coordinate;
  Field field_ = Field::Real;
  Symmetry symmetry_ = Symmetry::General;
  Index rows_ = 0;
  Index columns_ = 0;
  Index declared_ = 0;
  Index read_ = 0;
  std::vector<Entry> entries_; ///< With symmetry, each one off the diagonal is followed by its mirror image.
  std::vector<UpperEntry> upper_;
};

} // namespace

SparseMatrix readMatrixMarket(const std::string &path) { return Parser(path).read(); }

std::string toMatrixMarket(const Vector &vector) {
  std::string text = fmt::format("%%MatrixMarket matrix array {} general\n{} 1\n",
                                 vector.isComplex ? "complex" : "real", vector.values.size());
  for (const Value value : vector.values)
    text += vector.isComplex ? fmt::format("{} {}\n", value.re, value.im) : fmt::format("{}\n", value.re);
  return text;
}

} // namespace f90cuda::spmv
