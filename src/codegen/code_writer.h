// Indented C++ text.
#pragma once

#include <string>
#include <vector>

namespace f90cuda::codegen {

class CodeWriter {
public:
  /// A long line is broken at blanks.
  void line(const std::string &text = "");
  /// Writes `head {`, and indents what follows.
  void open(const std::string &head = "");
  void close(const std::string &after = "");
  /// Writes `} head {`.
  void reopen(const std::string &head);
  const std::string &text() const { return text_; }

private:
  std::string text_;
  std::size_t indent_ = 0;
};

std::string joined(const std::vector<std::string> &items, const std::string &separator = ", ");
/// As a C++ string literal, which is also safe to put in a comment.
std::string quoted(const std::string &text);

} // namespace f90cuda::codegen
