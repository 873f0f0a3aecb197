// Keeps the objects that links have made, so that the next link compiles only what has changed.
#pragma once

#include <optional>
#include <string>

namespace f90cuda::driver {

/// `key` is all that the object depends on. A missing, damaged or unwritable cache only costs time.
std::optional<std::string> cachedObject(const std::string &key);
void keepObject(const std::string &key, const std::string &object);

} // namespace f90cuda::driver
