// Parsing one thread's share of a text.
#pragma once

#include "format.h"
#include "piece.h"

namespace f90cuda::stats {

struct Parsed {
  std::size_t length = 0; ///< Less than the text's if that ends inside quotes or a comment.
  Index lines = 0;
  std::optional<std::string> error; ///< At the line after `lines`.
};

/// `text` is in a Window, and ends in a line's end or, without a column, in any separator.
Parsed parseText(std::string_view text, const Format &format, Piece &piece);

} // namespace f90cuda::stats
