// Fields of a Fortran format that touch, because a minus sign took the blank between them.
#pragma once

#include "sample.h"

#include <set>

namespace f90cuda::stats {

/// The length of the first number, if a negative one follows its exponent, as in 0.15E+01-0.22E+01. Else all.
std::size_t lengthOfFirstField(std::string_view word);

/// Whether a word is like 2.5-120: either 2.5e-120 as the E format writes it, or 2.5 and then -120.
bool lacksExponentLetter(std::string_view word);

/// The columns at whose end such a word may well be two fields, to judge by these rows.
std::set<std::size_t> ambiguousColumns(Rows rows);

} // namespace f90cuda::stats
