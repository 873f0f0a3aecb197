// Splices lines between the statements of a source file. What is not edited stays as it is, and line markers
// keep every line at the user's line number.
#pragma once

#include "host/write/lines.h"
#include "ir/source.h"

#include <map>

namespace f90cuda::host {

struct CopiedStatement {
  ir::StatementId original; ///< Whose line it keeps.
  std::string text;
};

class Editor {
public:
  explicit Editor(const ir::Source &source) : source_(source) {}

  /// Adds lines that run before the statement, also when a jump reaches its label.
  void before(ir::StatementId id, const Lines &lines);
  /// Adds there, at most once, statements that stand for the user's.
  void copyBefore(ir::StatementId id, std::vector<CopiedStatement> copy);
  /// Adds lines that come before its label.
  void copyAbove(ir::StatementId id, std::vector<CopiedStatement> copy);
  void above(ir::StatementId id, const Lines &lines);
  void after(ir::StatementId id, const Lines &lines);
  /// A replacement supersedes those that lie inside its range.
  void replace(ir::StatementId id, ir::TextRange range, std::string text);
  void replace(ir::StatementId id, std::string text);
  /// For a physical line that holds no statement.
  void replaceLine(int line, std::string text) { replacedLines_[line] = std::move(text); }
  /// Marks the end of a `DO label` loop. If anything is put next to `tail`, the loop becomes a block DO.
  void endLabelledDo(ir::StatementId head, ir::TextRange label, ir::StatementId tail);

  /// Part of a statement, with the replacements made so far.
  std::string text(ir::StatementId id, ir::TextRange range) const;
  /// The edited file, after `preamble`.
  std::string result(const Lines &preamble);

private:
  struct Replacement {
    ir::TextRange range;
    std::string text;
  };
  struct LabelledDo {
    ir::StatementId head = ir::noStatement;
    ir::TextRange label;
    std::size_t position = 0; ///< Of its END DO among the lines after the tail.
  };
  struct Copy {
    std::size_t position = 0; ///< Among the added lines.
    std::vector<CopiedStatement> statements;
  };
  struct Edit {
    Lines above;
    Copy copyAbove;
    Lines before;
    Copy copyBefore;
    Lines after;
    std::vector<Replacement> replacements;
    std::vector<LabelledDo> loopsEnded;
  };
  class Writer;

  void convertLabelledLoops();

  const ir::Source &source_;
  std::map<ir::StatementId, Edit> edits_;
  std::map<int, std::string> replacedLines_;
};

} // namespace f90cuda::host
