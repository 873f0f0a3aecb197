#include "support/files.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>
#include <system_error>

namespace f90cuda::support {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void fail(const std::string &action, const fs::path &path, int cause = errno) {
  throw std::system_error(cause, std::generic_category(), "cannot " + action + " '" + path.string() + "'");
}

/// Leaves the cause of a failure in errno.
bool tryWrite(const fs::path &path, std::string_view contents) {
  std::FILE *file = std::fopen(path.c_str(), "wbe");
  if (!file) return false;
  const bool written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  return std::fclose(file) == 0 && written;
}

} // namespace

std::optional<std::string> tryReadFile(const fs::path &path) {
  const auto close = [](std::FILE *open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rbe"));
  if (!file) return std::nullopt;
  std::string contents;
  char block[1 << 16];
  while (const std::size_t count = std::fread(block, 1, sizeof block, file.get()))
    contents.append(block, count);
  if (std::ferror(file.get())) return std::nullopt;
  return contents;
}

std::string readFile(const fs::path &path) {
  std::optional<std::string> contents = tryReadFile(path);
  if (!contents) fail("read", path);
  return std::move(*contents);
}

void writeFile(const fs::path &path, std::string_view contents) {
  if (!tryWrite(path, contents)) fail("write", path);
}

void replaceFile(const fs::path &path, std::string_view contents) {
  std::error_code ignored;
  if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) return writeFile(path, contents);
  const fs::path draft = path.parent_path() / (".f90cuda-" + std::to_string(std::random_device()()));
  if (tryWrite(draft, contents) && std::rename(draft.c_str(), path.c_str()) == 0) return;
  const int cause = errno;
  fs::remove(draft, ignored);
  fail("write", path, cause);
}

TemporaryFolder::TemporaryFolder() {
  // Like GCC, use /tmp if TMPDIR is of no use.
  const char *preferred = std::getenv("TMPDIR");
  for (const char *parent : {preferred, "/tmp"}) {
    if (!parent || !*parent) continue;
    std::string name = fs::absolute(parent) / "f90cuda-XXXXXX";
    if (!mkdtemp(name.data())) continue;
    path_ = name;
    return;
  }
  fail("make a temporary folder in", "/tmp");
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

} // namespace f90cuda::support
