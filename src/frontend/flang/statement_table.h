// Fills ir::Source, and relates Flang's normalised ("cooked") text to it.
#pragma once

#include "frontend/flang/flang.h"
#include "frontend/line_map.h"

namespace f90cuda::frontend {

class StatementTable {
public:
  StatementTable(const parser::AllCookedSources &cooked, ir::Source &source, std::string path);

  /// Statements are added in order, before semantic analysis rewrites the tree and its text.
  void add(parser::CharBlock source, int label);
  /// The statement just added is a DO that ends at `label`.
  void setTerminalLabel(int label) { terminalLabels_[last()] = label; }

  ir::StatementId last() const { return static_cast<ir::StatementId>(starts_.size()) - 1; }
  const ir::SourceStatement &operator[](ir::StatementId id) const { return source_.statements.at(id); }
  /// The statement that holds this text.
  ir::StatementId find(parser::CharBlock text) const;
  /// The terminal statement of a labelled DO; noStatement for another DO.
  ir::StatementId terminalOf(ir::StatementId head) const;
  ir::TextRange rangeOf(parser::CharBlock text) const;

  ir::Location locate(parser::Provenance provenance);

private:
  struct Place {
    int buffer = -1; ///< Negative for text that Flang inserted.
    std::size_t offset = 0;
  };

  parser::Provenance provenanceOf(const char *cooked) const;
  Place placeOf(parser::Provenance provenance);
  Place endOf(parser::CharBlock source, Place start);

  const parser::AllCookedSources &cooked_;
  ir::Source &source_;
  std::string path_;                   ///< Of the first buffer, as it was given.
  std::vector<LineMap> lines_;         ///< Of each buffer.
  std::map<std::size_t, int> buffers_; ///< By the provenance of the first byte.
  std::vector<const char *> starts_;   ///< Of each statement's text, after its label.
  std::map<ir::StatementId, int> terminalLabels_;
};

} // namespace f90cuda::frontend
