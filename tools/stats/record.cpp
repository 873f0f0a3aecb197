#include "record.h"

#include "number.h"
#include "touching.h"

#include <algorithm>

namespace f90cuda::stats {
namespace {

std::string_view trimmed(std::string_view cell) {
  constexpr std::string_view noBreakSpace = "\u00A0";
  while (!cell.empty() && (isBlank(cell.front()) || cell.starts_with(noBreakSpace)))
    cell.remove_prefix(isBlank(cell.front()) ? 1 : noBreakSpace.size());
  while (!cell.empty() && (isBlank(cell.back()) || cell.ends_with(noBreakSpace)))
    cell.remove_suffix(isBlank(cell.back()) ? 1 : noBreakSpace.size());
  return cell;
}

class Splitter {
public:
  Splitter(std::string_view text, const Syntax &syntax, Record &record)
      : syntax_(syntax), record_(record), begin_(text.begin()), next_(begin_), end_(text.end()) {}

  bool split() {
    record_.cells.clear();
    record_.lines = 0;
    skipPadding();
    const std::size_t marker = syntax_.commentMarker({next_, end_});
    record_.isComment = marker > 0;
    next_ += marker;
    if (!(byBlanks() ? takeWords() : takeCells())) return false;
    if (next_ == end_ && record_.isComment) return false;
    if (next_ != end_) {
      next_ += next_ + 1 != end_ && !endsLine(next_) ? 2 : 1;
      ++record_.lines;
    }
    record_.length = next_ - begin_;
    return true;
  }

private:
  bool byBlanks() const { return syntax_.delimiter == Syntax::blanks; }
  bool atLineEnd() const { return next_ == end_ || isLineEnd(*next_); }
  bool atSeparator() const {
    return atLineEnd() || (byBlanks() ? isBlank(*next_) : *next_ == syntax_.delimiter);
  }

  void skipPadding() {
    while (next_ != end_ && isBlank(*next_) && (byBlanks() || *next_ != syntax_.delimiter)) ++next_;
  }

  bool takeWords() {
    for (skipPadding(); !atLineEnd(); skipPadding()) {
      if (syntax_.commentMarker({next_, end_}) > 0) {
        next_ = std::find_if(next_, end_, isLineEnd);
        return next_ != end_;
      }
      if (!takeCell()) return false;
    }
    return true;
  }

  bool takeCells() {
    if (atLineEnd()) return true;
    while (takeCell()) {
      if (atLineEnd()) return true;
      if (++next_ == end_) return true; // A very long line goes on in the next piece.
    }
    return false;
  }

  bool takeCell() {
    skipPadding();
    const char *first = next_;
    const bool hasQuotes = next_ != end_ && *next_ == '"' && !record_.isComment;
    if (hasQuotes && !skipQuotes()) return false;
    const char *afterQuotes = next_;
    while (!atSeparator()) ++next_;
    if (byBlanks()) next_ = first + lengthOfFirstField({first, next_});
    std::string_view cell = trimmed({first, next_});
    if (hasQuotes && cell.end() == afterQuotes) cell = trimmed(cell.substr(1, cell.size() - 2));
    record_.cells.push_back(cell);
    return true;
  }

  bool skipQuotes() {
    // A doubled quote closes and opens again.
    while (next_ != end_ && *next_ == '"') {
      for (++next_; next_ != end_ && *next_ != '"'; ++next_) record_.lines += endsLine(next_);
      if (next_ == end_) return false;
      ++next_;
    }
    return true;
  }

  const Syntax &syntax_;
  Record &record_;
  const char *begin_, *next_, *end_;
};

} // namespace

std::string quoted(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' '; }, '?');
  return "'" + shown + (text.size() > longest ? "...'" : "'");
}

std::size_t Syntax::commentMarker(std::string_view text) const {
  for (const std::string &marker : comments) {
    if (marker.empty() || text.empty() || text.front() != marker.front() || !text.starts_with(marker))
      continue;
    return isSpreadsheetError(text) ? 0 : marker.size();
  }
  return 0;
}

bool splitRecord(std::string_view text, const Syntax &syntax, Record &record) {
  return Splitter(text, syntax, record).split();
}

} // namespace f90cuda::stats
