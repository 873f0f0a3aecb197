#include "host/write/editor.h"

#include "host/write/line_formatter.h"

#include <algorithm>
#include <cctype>
#include <utility>

namespace f90cuda::host {
using namespace ir;
namespace {

/// In lower case and without blanks.
std::string squeezed(std::string_view text) {
  std::string result;
  for (const unsigned char c : text)
    if (!std::isspace(c)) result += static_cast<char>(std::tolower(c));
  return result;
}

std::vector<std::string_view> splitLines(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<std::string_view> lines{""}; // Lines count from 1.
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

bool isLoopDirective(std::string_view line) {
  const std::string text = squeezed(line);
  return text.size() > 5 && text.compare(1, 4, "gcc$") == 0 && text.compare(5, 10, "attributes") != 0;
}

bool generatesCode(std::string_view text) {
  return !text.starts_with("end ") && text != "else" && text != "do" && !text.starts_with("use ") &&
         text.find(" :: ") == std::string_view::npos;
}

} // namespace

/// Walks through the text, copying lines and putting the edits in.
class Editor::Writer {
public:
  Writer(const Editor &editor, LineFormatter &formatter)
      : editor_(editor), source_(editor.source_), formatter_(formatter), lines_(splitLines(source_.text)) {}

  void writeSource() {
    formatter_.mark(source_.path, 1);
    inStep_ = true;
    const auto count = static_cast<StatementId>(source_.statements.size());
    for (StatementId first = 0, last = 0; first < count; first = ++last) {
      while (last + 1 < count && at(last + 1).firstLine <= at(last).lastLine) ++last;
      writeLogicalLine(first, last);
    }
    copyUpTo(static_cast<int>(lines_.size()));
  }

  void writeLines(const Lines &lines, std::size_t indent, const Location *location) {
    for (const std::string &line : lines) {
      const std::size_t own = line.find_first_not_of(' ');
      const std::string_view text = std::string_view(line).substr(own);
      if (text.starts_with('!'))
        formatter_.verbatim(text);
      else
        formatter_.statement(text, 0, indent + own, generatesCode(text) ? location : nullptr);
      inStep_ = false;
    }
  }

private:
  const SourceStatement &at(StatementId id) const { return source_.statements[id]; }

  const Edit &editOf(StatementId id) const {
    static const Edit none;
    const auto found = editor_.edits_.find(id);
    return found == editor_.edits_.end() ? none : found->second;
  }

  /// Copies lines that hold no statement.
  void copyUpTo(int end) {
    for (; nextLine_ < end; ++nextLine_) {
      const auto replaced = editor_.replacedLines_.find(nextLine_);
      formatter_.verbatim(replaced != editor_.replacedLines_.end() ? std::string_view(replaced->second)
                                                                   : std::string_view(lines_[nextLine_]));
    }
  }

  bool mustBeRewritten(StatementId first, StatementId last) const {
    for (StatementId id = first; id <= last; ++id) {
      const Edit &edit = editOf(id);
      const bool losesLabel = at(id).label > 0 && !edit.before.empty();
      if (losesLabel || !edit.replacements.empty() || (id < last && !edit.after.empty()) ||
          (id > first && !(edit.above.empty() && edit.before.empty())))
        return true;
    }
    return false;
  }

  void writeLogicalLine(StatementId first, StatementId last) {
    const int firstLine = at(first).firstLine;
    int directives = firstLine;
    for (int line = firstLine - 1; line >= nextLine_; --line) {
      const std::string text = squeezed(lines_[line]);
      if (isLoopDirective(text))
        directives = line;
      else if (!text.empty() && !text.starts_with('!') && !text.starts_with('#'))
        break;
    }
    copyUpTo(directives);
    const std::size_t indent = lines_[firstLine].find_first_not_of(" 0123456789");
    const bool rewritten = mustBeRewritten(first, last);
    for (StatementId id = first; id <= (rewritten ? last : first); ++id) {
      const int label = writeWhatPrecedes(id, indent);
      copyUpTo(firstLine);
      if (!rewritten) break;
      const auto length = static_cast<int>(at(id).text.size());
      formatter_.statement(editor_.text(id, {0, length}), label, indent, &at(id).location);
      if (id < last) writeLines(editOf(id).after, indent, &at(id).location);
    }
    if (!rewritten && !inStep_) formatter_.mark(at(first).location.file, at(first).location.line);
    inStep_ = !rewritten;
    for (; nextLine_ <= at(last).lastLine; ++nextLine_)
      if (!rewritten || lines_[nextLine_].starts_with('#')) formatter_.verbatim(lines_[nextLine_]);
    writeLines(editOf(last).after, indent, &at(last).location);
  }

