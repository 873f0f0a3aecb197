#include "ir/directive_lines.h"

#include <algorithm>
#include <sstream>

namespace f90cuda::ir {
namespace {

constexpr std::size_t sentinelLength = 5;

std::string squeezed(std::string_view text) {
  std::string result;
  for (const unsigned char letter : text)
    if (!std::isspace(letter)) result += static_cast<char>(std::tolower(letter));
  return result;
}

bool declares(const DirectiveLines &directive) {
  return std::ranges::any_of(
      std::initializer_list{"threadprivate", "declare", "requires", "allocate", "routine"},
      [&](const char *word) { return directive.text.starts_with(word); });
}

class DirectiveReader {
public:
  DirectiveReader(bool fixedForm, DirectiveDialect dialect) : fixedForm_(fixedForm), dialect_(dialect) {}

  void read(std::string line, int number) {
    line.erase(0, fixedForm_ ? 0 : line.find_first_not_of(" \t\f"));
    if (fixedForm_ && line.find_first_of("cC*") == 0) line[0] = '!';
    const std::string sentinel = squeezed(line.substr(0, sentinelLength));
    const bool isOpenACC = dialect_.openACC && sentinel == "!$acc";
    if (!isOpenACC && !(dialect_.openMP && sentinel == "!$omp")) return;
    const bool hasBlank = line.find_first_of(fixedForm_ ? " \t0" : " \t", sentinelLength) == sentinelLength;
    const bool continues = !directives.empty() && (fixedForm_ ? !hasBlank : isContinued_);
    if (!continues && !hasBlank) return;
    std::string text = line.substr(std::min(line.size(), sentinelLength + (fixedForm_ ? 1 : 0)));
    text = squeezed(text.substr(0, text.find('!')));
    isContinued_ = text.ends_with('&');
    std::erase(text, '&');
    if (!continues) directives.push_back({.firstLine = number, .isOpenACC = isOpenACC});
    directives.back().lastLine = number;
    directives.back().text += text;
    directives.back().written.push_back(std::move(line));
  }

  std::vector<DirectiveLines> directives;

private:
  bool fixedForm_;
  DirectiveDialect dialect_;
  bool isContinued_ = false;
};

} // namespace

std::vector<DirectiveLines> executableDirectives(const Source &source, DirectiveDialect dialect) {
  if (!dialect.openMP && !dialect.openACC) return {};
  DirectiveReader reader(source.fixedForm, dialect);
  std::istringstream text(source.text);
  int number = 1;
  for (std::string line; std::getline(text, line); ++number) reader.read(line, number);
  std::erase_if(reader.directives, declares);
  return std::move(reader.directives);
}

bool hasWorkshare(const Source &source, DirectiveDialect dialect) {
  return std::ranges::any_of(executableDirectives(source, dialect), [](const DirectiveLines &directive) {
    return directive.text.find("workshare") != std::string::npos;
  });
}

std::string withoutExecutableDirectives(const Source &source, DirectiveDialect dialect) {
  std::string text = source.text;
  std::size_t at = 0;
  int line = 1;
  for (const DirectiveLines &directive : executableDirectives(source, dialect))
    for (; line <= directive.lastLine && at < text.size(); ++at) {
      if (text[at] == '\n')
        ++line;
      else if (line >= directive.firstLine)
        text[at] = ' ';
    }
  return text;
}

} // namespace f90cuda::ir
