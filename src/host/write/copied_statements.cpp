#include "host/write/copied_statements.h"

#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::host {
using namespace ir;

std::vector<CopiedStatement> plainCopyOf(std::span<const Stmt> statements, const Source &source) {
  std::map<StatementId, TextRange> labels;
  std::map<StatementId, int> loopsEnded;
  std::set<StatementId> notExecuted;
  StatementId last = noStatement;
  for (const Stmt &outermost : statements)
    walk(outermost, [&](const Stmt &stmt) {
      if (stmt.head == noStatement) return;
      last = std::max(last, stmt.tail);
      if (stmt.form == Form::Declaration) notExecuted.insert(stmt.head);
      if (stmt.form != Form::LabelledDo) return;
      labels[stmt.head] = stmt.part;
      ++loopsEnded[stmt.tail];
    });
  std::vector<CopiedStatement> copy;
  for (StatementId id = statements.front().head; id <= last; ++id) {
    if (notExecuted.contains(id)) continue;
    std::string text = source.statements[id].text;
    if (const auto label = labels.find(id); label != labels.end()) {
      const std::size_t next = text.find_first_not_of(' ', label->second.end);
      const std::size_t end = next != std::string::npos && text[next] == ',' ? next + 1 : label->second.end;
      text = text.substr(0, label->second.begin) + ' ' + text.substr(end);
    }
    const int ends = loopsEnded[id] - (source.statements[id].isEndDo ? 1 : 0);
    copy.push_back({id, std::move(text)});
    copy.insert(copy.end(), std::max(ends, 0), {id, "end do"});
  }
  return copy;
}

} // namespace f90cuda::host
