#include "html.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace f90cuda::report {
namespace {

std::string withUnit(double value, std::initializer_list<const char *> units) {
  const auto *unit = units.begin();
  for (; value >= 999.5 && unit + 1 != units.end(); ++unit) value /= 1000;
  return fmt::format("{:.{}f}&nbsp;{}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0, *unit);
}

} // namespace

std::string escaped(std::string_view text) {
  std::string result;
  llvm::raw_string_ostream out(result);
  llvm::printHTMLEscaped(llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text), out);
  return result;
}

std::string duration(double seconds) {
  return seconds > 0 ? withUnit(seconds * 1e6, {"µs", "ms", "s"}) : "–";
}

std::string amount(double bytes) { return withUnit(bytes / 1000, {"kB", "MB", "GB", "TB"}); }

std::string count(double number) {
  std::string digits = fmt::format("{:.0f}", number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

} // namespace f90cuda::report
