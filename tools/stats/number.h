// What a cell or a word means.
#pragma once

#include "f90cuda/abi/base.h"

#include <string_view>

namespace f90cuda::stats {

struct Notation {
  char decimal = '.';
  bool grouped = false; ///< The other of point and comma may separate thousands.
};

struct Token {
  enum class Kind : std::uint8_t { Number, Missing, TooLarge, Text };
  Kind kind = Kind::Text;
  double value = 0;
  Index repeat = 1; ///< The 3 of 3*0.5.
};

/// Takes C's and Fortran's spellings. `text` has no blanks or quotes around it.
Token parseToken(std::string_view text, Notation notation);

/// In upper or lower case.
bool isOneOf(std::string_view text, std::initializer_list<std::string_view> words);
/// Whether `text` starts with #N/A, #DIV/0! or the like.
bool isSpreadsheetError(std::string_view text);

} // namespace f90cuda::stats
