#include "format.h"

#include "sample.h"
#include "touching.h"

#include <algorithm>
#include <charconv>
#include <fmt/format.h>

namespace f90cuda::stats {
namespace {

class Detector {
public:
  Detector(std::string_view head, Index line, const TextOptions &options)
      : head_(head), line_(line), options_(options) {
    format_.commentsGiven = !options.comments.empty();
    format_.syntax.comments =
        format_.commentsGiven ? options.comments : std::vector<std::string>{"#", "!", "%", "//"};
    format_.dataLine = line;
  }

  Format detect() {
    // Excel names the delimiter on a first line of its own.
    const bool named = head_.starts_with("sep=") && head_.size() > 5 && isLineEnd(head_[5]);
    format_.syntax.delimiter = options_.delimiter ? *options_.delimiter : named ? head_[4] : guessDelimiter();
    Sample sample = sampleBy(format_.syntax.delimiter);
    if (sample.rows.empty() && options_.column && head_.size() > 1)
      throw TextError(line_, "no table starts near here; --skip N leaves out lines at the top");
    if (sample.rows.empty()) return format_;
    if (options_.column)
      chooseColumn(sample, *options_.column);
    else if (!options_.allColumns)
      checkThatNoneIsNeeded(sample);
    placeData(sample);
    chooseNotation(sample.data());
    if (byBlanks()) format_.ambiguousColumns = ambiguousColumns(sample.rows);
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
        // Tabs also indent.
        return delimiter == '\t' && !options_.column ? filledCells(row) > 1 : row.cells.size() > 1;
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
      return exactly ? cell == name : isOneOf(cell, {name});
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
        if (hasOnlyValues(header) || (sample.header && row >= sample.firstData)) break;
        // A header or a title with a number in it passes for the first row of data.
        if (row > sample.firstData && hasValue(header)) continue;
        if (header.cells.size() < sample.leastHeaderWidth ||
            (byBlanks() && header.cells.size() > sample.width))
          continue;
        if (!takeColumnFrom(header, name, exactly)) continue;
        sample.header = row;
        sample.firstData = row + 1;
        return;
      }
    if (sample.comment && takeColumnFrom(*sample.comment, name, true)) return;
    const Row &shown = sample.rows[sample.header.value_or(0)];
    if (!hasValue(sample.rows.front()) && std::ranges::none_of(Rows(sample.rows).subspan(1), hasDigit))
      throw TextError(shown.line, "there are no numbers under the header");
    if (std::ranges::count(shown.cells, name) > 0)
      throw TextError(shown.line, fmt::format("the header has {} names for {} columns; give --column N",
                                              shown.cells.size(), sample.width));
    throw TextError(
        shown.line,
        fmt::format("there is no column {} among {}; give --column a name or a number from 1 to {}",
                    quoted(name), namesOf(shown), format_.width));
  }

  void checkThatNoneIsNeeded(const Sample &sample) {
    const auto hasOneCell = [](const Row &row) {
      return filledCells(row) == 1 && !row.cells.front().empty();
    };
    if (!byBlanks() && sample.header && hasOneCell(sample.rows[*sample.header]) &&
        std::ranges::all_of(sample.data(), hasOneCell)) {
      format_.column = 0;
      format_.width = 1;
      return;
    }
    if (sample.width == 1 && (byBlanks() || !sample.header)) return;
    const bool isTable =
        std::ranges::all_of(sample.data(), [&](const Row &row) { return row.cells.size() == sample.width; });
    if (sample.header) demandColumn(sample.rows[*sample.header], sample.width);
    if (!isTable) return;
    if (sample.firstData > 0) demandColumn(sample.rows[sample.firstData - 1], sample.width);
    if (!sample.comment || sample.comment->cells.size() != sample.width) return;
    if (!byBlanks()) demandColumn(*sample.comment, sample.width);
    // Any remark may happen to have a word for each number of a line.
    format_.notes.push_back(
        fmt::format("all {} columns were read together; --column chooses one", sample.width));
  }

  [[noreturn]] static void demandColumn(const Row &header, std::size_t width) {
    throw TextError(header.line, fmt::format("there are {} columns, under {}; choose one with --column NAME "
                                             "or --column N, or give --all-columns",
                                             width, namesOf(header)));
  }

  void placeData(const Sample &sample) {
    // Under the header of a delimited table every row is data, even one with no number in it.
    std::size_t first = sample.header && !byBlanks() ? *sample.header + 1 : sample.firstData;
    if (first < sample.rows.size() && first > 0 && isRule(sample.rows[first])) ++first;
    if (first == sample.rows.size() && !format_.column)
      first = 0; // Without numbers, the first word is at fault.
    if (first == 0) return;
    const Row &last = sample.rows[first - 1];
    format_.dataOffset = last.text.end() - head_.begin();
    format_.dataLine = last.line + last.lines;
    if (first == 1 && sample.header && options_.column) return;
    const std::string_view top = sample.rows.front().text;
    format_.notes.push_back(fmt::format("took {} for a heading, up to line {}",
                                        quoted(top.substr(0, top.find_first_of("\r\n"))), last.line));
  }

  /// Only a cell that can be read in one way alone is evidence: 1,5 and 1,234.5, but not 1,234.
  void chooseNotation(Rows data) {
    if (options_.decimal) {
      format_.notation = {*options_.decimal, true};
      return;
    }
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

std::string complaintAboutTouching(std::string_view cell) {
  return quoted(cell) + " may be two fields that touch; write the file with a blank or a comma between "
                        "fields, or give --delimiter , if each line is one number";
}

std::string complaintAbout(std::string_view cell, const Format &format) {
  const std::string shown = quoted(cell);
  if (parseToken(cell, format.notation).kind == Token::Kind::TooLarge)
    return shown + " is too large for a double";
  if (cell.starts_with("***")) return shown + " is a number that did not fit its Fortran format";
  if (lacksExponentLetter(cell)) return complaintAboutTouching(cell);
  const bool mayBeCells = format.syntax.delimiter == Syntax::blanks && contains(cell, ',');
  if (isNumber(cell))
    return fmt::format("{} is ambiguous; give --decimal comma or --decimal point{}", shown,
                       mayBeCells ? ", or --delimiter , if it is several numbers" : "");
  if (mayBeCells) return shown + " is not a number; give --delimiter , if commas separate cells";
  return fmt::format("{} is not a number; {} leaves out lines at the top, and --comment PREFIX others", shown,
                     format.column ? "--skip N" : "--column chooses a column, --skip N");
}

} // namespace f90cuda::stats
