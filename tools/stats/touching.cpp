#include "touching.h"

namespace f90cuda::stats {
namespace {

constexpr std::string_view digits = "0123456789", letters = "eEdDqQ";

bool hasOnly(std::string_view word, std::string_view characters) {
  if (word.starts_with('-') || word.starts_with('+')) word.remove_prefix(1);
  return !word.empty() && word.find_first_not_of(characters) == word.npos;
}

bool isFixedPoint(std::string_view word) { return contains(word, '.') && hasOnly(word, "0123456789."); }

bool hasExponentLetter(std::string_view word) {
  const std::size_t letter = word.find_first_of(letters);
  return letter != word.npos && isFixedPoint(word.substr(0, letter));
}

} // namespace

std::size_t lengthOfFirstField(std::string_view word) {
  if (!hasExponentLetter(word)) return word.size();
  const std::size_t sign = word.find_first_of(letters) + 1;
  const std::size_t minus = word.find_first_not_of(digits, sign + 1);
  const bool touches = minus < word.size() - 1 && word[minus] == '-' && minus - sign > 2 &&
                       (word[sign] == '+' || word[sign] == '-');
  return touches ? minus : word.size();
}

bool lacksExponentLetter(std::string_view word) {
  const std::size_t sign = word.find_last_of("+-");
  return sign != word.npos && isFixedPoint(word.substr(0, sign)) && hasOnly(word.substr(sign), digits);
}

std::set<std::size_t> ambiguousColumns(Rows rows) {
  // E formats are seldom so coarse, and seldom write nothing but such exponents.
  constexpr std::size_t fewDecimals = 3, exponentWidth = 4;
  const bool showsNoExponent = rows.size() > 1 && std::ranges::none_of(rows, [](const Row &row) {
                                 return std::ranges::any_of(row.cells, hasExponentLetter);
                               });
  std::set<std::size_t> columns;
  for (const Row &row : rows)
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      const std::string_view cell = row.cells[i];
      const bool isIntegerField = i > 0 && isFixedPoint(row.cells[i - 1]) && hasOnly(cell, digits);
      if (isIntegerField || (showsNoExponent && lacksExponentLetter(cell) &&
                             cell.size() - cell.find('.') - 1 <= fewDecimals + exponentWidth))
        columns.insert(cell.end() - row.text.begin());
    }
  return columns;
}

} // namespace f90cuda::stats
