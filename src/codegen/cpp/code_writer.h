// Indented C++ text.
#pragma once

#include "support/strings.h"

namespace f90cuda::codegen {

using support::joined;

class CodeWriter {
public:
  /// A long line is broken at blanks.
  void line(const std::string &text = "");
  /// Writes `head {`, and indents what follows.
  void open(const std::string &head = "");
  void close(const std::string &after = "");
  void closeAll(int braces);
  /// Writes `} head {`.
  void reopen(const std::string &head);
  const std::string &text() const { return text_; }

private:
  std::string text_;
  std::size_t indent_ = 0;
};

/// As a C++ string literal, which is also safe to put in a comment.
std::string quoted(const std::string &text);

} // namespace f90cuda::codegen
