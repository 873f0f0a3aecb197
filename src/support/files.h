// Whole files and temporary folders. Failures throw std::runtime_error, naming the file and the cause.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace f90cuda::support {

std::string readFile(const std::filesystem::path &path);
/// Nothing if it cannot be read, and then the cause is in errno.
std::optional<std::string> tryReadFile(const std::filesystem::path &path);
void writeFile(const std::filesystem::path &path, std::string_view contents);
/// Readers see the old file or the new one, never a part. A device such as /dev/null is written in place.
void replaceFile(const std::filesystem::path &path, std::string_view contents);

/// An empty folder with an absolute path, removed with all that it holds when this object dies.
class TemporaryFolder {
public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;

  const std::filesystem::path &path() const { return path_; }
  std::string operator/(const std::string &name) const { return path_ / name; }

private:
  std::filesystem::path path_;
};

} // namespace f90cuda::support
