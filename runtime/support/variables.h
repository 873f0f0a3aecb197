// Reading environment variables.
#pragma once

#include <charconv>
#include <functional>
#include <optional>
#include <string>

namespace f90cuda::runtime {

/// The value of a variable, or null.
using VariableLookup = std::function<const char *(const char *name)>;

inline std::string valueOf(const VariableLookup &environment, const char *name) {
  const char *value = environment(name);
  return value ? value : "";
}

/// The number at the start of a variable, unless it is negative.
inline std::optional<int> numberOf(const VariableLookup &environment, const char *name) {
  const std::string text = valueOf(environment, name);
  int number = -1;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number >= 0 ? std::optional(number) : std::nullopt;
}

} // namespace f90cuda::runtime