  /// Returns the label that the statement itself still has.
  int writeWhatPrecedes(StatementId id, std::size_t indent) {
    const Edit &edit = editOf(id);
    const int label = at(id).label;
    writeWithCopy(edit.above, edit.copyAbove, id, indent);
    if (edit.before.empty()) return label;
    if (label > 0) formatter_.statement("continue", label, indent, &at(id).location);
    writeWithCopy(edit.before, edit.copyBefore, id, indent);
    return 0;
  }

  void writeWithCopy(const Lines &lines, const Copy &copy, StatementId id, std::size_t indent) {
    const auto afterCopy = lines.begin() + static_cast<std::ptrdiff_t>(copy.position);
    writeLines({lines.begin(), afterCopy}, indent, &at(id).location);
    for (const auto &[copied, text] : copy.statements) {
      const int depth = std::max(at(copied).location.column - at(id).location.column, 0);
      formatter_.statement(text, 0, indent + 2 + depth, &at(copied).location);
    }
    writeLines({afterCopy, lines.end()}, indent, &at(id).location);
  }

  const Editor &editor_;
  const Source &source_;
  LineFormatter &formatter_;
  std::vector<std::string_view> lines_;
  int nextLine_ = 1;
  bool inStep_ = false; ///< Whether gfortran's count of lines is the user's.
};

void Editor::before(StatementId id, const Lines &lines) {
  if (!lines.empty()) append(edits_[id].before, lines);
}

void Editor::copyBefore(StatementId id, std::vector<CopiedStatement> copy) {
  Edit &edit = edits_[id];
  edit.copyBefore = {edit.before.size(), std::move(copy)};
}

void Editor::copyAbove(StatementId id, std::vector<CopiedStatement> copy) {
  Edit &edit = edits_[id];
  edit.copyAbove = {edit.above.size(), std::move(copy)};
}

void Editor::above(StatementId id, const Lines &lines) {
  if (!lines.empty()) append(edits_[id].above, lines);
}

void Editor::after(StatementId id, const Lines &lines) {
  if (!lines.empty()) append(edits_[id].after, lines);
}

void Editor::replace(StatementId id, TextRange range, std::string text) {
  std::vector<Replacement> &all = edits_[id].replacements;
  std::erase_if(all, [&](const Replacement &old) {
    return old.range.begin >= range.begin && old.range.end <= range.end;
  });
  const auto position =
      std::ranges::find_if(all, [&](const Replacement &old) { return old.range.begin > range.begin; });
  all.insert(position, {range, std::move(text)});
}

void Editor::replace(StatementId id, std::string text) {
  replace(id, {0, static_cast<int>(source_.statements[id].text.size())}, std::move(text));
}

void Editor::endLabelledDo(StatementId head, TextRange label, StatementId tail) {
  Edit &edit = edits_[tail];
  edit.loopsEnded.push_back({head, label, edit.after.size()});
}

std::string Editor::text(StatementId id, TextRange range) const {
  const std::string &original = source_.statements[id].text;
  std::string result;
  int position = range.begin;
  if (const auto edit = edits_.find(id); edit != edits_.end())
    for (const auto &[replaced, text] : edit->second.replacements) {
      if (replaced.begin < position || replaced.end > range.end) continue;
      result += original.substr(position, replaced.begin - position) + text;
      position = replaced.end;
    }
  return result + original.substr(position, range.end - position);
}

void Editor::convertLabelledLoops() {
  std::vector<LabelledDo> converted;
  for (auto &[id, edit] : edits_) {
    const std::vector<LabelledDo> loops = std::exchange(edit.loopsEnded, {});
    if (loops.empty() || (edit.before.empty() && edit.after.empty())) continue;
    for (auto loop = loops.rbegin(); loop != loops.rend(); ++loop) {
      edit.after.insert(edit.after.begin() + static_cast<std::ptrdiff_t>(loop->position), "end do");
      converted.push_back(*loop);
    }
  }
  for (const LabelledDo &loop : converted) {
    const std::string &head = source_.statements[loop.head].text;
    const std::size_t next = head.find_first_not_of(' ', loop.label.end);
    const bool comma = next != std::string::npos && head[next] == ',';
    const bool alreadyReplaced =
        comma && text(loop.head, {0, static_cast<int>(head.size())}).find(',') == std::string::npos;
    replace(loop.head,
            {loop.label.begin, comma && !alreadyReplaced ? static_cast<int>(next) + 1 : loop.label.end}, " ");
  }
}

std::string Editor::result(const Lines &preamble) {
  convertLabelledLoops();
  LineFormatter formatter(source_.fixedForm, source_.lineLength);
  Writer writer(*this, formatter);
  if (!preamble.empty()) {
    formatter.mark(source_.path, 1);
    formatter.mark("<f90cuda>", 1);
    writer.writeLines(preamble, source_.fixedForm ? 6 : 0, nullptr);
  }
  writer.writeSource();
  return formatter.take();
}

} // namespace f90cuda::host
