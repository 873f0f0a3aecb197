#include "format.h"

#include <algorithm>
#include <charconv>
#include <fmt/core.h>
#include <map>
#include <span>

namespace f90cuda::stats {
namespace {

struct Row : Record {
  std::string_view text;
  Index line = 0;
};
using Rows = std::span<const Row>;

bool isNumberIn(std::string_view cell, char decimal, bool grouped = true) {
  const Token::Kind kind = parseToken(cell, {decimal, grouped}).kind;
  return kind == Token::Kind::Number || kind == Token::Kind::TooLarge;
}
bool isNumber(std::string_view cell) { return isNumberIn(cell, '.') || isNumberIn(cell, ','); }
bool isText(std::string_view cell) {
  return !isNumber(cell) && parseToken(cell, {}).kind == Token::Kind::Text;
}
bool isValue(std::string_view cell) { return !cell.empty() && !isText(cell); }
bool contains(std::string_view text, char c) { return text.find(c) != text.npos; }

bool hasValue(const Row &row) { return std::ranges::any_of(row.cells, isValue); }
bool hasText(const Row &row) { return std::ranges::any_of(row.cells, isText); }
bool hasOnlyValues(const Row &row) { return hasValue(row) && !hasText(row); }
bool hasDigit(const Row &row) { return row.text.find_first_of("0123456789") != row.text.npos; }
bool isRule(const Row &row) {
  return row.text.find_first_not_of("-= \t\r\n") == row.text.npos && row.text.size() > 3;
}
/// A damaged first number must not pass for a title.
bool startsLikeNumber(const Row &row) {
  const std::string_view cell = row.cells.front();
  const std::size_t first = cell.find_first_not_of("+-.$(<>");
  return isValue(cell) || cell.starts_with("***") ||
         (first != cell.npos && contains("0123456789", cell[first]));
}
auto filledCells(const Row &row) { return std::ssize(row.cells) - std::ranges::count(row.cells, ""); }

bool holdsForMost(Rows rows, bool (*isRelevant)(const Row &), const auto &holds) {
  const auto count =
      std::ranges::count_if(rows, [&](const Row &row) { return isRelevant(row) && holds(row); });
  return count > 0 && 2 * count >= std::ranges::count_if(rows, isRelevant);
}

/// The first rows, split by one delimiter.
struct Sample {
  std::vector<Row> rows;      ///< Neither blank nor comments.
  std::optional<Row> comment; ///< The last before them.
  std::size_t width = 1;      ///< The commonest among rows with values.
  std::size_t firstData = 0;
  std::optional<std::size_t> header;

  Sample(std::string_view head, Index line, const Syntax &syntax) {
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

  Rows data() const { return Rows(rows).subspan(firstData); }

private:
  void findData(bool byBlanks) {
    // Whatever is above a rule of dashes with the first numbers under it is a preamble.
    const auto numbers = std::ranges::find_if(rows, hasOnlyValues);
    if (numbers != rows.end() && numbers != rows.begin() && isRule(numbers[-1]))
      firstData = numbers - rows.begin();

    std::map<std::size_t, int> votes;
    for (const Row &row : data())
      if (hasValue(row) && ++votes[row.cells.size()] >= votes[width]) width = row.cells.size();
    const bool hasLabels = holdsForMost(data(), hasValue, hasText);
    const auto isData = [&](const Row &row) {
      if (hasOnlyValues(row) || ((byBlanks || row.cells.size() == width) && startsLikeNumber(row)))
        return true;
      return hasLabels && row.cells.size() >= width && hasValue(row);
    };
    const Rows rest = data();
    firstData += std::ranges::find_if(rest, isData) - rest.begin();
  }

  void findHeader() {
    for (std::size_t row = 0; row < firstData; ++row)
      if (rows[row].cells.size() >= width && filledCells(rows[row]) <= static_cast<Index>(width) &&
          !isRule(rows[row]) && (!header || filledCells(rows[row]) >= filledCells(rows[*header])))
        header = row;
  }
};

class Detector {
public:
  Detector(std::string_view head, Index line, const TextOptions &options)
      : head_(head), line_(line), options_(options) {
    format_.commentsGiven = !options.comments.empty();
    format_.syntax.comments =
        format_.commentsGiven ? options.comments : std::vector<std::string>{"#", "!", "%%", "% ", "//"};
    format_.dataLine = line;
  }

