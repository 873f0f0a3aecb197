#include "frontend/statement_text.h"

#include <algorithm>
#include <cctype>

namespace f90cuda::frontend {
namespace {

ir::TextRange range(const std::string &text, std::size_t begin, std::size_t end = std::string::npos) {
  return {static_cast<int>(std::min(begin, text.size())), static_cast<int>(std::min(end, text.size()))};
}

} // namespace

ir::TextRange doLabelText(const std::string &text) {
  constexpr const char *digits = "0123456789";
  const std::size_t colon = text.find(':');
  const bool isNamed = colon < text.find_first_of("(=");
  const std::size_t begin = text.find_first_of(digits, isNamed ? colon : 0);
  return range(text, begin, text.find_first_not_of(digits, begin));
}

ir::TextRange whileText(const std::string &text, ir::TextRange condition) {
  return range(text, text.rfind("while", text.rfind('(', condition.begin - 1)));
}

ir::TextRange textAfterParentheses(const std::string &text, int from) {
  int depth = 0;
  for (std::size_t at = from; at < text.size(); ++at) {
    if (text[at] == '\'' || text[at] == '"')
      at = std::min(text.find(text[at], at + 1), text.size());
    else if (text[at] == '(')
      ++depth;
    else if (text[at] == ')' && --depth == 0)
      return range(text, text.find_first_not_of(' ', at + 1));
  }
  return range(text, text.size());
}

void undoubleBackslashes(std::string &text) {
  if (text.find('\\') == std::string::npos) return;
  std::string result;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    result += c;
    if (!quote) {
      if (c == '\'' || c == '"') quote = c;
    } else if (c == '\\' && text[at + 1] == c) {
      ++at;
    } else if (c == quote) {
      quote = 0;
      if (text[at + 1] != c) result.resize(at + 1, ' ');
    }
  }
  result.resize(text.size(), ' ');
  text = std::move(result);
}

std::set<std::string> wordsOf(const std::vector<ir::SourceStatement> &statements) {
  std::set<std::string> words;
  std::string word;
  for (const ir::SourceStatement &statement : statements)
    for (const unsigned char c : statement.text + ' ') {
      if (std::isalnum(c) || c == '_') {
        word += static_cast<char>(std::tolower(c));
      } else if (!word.empty()) {
        words.insert(word);
        word.clear();
      }
    }
  return words;
}

} // namespace f90cuda::frontend
