// Working out, from its first lines, how a text file is laid out.
#pragma once

#include "number.h"
#include "record.h"

#include <optional>
#include <set>

namespace f90cuda::stats {

/// What the user has said about the text.
struct TextOptions {
  std::optional<std::string> column;
  bool allColumns = false;
  std::optional<char> delimiter;
  std::optional<char> decimal;
  std::vector<std::string> comments;
  Index skip = 0;
};

struct Format {
  Syntax syntax;
  Notation notation;
  bool commentsGiven = false;
  std::optional<std::size_t> column;      ///< From 0. Without one, every cell counts.
  std::size_t width = 0;                  ///< The cells of a row, if there is a column.
  std::set<std::size_t> ambiguousColumns; ///< Of characters; see touching.h.
  std::size_t dataOffset = 0;
  Index dataLine = 1;
  std::vector<std::string> notes; ///< Decisions that the user should hear of.
};

/// `head` starts at line `line`. Throws TextError if it can be read in more than one way.
Format detectFormat(std::string_view head, Index line, const TextOptions &options);

/// For a word that may be two fields which touch.
std::string complaintAboutTouching(std::string_view cell);

/// Why `cell` is not a number, and which option would help.
std::string complaintAbout(std::string_view cell, const Format &format);

} // namespace f90cuda::stats
