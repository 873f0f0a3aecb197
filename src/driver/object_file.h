// What an object file defines and needs.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace f90cuda::driver {

struct ObjectSummary {
  std::set<std::string> functions; ///< Defined, and visible to other objects.
  std::set<std::string> data;      ///< Likewise.
  std::set<std::string> undefined;
  std::uint64_t writableBytes = 0;
  bool sharesStorage = false; ///< It has COMMON, or other writable data that another object can name.
  bool hasWeakFunctions = false;
  bool inArchive = false;
};

/// The file, or each member if it is a static archive. Nothing if any part is not a 64-bit ELF object file of
/// machine code: a shared library, a linker script, an object for link-time optimisation, a damaged file.
std::optional<std::vector<ObjectSummary>> summarizeObjects(const std::string &path);

/// Turns the object's common symbols that start with `prefix` into references to another file's.
void makeCommonsExternal(std::string &object, std::string_view prefix);

} // namespace f90cuda::driver
