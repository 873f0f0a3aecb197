// Fills ir::Source, and relates Flang's normalised ("cooked") text to it.
#pragma once

#include "frontend/flang/flang.h"
#include "frontend/line_map.h"

namespace f90cuda::frontend {

class StatementTable {
public:
  /// Flang has read a text whose offsets are those of Source::text.
  StatementTable(const parser::AllCookedSources &cooked, ir::Source &source);

  /// Statements are added in order, before semantic analysis rewrites the tree and its text.
  void add(parser::CharBlock source, int label);
  /// The statement just added is a DO that ends at `label`.
  void setTerminalLabel(int label) { terminalLabels_[last()] = label; }
  /// The statement just added is an END DO.
  void setEndDo() { source_.statements.back().isEndDo = true; }

  ir::StatementId last() const { return static_cast<ir::StatementId>(starts_.size()) - 1; }
  const ir::SourceStatement &operator[](ir::StatementId id) const { return source_.statements.at(id); }
  /// The statement that holds this text.
  ir::StatementId find(parser::CharBlock text) const;
  /// The terminal statement of a labelled DO; noStatement for another DO.
  ir::StatementId terminalOf(ir::StatementId head) const;
  ir::TextRange rangeOf(parser::CharBlock text) const;

  ir::Location locate(parser::Provenance provenance) const;
  /// Where a character of the cooked text is in Source::text. Nothing if Flang inserted it.
  std::optional<std::size_t> offsetOf(const char *cooked) const;
  parser::CharBlock cookedText(ir::StatementId id) const { return {starts_.at(id), (*this)[id].text.size()}; }

private:
  std::optional<std::size_t> offsetOf(parser::Provenance provenance) const;
  std::size_t endOf(parser::CharBlock source) const;

  const parser::AllCookedSources &cooked_;
  ir::Source &source_;
  LineMap lines_;
  std::vector<const char *> starts_; ///< Of each statement's text, after its label.
  std::map<ir::StatementId, int> terminalLabels_;
};

} // namespace f90cuda::frontend
