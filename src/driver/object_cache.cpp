#include "driver/object_cache.h"

#include "support/files.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SHA256.h>

#include <map>

namespace f90cuda::driver {
namespace fs = std::filesystem;
namespace {

/// More than the files with waiting loops that a large program has.
constexpr std::size_t mostEntries = 500;

std::string digestOf(const std::string &bytes) {
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(bytes)), true);
}

std::optional<fs::path> entryFor(const std::string &key) {
  llvm::SmallString<128> folder;
  if (!llvm::sys::path::cache_directory(folder)) return std::nullopt;
  return fs::path(folder.str().str()) / "f90cuda" / "objects" / digestOf(key);
}

void dropOldest(const fs::path &folder) {
  std::multimap<fs::file_time_type, fs::path> byAge;
  for (const fs::directory_entry &entry : fs::directory_iterator(folder))
    byAge.emplace(entry.last_write_time(), entry.path());
  for (; byAge.size() > mostEntries; byAge.erase(byAge.begin())) fs::remove(byAge.begin()->second);
}

} // namespace

// An entry is the object, and then a digest of the key and the object together.

std::optional<std::string> cachedObject(const std::string &key) {
  const std::optional<fs::path> entry = entryFor(key);
  const std::string bytes = entry ? support::tryReadFile(*entry).value_or("") : "";
  const std::size_t digestSize = digestOf("").size();
  if (bytes.size() <= digestSize) return std::nullopt;
  std::string object = bytes.substr(0, bytes.size() - digestSize);
  return bytes.ends_with(digestOf(key + object)) ? std::optional(std::move(object)) : std::nullopt;
}

void keepObject(const std::string &key, const std::string &object) {
  const std::optional<fs::path> entry = entryFor(key);
  if (!entry) return;
  try {
    fs::create_directories(entry->parent_path());
    support::replaceFile(*entry, object + digestOf(key + object));
    dropOldest(entry->parent_path());
  } catch (const std::runtime_error &) {
    return;
  }
}

} // namespace f90cuda::driver