  Format detect() {
    // Excel names the delimiter on a first line of its own.
    const bool named = head_.starts_with("sep=") && head_.size() > 5 && isLineEnd(head_[5]);
    format_.syntax.delimiter = options_.delimiter ? *options_.delimiter : named ? head_[4] : guessDelimiter();
    Sample sample = sampleBy(format_.syntax.delimiter);
    if (sample.rows.empty()) return format_;
    if (options_.column)
      chooseColumn(sample, *options_.column);
    else if (!options_.allColumns)
      checkThatNoneIsNeeded(sample);
    placeData(sample);
    chooseNotation(sample.data());
    return format_;
  }

private:
  Sample sampleBy(char delimiter) const { return {head_, line_, {delimiter, format_.syntax.comments}}; }
  bool byBlanks() const { return format_.syntax.delimiter == Syntax::blanks; }

  char guessDelimiter() const {
    for (const char delimiter : {'\t', ';', '|', ','}) {
      if (!contains(head_, delimiter)) continue;
      const Sample sample = sampleBy(delimiter);
      const auto isSplit = [&](const Row &row) {
        return delimiter == '\t' ? filledCells(row) > 1 : row.cells.size() > 1;
      };
      const bool headed = sample.header && sample.width > 1;
      if (!headed && !holdsForMost(sample.rows, hasDigit, isSplit)) continue;
      if (delimiter == '\t' && !headed && !options_.column &&
          holdsForMost(sampleBy(Syntax::blanks).rows, hasDigit, hasOnlyValues) &&
          std::ranges::any_of(sample.data(), hasText))
        continue;
      if (delimiter == ',' && !headed && commasMayBeInNumbers()) continue;
      return delimiter;
    }
    return Syntax::blanks;
  }

  /// If so, they are not taken for delimiters, and such a number stops the run unless --decimal explains it.
  bool commasMayBeInNumbers() const {
    const Sample words = sampleBy(Syntax::blanks);
    if (words.width == 1 && options_.column.value_or("1") != "1" && !words.header) return false;
    const auto fits = [&](std::string_view word) {
      if (!contains(word, ',')) return true;
      return !word.ends_with(',') && !word.starts_with(',') &&
             (options_.decimal ? isNumberIn(word, *options_.decimal) : isNumber(word));
    };
    return !words.data().empty() && std::ranges::all_of(words.data(), [&](const Row &row) {
      return std::ranges::all_of(row.cells, fits);
    });
  }

  static std::string namesOf(const Row &header) {
    constexpr std::size_t most = 20;
    std::string names;
    for (std::size_t cell = 0; cell < std::min(header.cells.size(), most); ++cell)
      names += (cell > 0 ? ", " : "") + quoted(header.cells[cell]);
    return header.cells.size() > most ? names + ", ..." : names;
  }

  bool takeColumnFrom(const Row &header, std::string_view name, bool exactly) {
    const auto matches = [&](std::string_view cell) {
      return exactly ? cell == name : std::ranges::equal(cell, name, {}, tolower, tolower);
    };
    const auto count = std::ranges::count_if(header.cells, matches);
    if (count == 0) return false;
    if (count > 1)
      throw TextError(header.line, fmt::format("{} columns are named {}; choose one with --column N", count,
                                               quoted(name)));
    format_.column = std::ranges::find_if(header.cells, matches) - header.cells.begin();
    format_.width = header.cells.size();
    return true;
  }

  void chooseColumn(Sample &sample, const std::string &name) {
    std::size_t number = 0;
    const bool isIndex =
        std::from_chars(name.data(), name.data() + name.size(), number).ptr == name.data() + name.size();
    format_.width = sample.header ? sample.rows[*sample.header].cells.size() : sample.width;
    if (isIndex && number >= 1 && number <= format_.width) {
      format_.column = number - 1;
      return;
    }
    for (const bool exactly : {true, false})
      for (std::size_t row = 0; row < sample.rows.size(); ++row) {
        const Row &header = sample.rows[row];
        if (hasOnlyValues(header)) break;
        if (header.cells.size() < sample.width || (byBlanks() && header.cells.size() > sample.width))
          continue;
        if (!takeColumnFrom(header, name, exactly)) continue;
        sample.header = row;
        sample.firstData = row + 1;
        return;
      }
    if (sample.comment && takeColumnFrom(*sample.comment, name, true)) return;
    const Row &shown = sample.rows[sample.header.value_or(0)];
    throw TextError(
        shown.line,
        fmt::format("there is no column {} among {}; give --column a name or a number from 1 to {}",
                    quoted(name), namesOf(shown), format_.width));
  }

