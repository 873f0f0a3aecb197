// Splitting text into records and cells.
#pragma once

#include "f90cuda/abi/base.h"

#include <stdexcept>
#include <string>
#include <vector>

namespace f90cuda::stats {

/// A fault at a line of the input.
struct TextError : std::runtime_error {
  TextError(Index line, const std::string &message) : std::runtime_error(message), line(line) {}
  Index line;
};

constexpr bool isBlank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
constexpr bool isLineEnd(char c) { return c == '\n' || c == '\r'; }
/// Whether a line ends with this byte: LF, or CR without LF.
constexpr bool endsLine(const char *at) { return *at == '\n' || (*at == '\r' && at[1] != '\n'); }

/// For a message: in quotes, short, and without control characters.
std::string quoted(std::string_view text);

struct Syntax {
  static constexpr char blanks = ' ';
  char delimiter = blanks;
  std::vector<std::string> comments; ///< What they start with.

  /// The length of the comment marker that `text` starts with, or 0.
  std::size_t commentMarker(std::string_view text) const;
};

struct Record {
  std::vector<std::string_view> cells; ///< Without the blanks and quotes around them. None on a blank line.
  std::size_t length = 0;              ///< With the line's end.
  Index lines = 0;
  bool isComment = false; ///< If so, the cells are those of the rest of its line.
};

/// Reads the record at the start of `text`, which ends there or at a line's end. False if `text` ends inside
/// quotes or a comment.
bool splitRecord(std::string_view text, const Syntax &syntax, Record &record);

} // namespace f90cuda::stats
