#include "facts/directives.h"

#include "ir/walk.h"

#include <algorithm>
#include <optional>
#include <sstream>

namespace f90cuda::facts {

using namespace ir;

namespace {

/// The word after the sentinel, if the line is a directive.
std::optional<std::string> wordOf(std::string line, bool fixedForm) {
  std::ranges::transform(line, line.begin(), [](unsigned char letter) { return std::tolower(letter); });
  if (fixedForm && (line.starts_with('c') || line.starts_with('*'))) line[0] = '!';
  std::istringstream words(line);
  std::string sentinel, word;
  words >> sentinel >> word;
  if (sentinel != "!f90cuda") return std::nullopt;
  return word.substr(0, word.find('!'));
}

/// By the statement that follows each.
std::map<StatementId, std::string> directiveWords(const Source &source) {
  std::map<int, std::string> pending;
  std::istringstream text(source.text);
  int number = 1;
  for (std::string line; std::getline(text, line); ++number)
    if (line.find("90") != std::string::npos)
      if (const auto word = wordOf(line, source.fixedForm)) pending[number] = *word;
  std::map<StatementId, std::string> words;
  for (StatementId id = 0; id < std::ssize(source.statements); ++id) {
    const SourceStatement &statement = source.statements[id];
    for (; !pending.empty() && pending.begin()->first < statement.firstLine; pending.erase(pending.begin()))
      words[id] = pending.begin()->second;
  }
  return words;
}

} // namespace

Directives::Directives(const Program &program, std::vector<Remark> &remarks) {
  std::map<StatementId, std::string> words = directiveWords(program.source);
  if (words.empty()) return;
  for (const Procedure &procedure : program.procedures) {
    if (!procedure.fingerprint.empty()) continue;
    walk(procedure.body, [&](const Stmt &stmt) {
      const auto word = words.find(stmt.head);
      if (word == words.end()) return;
      if (word->second == "serial")
        found_[&stmt] = Directive::Serial;
      else if (word->second == "parallel" && (stmt.kind == Kind::Do || stmt.kind == Kind::Concurrent))
        found_[&stmt] = Directive::Parallel;
      else
        return;
      words.erase(word);
    });
  }
  for (const auto &[id, word] : words)
    remarks.push_back({program.source.statements[id].location,
                       Outcome::Serial,
                       "'!f90cuda " + word + "' is ignored: " +
                           (word == "serial" || word == "parallel" ? "it does not stand before a loop"
                                                                   : "it is neither 'serial' nor 'parallel'"),
                       {{program.source.statements[id].location, "bad-directive", "the directive is ignored",
                         "Put '!f90cuda serial' or '!f90cuda parallel' on the line before a loop."}}});
}

Directives::Directives(const Stmt &stmt, const WaitingLoop &loop) {
  walk(stmt, [&](const Stmt &inner) {
    if (std::ranges::count(loop.markedSerial, inner.id) != 0) found_[&inner] = Directive::Serial;
    if (std::ranges::count(loop.markedParallel, inner.id) != 0) found_[&inner] = Directive::Parallel;
  });
}

Directive Directives::before(const Stmt &stmt) const {
  const auto found = found_.find(&stmt);
  return found == found_.end() ? Directive::None : found->second;
}

} // namespace f90cuda::facts
