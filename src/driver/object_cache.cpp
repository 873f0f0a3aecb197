#include "driver/object_cache.h"

#include "support/files.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/Path.h>

#include <cstdlib>
#include <map>

namespace f90cuda::driver {
namespace fs = std::filesystem;
namespace {

/// Of each of 16 folders. A writer looks at one only, since a cluster's home folders are slow to list.
constexpr std::uintmax_t mostBytes = 16 << 20;
constexpr std::size_t mostEntries = 250;

std::optional<fs::path> fileFor(const std::string &key) {
  const char *setting = std::getenv("F90CUDA_CACHE");
  llvm::SmallString<128> folder;
  if ((setting && std::string_view(setting) == "0") || !llvm::sys::path::cache_directory(folder))
    return std::nullopt;
  return fs::path(folder.str().str()) / "f90cuda" / "objects" / key.substr(0, 1) / key.substr(1);
}

void dropLeastUsed(const fs::path &folder) {
  std::error_code gone; // Other builds drop entries too.
  std::multimap<fs::file_time_type, fs::directory_entry, std::greater<>> newestFirst;
  for (const fs::directory_entry &entry : fs::directory_iterator(folder))
    newestFirst.emplace(entry.last_write_time(gone), entry);
  std::uintmax_t bytes = 0;
  std::size_t count = 0;
  for (const auto &[time, entry] : newestFirst) {
    if (const std::uintmax_t size = entry.file_size(gone); !gone) bytes += size;
    if (++count > mostEntries || bytes > mostBytes) fs::remove(entry, gone);
  }
}

} // namespace

std::string digestOf(const std::vector<std::string> &parts) {
  llvm::BLAKE3 hash;
  for (const std::string &part : parts) {
    hash.update(std::to_string(part.size()) + ":");
    hash.update(part);
  }
  return llvm::toHex(hash.final(), true);
}

std::string stampOf(const std::string &file) {
  std::error_code absent;
  const fs::path real = fs::canonical(file, absent);
  return real.string() + " " + std::to_string(fs::file_size(real, absent)) + " " +
         std::to_string(fs::last_write_time(real, absent).time_since_epoch().count());
}

CacheEntry::CacheEntry(const std::vector<std::string> &inputs)
    : key_(digestOf(inputs)), file_(fileFor(key_)) {}

// A file holds the contents, and then a digest of the key and the contents together.

std::optional<std::string> CacheEntry::read() const {
  const std::string bytes = file_ ? support::tryReadFile(*file_).value_or("") : "";
  if (!file_ || bytes.size() < key_.size()) return std::nullopt;
  std::string contents = bytes.substr(0, bytes.size() - key_.size());
  if (!bytes.ends_with(digestOf({key_, contents}))) return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(*file_, fs::file_time_type::clock::now(), ignored);
  return contents;
}

void CacheEntry::write(const std::string &contents) const {
  if (!file_) return;
  try {
    fs::create_directories(file_->parent_path());
    support::replaceFile(*file_, contents + digestOf({key_, contents}));
    dropLeastUsed(file_->parent_path());
  } catch (const std::runtime_error &) {
    return;
  }
}

} // namespace f90cuda::driver
