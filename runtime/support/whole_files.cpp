#include "support/whole_files.h"

#include <cerrno>
#include <cstdio>
#include <unistd.h>

namespace f90cuda::runtime {

std::string readSmallFile(const std::string &path) {
  std::FILE *file = std::fopen(path.c_str(), "re");
  if (!file) return "";
  char text[4096];
  const std::size_t size = std::fread(text, 1, sizeof text, file);
  std::fclose(file);
  return {text, size};
}

bool writeAtomically(const std::string &path, const std::string &text) {
  const std::string temporary = path + "." + std::to_string(getpid()) + ".tmp";
  std::FILE *file = std::fopen(temporary.c_str(), "we");
  if (!file) return false;
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  if (std::fclose(file) == 0 && written && std::rename(temporary.c_str(), path.c_str()) == 0) return true;
  const int cause = errno;
  std::remove(temporary.c_str());
  errno = cause;
  return false;
}

} // namespace f90cuda::runtime
