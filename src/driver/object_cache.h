// Keeps what the compilers have made, so that the next build compiles only what has changed.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace f90cuda::driver {

/// A missing, damaged or unwritable cache only costs time. F90CUDA_CACHE=0 turns it off.
class CacheEntry {
public:
  /// `inputs` are all that the contents depend on.
  explicit CacheEntry(const std::vector<std::string> &inputs);

  std::optional<std::string> read() const;
  void write(const std::string &contents) const;

private:
  std::string key_;
  std::optional<std::filesystem::path> file_;
};

std::string digestOf(const std::vector<std::string> &parts);
/// Changes when the file is replaced.
std::string stampOf(const std::string &file);

} // namespace f90cuda::driver