  void checkThatNoneIsNeeded(const Sample &sample) {
    if (sample.width == 1) {
      if (byBlanks() || !sample.header) return;
      format_.column = 0;
      format_.width = 1;
      return;
    }
    const bool isTable =
        std::ranges::all_of(sample.data(), [&](const Row &row) { return row.cells.size() == sample.width; });
    if (sample.header || (sample.firstData > 0 && isTable)) {
      const Row &header = sample.rows[sample.header.value_or(sample.firstData - 1)];
      throw TextError(header.line, fmt::format("there are {} columns, under {}; choose one with --column "
                                               "NAME or --column N, or give --all-columns",
                                               sample.width, namesOf(header)));
    }
    if (isTable && sample.comment && sample.comment->cells.size() == sample.width)
      format_.notes.push_back(
          fmt::format("all {} columns were read together; --column chooses one", sample.width));
  }

  void placeData(const Sample &sample) {
    // Under the header of a delimited table every row is data, even one with no number in it.
    std::size_t first = sample.header && !byBlanks() ? *sample.header + 1 : sample.firstData;
    if (first < sample.rows.size() && first > 0 && isRule(sample.rows[first])) ++first;
    if (first == sample.rows.size() && !sample.header) first = 0;
    if (first == 0) return;
    const Row &last = sample.rows[first - 1];
    format_.dataOffset = last.text.end() - head_.begin();
    format_.dataLine = last.line + last.lines;
    if (first > 1 || !sample.header || !options_.column)
      format_.notes.push_back(fmt::format(
          "took {} for a heading, up to line {}",
          quoted(sample.rows.front().text.substr(0, sample.rows.front().text.find_first_of("\r\n"))),
          last.line));
  }

  /// Only a cell that can be read in one way alone is evidence: 1,5 and 1,234.5, but not 1,234.
  void chooseNotation(Rows data) {
    if (options_.decimal) format_.notation = {*options_.decimal, true};
    if (options_.decimal) return;
    std::optional<Notation> ofColumn, ofOthers;
    std::optional<TextError> doubt;
    for (const Row &row : data)
      for (std::size_t column = 0; column < row.cells.size(); ++column) {
        const std::string_view cell = row.cells[column];
        // Among blanks, 1,5 may be two numbers.
        if (byBlanks() && !contains(row.text, '"') && !contains(row.text, '\t')) continue;
        const bool isRead = format_.column.value_or(column) == column;
        const bool byPoint = isNumberIn(cell, '.'), byComma = isNumberIn(cell, ',');
        if (byPoint && byComma && isRead && contains(cell, '.') && !doubt)
          doubt.emplace(row.line, complaintAbout(cell, format_));
        if (byPoint == byComma) continue;
        const char decimal = byPoint ? '.' : ',';
        const bool grouped = !isNumberIn(cell, decimal, false);
        if (!isRead && grouped && !contains(cell, decimal)) continue; // An address or a version.
        std::optional<Notation> &evidence = isRead ? ofColumn : ofOthers;
        if (!evidence) evidence = {decimal};
        if (evidence->decimal == decimal && grouped) evidence->grouped = true;
      }
    const bool bySemicolons = format_.syntax.delimiter == ';';
    if (ofColumn || ofOthers)
      format_.notation = ofColumn ? *ofColumn : *ofOthers;
    else if (doubt && bySemicolons)
      throw TextError(doubt->line, doubt->what());
  }

  std::string_view head_;
  Index line_;
  const TextOptions &options_;
  Format format_;
};

} // namespace

Format detectFormat(std::string_view head, Index line, const TextOptions &options) {
  return Detector(head, line, options).detect();
}

std::string complaintAbout(std::string_view cell, const Format &format) {
  const std::string shown = quoted(cell);
  if (parseToken(cell, format.notation).kind == Token::Kind::TooLarge)
    return shown + " is too large for a double";
  if (cell.starts_with("***")) return shown + " is a number that did not fit its Fortran format";
  const bool mayBeCells = format.syntax.delimiter == Syntax::blanks && contains(cell, ',');
  if (isNumber(cell))
    return fmt::format("{} is ambiguous; give --decimal comma or --decimal point{}", shown,
                       mayBeCells ? ", or --delimiter , if it is several numbers" : "");
  if (mayBeCells) return shown + " is not a number; give --delimiter , if commas separate cells";
  return fmt::format("{} is not a number; {} leaves out lines at the top, and --comment PREFIX others", shown,
                     format.column ? "--skip N" : "--column chooses a column, --skip N");
}

} // namespace f90cuda::stats
