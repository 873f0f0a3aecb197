// Just enough JSON output for the profile: users' programs link this, so it brings in no library.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace f90cuda::runtime {

class JsonObject {
public:
  /// A byte that is not part of valid UTF-8 is taken to be Latin-1.
  JsonObject &string(std::string_view key, std::string_view value);
  JsonObject &count(std::string_view key, std::uint64_t value);
  JsonObject &real(std::string_view key, double value);
  /// `json` is a value that is already in JSON.
  JsonObject &raw(std::string_view key, std::string_view json);

  /// An array of what `toObject` makes of each item, one to a line.
  template <class Items, class ToObject>
  JsonObject &list(std::string_view key, const Items &items, const ToObject &toObject) {
    std::string all;
    for (const auto &item : items) all += (all.empty() ? "\n  " : ",\n  ") + toObject(item).text();
    return raw(key, "[" + all + "]");
  }

  std::string text() const { return "{" + members_ + "}"; }

private:
  std::string members_;
};

} // namespace f90cuda::runtime
