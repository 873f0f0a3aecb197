#include "output_file.h"

#include "support/whole_files.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fmt/format.h>
#include <fstream>

namespace f90cuda::spmv {

void writeWhole(const std::string &path, const std::string &text) {
  namespace fs = std::filesystem;
  std::error_code error;
  // Renaming would replace a pipe, a device or a link, instead of writing to it.
  bool written = false;
  if (fs::exists(path, error) && !fs::is_regular_file(path, error)) {
    written = static_cast<bool>(std::ofstream(path) << text << std::flush);
  } else {
    const fs::path resolved = fs::canonical(path, error);
    written = runtime::writeAtomically(error ? path : resolved.string(), text);
  }
  if (!written) throw std::runtime_error(fmt::format("cannot write '{}': {}", path, std::strerror(errno)));
}

} // namespace f90cuda::spmv
