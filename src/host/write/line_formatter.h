// Lays statements out in a source form, with line markers.
#pragma once

#include "ir/source.h"

#include <string_view>

namespace f90cuda::host {

class LineFormatter {
public:
  LineFormatter(bool fixedForm, int lineLength);

  /// Writes a statement, continued as often as it needs. Each line gets `location`, if that is not null.
  void statement(std::string_view text, int label, std::size_t indent, const ir::Location *location);
  /// Writes a physical line as it is.
  void verbatim(std::string_view line);
  /// Says where the next line comes from.
  void mark(const std::string &file, int line);

  std::string take() { return std::move(text_); }

private:
  bool fixedForm_;
  std::size_t width_;
  std::string text_;
};

} // namespace f90cuda::host
