#include "support/json.h"

#include <bit>
#include <charconv>
#include <cmath>
#include <cstdio>

namespace f90cuda::runtime {
namespace {

/// The length of the valid UTF-8 sequence of several bytes that starts `text`, or zero.
std::size_t sequenceLength(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(first));
  if (length < 2 || length > 4 || length > text.size()) return 0;
  std::uint32_t code = first & (0x7fU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if ((text[i] & 0xc0) != 0x80) return 0;
    code = code << 6 | (text[i] & 0x3f);
  }
  constexpr std::uint32_t leastCode[] = {0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= leastCode[length - 2] && code <= 0x10ffff && !surrogate ? length : 0;
}

std::string quoted(std::string_view text) {
  std::string result = "\"";
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text[0]);
    const std::size_t length = byte < 0x80 ? 1 : sequenceLength(text);
    if (byte == '"' || byte == '\\') result += '\\';
    if (byte < ' ' || length == 0) {
      char escape[8];
      std::snprintf(escape, sizeof escape, "\\u%04x", byte);
      result += escape;
    } else {
      result += text.substr(0, length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return result + '"';
}

} // namespace

JsonObject &JsonObject::string(std::string_view key, std::string_view value) {
  return raw(key, quoted(value));
}

JsonObject &JsonObject::count(std::string_view key, std::uint64_t value) {
  return raw(key, std::to_string(value));
}

JsonObject &JsonObject::real(std::string_view key, double value) {
  if (!std::isfinite(value)) return raw(key, "null");
  char digits[32]; // not printf, which follows the program's locale
  const char *end = std::to_chars(digits, digits + sizeof digits, value, std::chars_format::general, 10).ptr;
  return raw(key, {digits, end});
}

JsonObject &JsonObject::raw(std::string_view key, std::string_view json) {
  if (!members_.empty()) members_ += ", ";
  members_ += quoted(key) + ": ";
  members_ += json;
  return *this;
}

} // namespace f90cuda::runtime
