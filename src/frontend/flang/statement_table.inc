#include "frontend/flang/statement_table.h"
#include "frontend/refusal.h"

namespace f90cuda::frontend {

StatementTable::StatementTable(const parser::AllCookedSources &cooked, ir::Source &source, std::string path)
    : cooked_(cooked), source_(source), path_(std::move(path)) {
  if (const auto file = cooked.allSources().GetFirstFileProvenance()) placeOf(file->start());
}

parser::Provenance StatementTable::provenanceOf(const char *cooked) const {
  const auto range = cooked_.GetProvenanceRange(parser::CharBlock{cooked, 1});
  return range ? range->start() : parser::Provenance{};
}

StatementTable::Place StatementTable::placeOf(parser::Provenance provenance) {
  const parser::AllSources &sources = cooked_.allSources();
  std::size_t offset = 0;
  const parser::SourceFile *file =
      sources.IsValid(provenance) ? sources.GetSourceFile(provenance, &offset) : nullptr;
  if (!file) return {};
  const std::size_t origin = provenance.offset() - offset;
  if (const auto known = buffers_.find(origin); known != buffers_.end()) return {known->second, offset};

  ir::SourceBuffer buffer{.path = file->path(), .text = {file->content().begin(), file->content().end()}};
  if (const auto line = sources.GetInclusionInfo(parser::ProvenanceRange{provenance, 1})) {
    const Place parent = placeOf(line->start());
    if (parent.buffer < 0) return {};
    buffer.parent = parent.buffer;
    buffer.parentLine = lines_[parent.buffer].physicalLine(parent.offset);
  } else if (buffers_.empty()) {
    buffer.path = path_;
  } else {
    return {}; // In a module file.
  }
  lines_.emplace_back(buffer);
  source_.buffers.push_back(std::move(buffer));
  return {buffers_[origin] = static_cast<int>(lines_.size()) - 1, offset};
}

ir::Location StatementTable::locate(parser::Provenance provenance) {
  const Place place = placeOf(provenance);
  return place.buffer < 0 ? ir::Location{} : lines_[place.buffer].locate(place.offset);
}

StatementTable::Place StatementTable::endOf(parser::CharBlock source, Place start) {
  Place end;
  for (const char *at = source.end() - 1; end.buffer < 0; --at) end = placeOf(provenanceOf(at));
  if (end.buffer != start.buffer)
    throw Refusal{lines_[start.buffer].locate(start.offset), "a statement is continued in another file"};
  // The last continuation lines may be empty.
  const char *after = source.end();
  while (*after == ' ' || *after == ';') ++after;
  const Place newline = *after == '\n' ? placeOf(provenanceOf(after)) : Place{};
  return newline.buffer == end.buffer && newline.offset > end.offset ? newline : end;
}

void StatementTable::add(parser::CharBlock source, int label) {
  const char *text = source.begin();
  while (text < source.end() && (*text == ' ' || parser::IsDecimalDigit(*text))) ++text;
  const char *first = source.begin();
  while (first < text && *first == ' ') ++first;
  const Place start = placeOf(provenanceOf(first));
  if (start.buffer < 0 || text == source.end()) throw Refusal{{}, "a statement has no place in the source"};
  const Place end = endOf(source, start);
  const LineMap &lines = lines_[start.buffer];

  ir::SourceStatement statement{.text = {text, source.end()},
                                .label = label,
                                .buffer = start.buffer,
                                .firstLine = lines.physicalLine(start.offset),
                                .lastLine = lines.physicalLine(end.offset),
                                .location = lines.locate(start.offset),
                                .endLine = lines.locate(end.offset).line};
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
