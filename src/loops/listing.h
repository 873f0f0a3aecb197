// What the files that implement print.h share.
#pragma once

#include "ir/print.h"
#include "loops/print.h"
#include "support/strings.h"

namespace f90cuda::loops {

/// Indented lines.
class Listing {
public:
  void line(const std::string &text) { text_.append(indent_, ' ').append(text).push_back('\n'); }
  /// Writes `head`, and indents what `fill` writes.
  template <class Fill> void under(const std::string &head, const Fill &fill) {
    line(head);
    indent_ += 2;
    fill();
    indent_ -= 2;
  }
  /// `head: a, b`, unless there are none.
  void list(const std::string &head, const std::vector<std::string> &items);
  void list(const std::string &head, const VariableList &variables);
  const std::string &text() const { return text_; }

private:
  std::string text_;
  std::size_t indent_ = 0;
};

/// Those whose condition holds.
std::vector<std::string> chosen(std::initializer_list<std::pair<bool, std::string>> items);
/// `  [a, b]`, or nothing.
std::string notes(std::initializer_list<std::pair<bool, std::string>> items);
std::string namesOf(const VariableList &variables);
/// `i = 1, n`
std::string controlOf(const Range &range);
std::string callOf(const Routine &routine);
std::string textOf(const IntervalRange &range);

void list(Statements statements, Listing &out);
void list(const Region &region, Listing &out);
void list(const Kernel &kernel, const std::string &head, Listing &out);
void list(const Footprints &footprints, Listing &out);

} // namespace f90cuda::loops
