#include "text_parser.h"

#include "short_decimal.h"
#include "touching.h"
#include "window.h"

#include <algorithm>
#include <cmath>
#include <fast_float/fast_float.h>
#include <fmt/format.h>

namespace f90cuda::stats {
namespace {

bool isTotalLabel(std::string_view cell) {
  if (cell.ends_with(':')) cell.remove_suffix(1);
  return isOneOf(cell, {"total", "totals", "subtotal", "grand total", "sum"});
}

class Parser {
public:
  Parser(std::string_view text, const Format &format, Piece &piece)
      : format_(format), piece_(piece), begin_(text.begin()), next_(begin_), end_(text.end()),
        options_(fast_float::chars_format::general, format.notation.decimal) {}

  Parsed parse() {
    const bool plain = !format_.column && byBlanks() && format_.notation.decimal == '.' &&
                       std::ranges::none_of(format_.syntax.comments, [](const std::string &marker) {
                         return marker.find_first_of("0123456789-.") == 0;
                       });
    try {
      do {
        if (plain) takePlainNumbers();
      } while (next_ != end_ && takeRecord());
    } catch (const std::runtime_error &error) {
      return {0, lines_, error.what()};
    }
    return {static_cast<std::size_t>(next_ - begin_), lines_};
  }

private:
  bool byBlanks() const { return format_.syntax.delimiter == Syntax::blanks; }

  /// Null unless a finite number in C's spelling starts at `first`.
  const char *parsePlain(const char *first, const char *end, double &value) const {
    const auto [last, error] = fast_float::from_chars_advanced(first, end, value, options_);
    return error == std::errc() && std::isfinite(value) ? last : nullptr;
  }

  /// The same for a number at `next_` whose exponent starts with the D at `letter`.
  const char *parseDoublePrecision(const char *letter, double &value) const {
    char copy[Window::margin];
    const std::size_t length = std::min<std::size_t>(sizeof copy, end_ - next_);
    if (letter >= next_ + length) return nullptr;
    std::memcpy(copy, next_, sizeof copy);
    copy[letter - next_] = 'e';
    const char *last = parsePlain(copy, copy + length, value);
    return last != nullptr ? next_ + (last - copy) : nullptr;
  }

  /// Stops at the first word that needs more care.
  void takePlainNumbers() {
    constexpr int wordsBetweenTries = 32;
    while (true) {
      next_ = readShortDecimals(next_, end_, piece_.values, lines_);
      for (int word = 0; word < wordsBetweenTries; ++word) {
        for (; next_ != end_ && (isBlank(*next_) || isLineEnd(*next_)); ++next_) lines_ += endsLine(next_);
        double value = 0;
        const char *last = parsePlain(next_, end_, value);
        if (last != nullptr && (*last == 'D' || *last == 'd')) last = parseDoublePrecision(last, value);
        if (last == nullptr || !(isLineEnd(*last) || isBlank(*last))) return;
        piece_.values.push_back(value);
        next_ = last;
      }
    }
  }

  bool takeRecord() {
    if (!splitRecord({next_, end_}, format_.syntax, record_)) return false;
    if (record_.isComment)
      checkComment();
    else if (!format_.column)
      for (const std::string_view cell : record_.cells) takeCell(cell);
    else if (!record_.cells.empty())
      takeRow(*format_.column);
    next_ += record_.length;
    lines_ += record_.lines;
    return true;
  }

  /// "#12,3.5" may as well be a row with a label.
  void checkComment() const {
    const auto &cells = record_.cells;
    if (format_.commentsGiven || byBlanks() || format_.column.value_or(0) == 0 ||
        cells.size() != format_.width ||
        parseToken(cells[*format_.column], format_.notation).kind != Token::Kind::Number)
      return;
    throw std::runtime_error(
        fmt::format("{} may be a comment or a row; give --comment '{}', or --comment '' for none",
                    quoted({next_, cells.back().end()}), *next_));
  }

  void takeRow(std::size_t column) {
    auto &cells = record_.cells;
    while (cells.size() > format_.width && cells.back().empty()) cells.pop_back();
    if (cells.size() > format_.width || (byBlanks() && cells.size() < format_.width))
      throw std::runtime_error(fmt::format("the row that starts with {} has {} cells, not {}; check "
                                           "--delimiter, or leave it out with --comment PREFIX",
                                           quoted(cells.front()), cells.size(), format_.width));
    if (column > 0 && !format_.commentsGiven && isTotalLabel(cells.front()))
      throw std::runtime_error(
          fmt::format("{0} may sum the other rows; --comment {0} leaves it out, and --comment '' keeps it",
                      quoted(cells.front())));
    takeCell(column < cells.size() ? cells[column] : "");
  }

  bool mayBeTwoFields(std::string_view cell) const {
    if (format_.ambiguousColumns.empty() || !lacksExponentLetter(cell)) return false;
    const std::size_t reach =
        std::min<std::size_t>(cell.end() - begin_, *format_.ambiguousColumns.rbegin() + 1);
    const std::string_view before(cell.end() - reach, reach);
    return format_.ambiguousColumns.contains(reach - (before.find_last_of("\r\n") + 1));
  }

  void takeCell(std::string_view cell) {
    if (double value = 0; !cell.empty() && parsePlain(cell.begin(), cell.end(), value) == cell.end())
      return piece_.values.push_back(value);
    const Token token = parseToken(cell, format_.notation);
    if (token.repeat > 1 && format_.column)
      throw std::runtime_error(quoted(cell) +
                               " stands for several values, so it cannot be read with --column");
    if (token.kind == Token::Kind::Missing) {
      if (__builtin_add_overflow(piece_.missing, token.repeat, &piece_.missing))
        throw std::runtime_error("there are more than 2^63 values");
    } else if (token.kind != Token::Kind::Number) {
      throw std::runtime_error(complaintAbout(cell, format_));
    } else if (mayBeTwoFields(cell)) {
      throw std::runtime_error(complaintAboutTouching(cell));
    } else if (token.repeat <= std::ssize(cell)) { // So there are never more values than bytes.
      piece_.values.insert(piece_.values.end(), token.repeat, token.value);
    } else {
      piece_.repeats.merge(Moments::repeated(token.value, token.repeat));
    }
  }

  const Format &format_;
  Piece &piece_;
  const char *begin_, *next_, *end_;
  fast_float::parse_options options_;
  Record record_;
  Index lines_ = 0;
};

} // namespace

Parsed parseText(std::string_view text, const Format &format, Piece &piece) {
  piece.clear();
  return Parser(text, format, piece).parse();
}

} // namespace f90cuda::stats
