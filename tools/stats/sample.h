// The first rows of a text, and where its header and data seem to be.
#pragma once

#include "record.h"

#include <algorithm>
#include <optional>
#include <span>

namespace f90cuda::stats {

struct Row : Record {
  std::string_view text;
  Index line = 0;
};
using Rows = std::span<const Row>;

inline bool contains(std::string_view text, char c) { return text.find(c) != text.npos; }
bool isNumberIn(std::string_view cell, char decimal, bool grouped = true);
/// In either notation.
bool isNumber(std::string_view cell);

bool hasText(const Row &row);
/// A value is a number, or a word such as NA.
bool hasValue(const Row &row);
bool hasOnlyValues(const Row &row);
bool hasDigit(const Row &row);
/// A line of dashes.
bool isRule(const Row &row);
Index filledCells(const Row &row);

bool holdsForMost(Rows rows, bool (*isRelevant)(const Row &), const auto &holds) {
  const auto count =
      std::ranges::count_if(rows, [&](const Row &row) { return isRelevant(row) && holds(row); });
  return count > 0 && 2 * count >= std::ranges::count_if(rows, isRelevant);
}

/// Split by one delimiter.
class Sample {
public:
  Sample(std::string_view head, Index line, const Syntax &syntax);
  Rows data() const { return Rows(rows).subspan(firstData); }

  std::vector<Row> rows;      ///< Neither blank nor comments.
  std::optional<Row> comment; ///< The last before them.
  std::size_t width = 1;      ///< The commonest among rows with values.
  std::size_t leastHeaderWidth = 1;
  std::size_t firstData = 0;
  std::optional<std::size_t> header;

private:
  void findData(bool byBlanks);
  void findHeader();
};

} // namespace f90cuda::stats
