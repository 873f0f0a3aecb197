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

} // namespace f90cuda::frontend
