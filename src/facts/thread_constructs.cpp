#include "facts/thread_constructs.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <climits>

namespace f90cuda::facts {
using namespace ir;
namespace {

constexpr std::string_view constructWords = "end parallel do simd workshare sections section single master "
                                            "masked critical atomic ordered barrier flush "
                                            "task taskloop taskwait taskgroup taskyield scope cancel "
                                            "cancellationpoint scan target teams distribute loop "
                                            "data enter exit update kernels serial host_data wait cache";
constexpr std::string_view clauseWords = "private firstprivate lastprivate shared default reduction schedule "
                                         "collapse if num_threads proc_bind nowait "
                                         "safelen simdlen aligned map device defaultmap num_teams "
                                         "thread_limit dist_schedule copy copyin copyout create "
                                         "present pcopy pcopyin pcopyout pcreate gang worker vector seq "
                                         "independent auto tile async wait num_gangs "
                                         "num_workers vector_length";

/// The longest word that starts the text.
std::string_view longestOf(std::string_view words, std::string_view text) {
  std::string_view longest;
  for (const std::string_view word : llvm::split(words, ' '))
    if (text.starts_with(word) && word.size() > longest.size()) longest = word;
  return longest;
}

/// Takes the parentheses that start the text, and returns what they hold.
std::string takeArgument(std::string_view &text) {
  if (!text.starts_with('(')) return {};
  std::size_t length = 1;
  for (int depth = 1; depth > 0 && length < text.size(); ++length)
    depth += (text[length] == '(' ? 1 : 0) - (text[length] == ')' ? 1 : 0);
  const std::string argument(text.substr(1, length - 2));
  text.remove_prefix(length);
  return argument;
}

/// Blanks mean nothing in fixed form, so the words are told apart by a vocabulary.
ThreadDirective parse(const DirectiveLines &lines) {
  ThreadDirective directive{&lines};
  std::string_view text = lines.text;
  for (;;) {
    const std::string_view word = longestOf(constructWords, text);
    // These are clauses unless they come first.
    const bool isClause =
        !directive.words.empty() && (word == "ordered" || word == "wait" || directive.has("atomic"));
    if (word.empty() || isClause || longestOf(clauseWords, text).size() > word.size()) break;
    text.remove_prefix(word.size());
    if (word == "end")
      directive.isEnd = true;
    else
      directive.words.emplace_back(word);
  }
  while (!text.empty()) {
    if (text.starts_with(',')) text.remove_prefix(1);
    Clause &clause = directive.clauses.emplace_back(Clause{std::string(longestOf(clauseWords, text))});
    if (clause.name.empty()) break;
    text.remove_prefix(clause.name.size());
    clause.argument = takeArgument(text);
  }
  return directive;
}

bool standsAlone(const ThreadDirective &directive) {
  return directive.hasAny({"barrier", "flush", "section", "atomic", "taskwait", "taskyield", "cancel",
                           "cancellationpoint", "scan", "enter", "exit", "update", "wait", "cache"}) ||
         directive.lines->text.starts_with("ordereddepend");
}

class Matcher {
public:
  Matcher(Procedure &procedure, const Source &source, std::span<const DirectiveLines> lines)
      : procedure_(procedure), source_(source), rest_(lines) {}

  /// Up to an END directive, or to `lastLine`.
  std::vector<ThreadConstruct> upTo(int lastLine) {
    std::vector<ThreadConstruct> constructs;
    while (!rest_.empty() && rest_.front().firstLine <= lastLine) {
      ThreadDirective directive = parse(rest_.front());
      if (directive.isEnd && !directive.has("atomic")) break;
      rest_ = rest_.subspan(1);
      constructs.push_back(complete({std::move(directive)}));
    }
    return constructs;
  }

  bool isDone() const { return rest_.empty(); }

private:
  int firstLineOf(const Stmt &stmt) const {
    return source_.statements[stmt.head == noStatement ? stmt.tail : stmt.head].firstLine;
  }
  int lastLineOf(const Stmt &stmt) const { return source_.statements[stmt.tail].lastLine; }

  /// The first statement after the line, and those that follow it in its body.
  std::span<Stmt> statementsAfter(Body &body, int line) const {
    for (auto stmt = body.begin(); stmt != body.end(); ++stmt) {
      if (firstLineOf(*stmt) > line) return {stmt, body.end()};
      if (lastLineOf(*stmt) < line) continue;
      const std::span<Stmt> inside = statementsAfter(stmt->body, line);
      return inside.empty() ? statementsAfter(stmt->otherwise, line) : inside;
    }
    return {};
  }

  bool takeEnd(ThreadConstruct &construct) {
    if (rest_.empty()) return false;
    const ThreadDirective end = parse(rest_.front());
    if (!end.isEnd || end.words != construct.directive.words) return false;
    construct.end = end.lines;
    construct.lastLine = end.lines->lastLine;
    rest_ = rest_.subspan(1);
    return true;
  }

  ThreadConstruct complete(ThreadConstruct construct) {
    const ThreadDirective &directive = construct.directive;
    construct.lastLine = directive.lines->lastLine;
    if (directive.words.empty()) throw ThreadingObstacle{"it has a directive that is not understood"};
    if (standsAlone(directive)) return construct;
    const std::span<Stmt> following = statementsAfter(procedure_.body, construct.lastLine);
    if (directive.takesLoop()) {
      if (following.empty() || following.front().kind != Kind::Do)
        throw ThreadingObstacle{"a loop directive has no DO loop"};
      construct.statements = following.first(1);
      construct.lastLine = lastLineOf(following.front());
      construct.inner = upTo(construct.lastLine);
      const auto next = static_cast<std::size_t>(following.front().tail) + 1;
      if (!rest_.empty() && rest_.front().firstLine < source_.statements[next].firstLine) takeEnd(construct);
      return construct;
    }
    construct.inner = upTo(INT_MAX);
    if (!takeEnd(construct)) throw ThreadingObstacle{"a directive's END was not found"};
    const auto after = std::ranges::find_if(
        following, [&](const Stmt &stmt) { return firstLineOf(stmt) > construct.lastLine; });
    construct.statements = following.first(after - following.begin());
    return construct;
  }

  Procedure &procedure_;
  const Source &source_;
  std::span<const DirectiveLines> rest_;
};

} // namespace

bool ThreadDirective::has(std::string_view word) const { return std::ranges::count(words, word) != 0; }

bool ThreadDirective::hasAny(std::initializer_list<std::string_view> some) const {
  return std::ranges::any_of(some, [&](std::string_view word) { return has(word); });
}

std::vector<ThreadConstruct> constructsOf(Procedure &procedure, const Source &source,
                                          std::span<const DirectiveLines> lines) {
  Matcher matcher(procedure, source, lines);
  std::vector<ThreadConstruct> constructs = matcher.upTo(INT_MAX);
  if (!matcher.isDone()) throw ThreadingObstacle{"an END directive has no beginning"};
  return constructs;
}

} // namespace f90cuda::facts
