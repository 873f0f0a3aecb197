#include "frontend/flang/statement_table.h"
#include "frontend/unsupported.h"

namespace f90cuda::frontend {

StatementTable::StatementTable(const parser::AllCookedSources &cooked, ir::Source &source)
    : cooked_(cooked), source_(source), lines_(source) {}

std::optional<std::size_t> StatementTable::offsetOf(parser::Provenance provenance) const {
  const auto file = cooked_.allSources().GetFirstFileProvenance();
  if (!file || !file->Contains(provenance)) return std::nullopt;
  return file->MemberOffset(provenance);
}

std::optional<std::size_t> StatementTable::offsetOf(const char *cooked) const {
  const auto range = cooked_.GetProvenanceRange(parser::CharBlock{cooked, 1});
  return range ? offsetOf(range->start()) : std::nullopt;
}

ir::Location StatementTable::locate(parser::Provenance provenance) const {
  const std::optional<std::size_t> offset = offsetOf(provenance);
  return offset ? lines_.locate(*offset) : ir::Location{};
}

std::size_t StatementTable::endOf(parser::CharBlock source) const {
  std::optional<std::size_t> end;
  for (const char *at = source.end() - 1; !end; --at) end = offsetOf(at);
  // The last continuation lines may be empty.
  const char *after = source.end();
  while (*after == ' ' || *after == ';') ++after;
  return std::max(*end, *after == '\n' ? offsetOf(after).value_or(0) : 0);
}

void StatementTable::add(parser::CharBlock source, int label) {
  const char *text = source.begin();
  while (text < source.end() && (*text == ' ' || parser::IsDecimalDigit(*text))) ++text;
  const char *first = source.begin();
  while (first < text && *first == ' ') ++first;
  const std::optional<std::size_t> start = offsetOf(first);
  if (!start || text == source.end()) throw UnsupportedFile{{}, "a statement has no place in the source"};
  const std::size_t end = endOf(source);

  ir::SourceStatement statement{.text = {text, source.end()},
                                .label = label,
                                .firstLine = lines_.physicalLine(*start),
                                .lastLine = lines_.physicalLine(end),
                                .location = lines_.locate(*start),
                                .endLine = lines_.locate(end).line};
  // After `a = 1; &` the next statement starts on another physical line of the same logical one.
  if (!starts_.empty() && std::find(starts_.back(), text, '\n') == text)
    source_.statements.back().lastLine = statement.firstLine;
  starts_.push_back(text);
  source_.statements.push_back(std::move(statement));
}

ir::StatementId StatementTable::find(parser::CharBlock text) const {
  return static_cast<ir::StatementId>(std::ranges::lower_bound(starts_, text.end()) - starts_.begin()) - 1;
}

ir::StatementId StatementTable::terminalOf(ir::StatementId head) const {
  const auto terminal = terminalLabels_.find(head);
  if (terminal == terminalLabels_.end()) return ir::noStatement;
  ir::StatementId id = head + 1;
  while ((*this)[id].label != terminal->second) ++id;
  return id;
}

ir::TextRange StatementTable::rangeOf(parser::CharBlock text) const {
  const char *start = starts_.at(find(text));
  return {static_cast<int>(text.begin() - start), static_cast<int>(text.end() - start)};
}

} // namespace f90cuda::frontend
