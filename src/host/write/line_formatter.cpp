#include "host/write/line_formatter.h"

#include <algorithm>

namespace f90cuda::host {
namespace {

constexpr std::size_t standardWidth = 132;
constexpr std::size_t labelField = 6;

bool mayHoldString(std::string_view text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool hollerith =
        (text[i] == 'h' || text[i] == 'H') && i > 0 && text[i - 1] >= '0' && text[i - 1] <= '9';
    if (hollerith || text[i] == '\'' || text[i] == '"') return true;
  }
  return false;
}

std::size_t breakPoint(std::string_view text, std::size_t room) {
  for (const std::string_view gap : {") ", ", "})
    if (const std::size_t at = text.rfind(gap, room - 2); at != std::string_view::npos && at > room / 3)
      return at + 2;
  return room;
}

} // namespace

LineFormatter::LineFormatter(bool fixedForm, int lineLength)
    : fixedForm_(fixedForm), width_(lineLength > 0 ? static_cast<std::size_t>(lineLength) : 0) {
  if (!fixedForm && (width_ == 0 || width_ > standardWidth)) width_ = standardWidth;
}

void LineFormatter::statement(std::string_view text, int label, std::size_t indent,
                              const ir::Location *location) {
  // Fixed form pads a short line with blanks, which would become part of a string or a Hollerith constant.
  const bool fillsLines = fixedForm_ && mayHoldString(text);
  std::string prefix = label > 0 ? std::to_string(label) + " " : "";
  indent = std::min(indent, width_ > 0 ? width_ / 3 : indent);
  prefix.resize(std::max({prefix.size(), indent, fixedForm_ ? labelField : 0}), ' ');
  // A continuation line may not begin a statement, so added ones that share a line are parted if they do not
  // fit.
  const std::size_t joint = text.starts_with("f90cuda_") ? text.rfind("; ") : std::string_view::npos;
  if (joint != std::string_view::npos && width_ > 0 && prefix.size() + text.size() > width_ &&
      text.find_first_of("'\"") == std::string_view::npos) {
    statement(text.substr(0, joint), label, indent, location);
    statement(text.substr(joint + 2), 0, indent, location);
    return;
  }
  const std::string continued = fixedForm_ ? "     &" : std::string(indent + 2, ' ') + "&";
  for (bool last = false; !last; prefix = continued) {
    if (location) mark(location->file, location->line);
    last = width_ == 0 || prefix.size() + text.size() <= width_;
    const std::size_t room = width_ - prefix.size() - (fixedForm_ ? 0 : 1);
    const std::size_t count = last ? text.size() : fillsLines ? room : breakPoint(text, room);
    text_.append(prefix).append(text.substr(0, count)).append(last || fixedForm_ ? "\n" : "&\n");
    text.remove_prefix(count);
  }
}

void LineFormatter::verbatim(std::string_view line) { text_.append(line).push_back('\n'); }

void LineFormatter::mark(const std::string &file, int line) {
  text_ += "# " + std::to_string(std::max(line, 1)) + " \"";
  for (const char c : file) {
    if (c == '"' || c == '\\') text_ += '\\';
    text_ += c;
  }
  text_ += "\"\n";
}

} // namespace f90cuda::host
