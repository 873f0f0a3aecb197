#include "codegen/cpp/code_writer.h"

namespace f90cuda::codegen {

void CodeWriter::line(const std::string &text) {
  constexpr std::size_t width = 110;
  constexpr std::size_t continuation = 4;
  const bool mayBreak = text.find_first_of("\"#") == std::string::npos && !text.starts_with("//");
  std::string_view rest = text;
  for (std::size_t indent = indent_; !rest.empty(); indent = indent_ + continuation) {
    std::size_t end = rest.size();
    if (mayBreak && indent + end > width && indent < width / 2) {
      const std::size_t blank = rest.rfind(' ', width - indent);
      end = blank != std::string::npos ? blank : std::min(rest.find(' '), end);
    }
    text_.append(indent, ' ').append(rest.substr(0, end));
    rest.remove_prefix(std::min(end + 1, rest.size()));
    if (!rest.empty()) text_ += '\n';
  }
  text_ += '\n';
}

void CodeWriter::open(const std::string &head) {
  line(head.empty() ? "{" : head + " {");
  indent_ += 2;
}

void CodeWriter::close(const std::string &after) {
  indent_ -= 2;
  line("}" + after);
}

void CodeWriter::closeAll(int braces) {
  while (braces-- > 0) close();
}

void CodeWriter::reopen(const std::string &head) {
  close(" " + head + " {");
  indent_ += 2;
}

std::string quoted(const std::string &text) {
  std::string literal = "\"";
  for (const unsigned char letter : text) {
    if (letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\')
      literal += static_cast<char>(letter);
    else
      literal += {'\\', static_cast<char>('0' + letter / 64), static_cast<char>('0' + letter / 8 % 8),
                  static_cast<char>('0' + letter % 8)};
  }
  return literal + "\"";
}

} // namespace f90cuda::codegen
