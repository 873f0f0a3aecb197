#include "support/files.h"

#include <cstdio>

namespace f90cuda::runtime {

std::string readSmallFile(const std::string &path) {
  std::FILE *file = std::fopen(path.c_str(), "re");
  if (!file) return "";
  char text[4096];
  const std::size_t size = std::fread(text, 1, sizeof text, file);
  std::fclose(file);
  return {text, size};
}

} // namespace f90cuda::runtime
