// A source file as gfortran reads it. Flang has other rules for INCLUDE, long lines, tabs, stray characters
// and comments, so neither compiler is given the user's files: both get this text, in which those are
// settled.
#pragma once

#include "frontend/frontend.h"

namespace f90cuda::frontend {

/// The lines of the file, cut to their length, with each INCLUDE line replaced by its file between line
/// markers. Throws UnsupportedFile if a file cannot be read.
std::string readSource(const Options &options);

/// That text with blanks for what only Flang would heed or refuse: its own directives, the preprocessor's,
/// and form feeds. Everything else keeps its offset. Throws UnsupportedFile if Flang would still misread it.
std::string textForFlang(const std::string &source, const Options &options);

/// Makes a constant in parentheses of the function reference that starts at `first` and whose closing
/// parenthesis is at `last`, on as many lines as it needs.
void substituteConstant(std::string &text, std::size_t first, std::size_t last, const std::string &value,
                        const Options &options);

} // namespace f90cuda::frontend
