#include "sample.h"

#include "number.h"

#include <map>

namespace f90cuda::stats {
namespace {

bool isText(std::string_view cell) {
  return !isNumber(cell) && parseToken(cell, {}).kind == Token::Kind::Text;
}
bool isValue(std::string_view cell) { return !cell.empty() && !isText(cell); }

/// A damaged first number must not pass for a title.
bool startsLikeNumber(const Row &row) {
  const std::string_view cell = row.cells.front();
  const std::size_t first = cell.find_first_not_of("+-.$(<>");
  const bool isFullWidthDigit = cell >= "\uFF10" && cell < "\uFF1A";
  return isValue(cell) || cell.starts_with("***") || isSpreadsheetError(cell) || isFullWidthDigit ||
         (first != cell.npos && contains("0123456789", cell[first]));
}

} // namespace

bool isNumberIn(std::string_view cell, char decimal, bool grouped) {
  const Token::Kind kind = parseToken(cell, {decimal, grouped}).kind;
  return kind == Token::Kind::Number || kind == Token::Kind::TooLarge;
}
bool isNumber(std::string_view cell) { return isNumberIn(cell, '.') || isNumberIn(cell, ','); }

bool hasValue(const Row &row) { return std::ranges::any_of(row.cells, isValue); }
bool hasText(const Row &row) { return std::ranges::any_of(row.cells, isText); }
bool hasOnlyValues(const Row &row) { return hasValue(row) && !hasText(row); }
bool hasDigit(const Row &row) { return row.text.find_first_of("0123456789") != row.text.npos; }
bool isRule(const Row &row) {
  return row.text.find_first_not_of("-= \t\r\n") == row.text.npos && row.text.size() > 3;
}
Index filledCells(const Row &row) { return std::ssize(row.cells) - std::ranges::count(row.cells, ""); }

Sample::Sample(std::string_view head, Index line, const Syntax &syntax) {
  constexpr std::size_t mostRows = 300, mostCells = 10000;
  std::size_t cells = 0;
  for (Row row; !head.empty() && rows.size() < mostRows && (cells < mostCells || rows.size() < 10) &&
                splitRecord(head, syntax, row);) {
    row.text = head.substr(0, row.length);
    row.line = line;
    head.remove_prefix(row.length);
    line += row.lines;
    if (filledCells(row) == 0) continue;
    cells += row.cells.size();
    if (!row.isComment)
      rows.push_back(row);
    else if (rows.empty())
      comment = row;
  }
  findData(syntax.delimiter == Syntax::blanks);
  findHeader();
}

void Sample::findData(bool byBlanks) {
  // Whatever is above a rule of dashes with the first numbers under it is a preamble.
  const auto numbers = std::ranges::find_if(rows, hasOnlyValues);
  if (numbers != rows.end() && numbers != rows.begin() && isRule(numbers[-1]))
    firstData = numbers - rows.begin();

  std::map<std::size_t, int> votes;
  for (const Row &row : data())
    if (hasValue(row) && ++votes[row.cells.size()] > votes[width]) width = row.cells.size();
  const bool hasLabels = holdsForMost(data(), hasValue, hasText);
  const auto isData = [&](const Row &row) {
    if (hasOnlyValues(row) || ((byBlanks || row.cells.size() == width) && startsLikeNumber(row))) return true;
    return hasLabels && row.cells.size() >= width && hasValue(row);
  };
  const Rows rest = data();
  firstData += std::ranges::find_if(rest, isData) - rest.begin();
  // Between a header and the numbers, a row with a number in it is damaged data rather than a title.
  const auto looksLikeHeader = [&](const Row &row) { return row.cells.size() == width && !hasValue(row); };
  if (byBlanks && firstData >= 2 && hasValue(rows[firstData - 1]) && looksLikeHeader(rows[firstData - 2]))
    --firstData;
}

void Sample::findHeader() {
  const auto endsInDelimiter = [](const Row &row) { return row.cells.back().empty(); };
  leastHeaderWidth = !data().empty() && std::ranges::all_of(data(), endsInDelimiter) ? width - 1 : width;
  for (std::size_t row = 0; row < firstData; ++row)
    if (rows[row].cells.size() >= leastHeaderWidth && filledCells(rows[row]) <= static_cast<Index>(width) &&
        !isRule(rows[row]) && (!header || filledCells(rows[row]) >= filledCells(rows[*header])))
      header = row;
}

} // namespace f90cuda::stats
