// The parts of a parsed statement's text for which Flang keeps no position.
#pragma once

#include "ir/source.h"

namespace f90cuda::frontend {

/// The label in `[name:] do 10 ...`.
ir::TextRange doLabelText(const std::string &text);
/// All of `while (...)`, given where its condition is.
ir::TextRange whileText(const std::string &text, ir::TextRange condition);
/// What follows the first parenthesised group: a one-line statement's body, or locality specifiers.
ir::TextRange textAfterParentheses(const std::string &text, int from = 0);

/// Flang doubles each backslash of a character constant, unless they are escapes. This takes that back, and
/// adds as many blanks after the constant, so that positions hold.
void undoubleBackslashes(std::string &text);

std::set<std::string> wordsOf(const std::vector<ir::SourceStatement> &statements);

} // namespace f90cuda::frontend
