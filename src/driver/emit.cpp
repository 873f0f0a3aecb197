#include "driver/emit.h"

#include "support/files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace f90cuda::driver {
namespace fs = std::filesystem;
namespace {

/// With a checksum, so that a file that the user has edited since is the user's.
std::string signature(const fs::path &file, std::string_view text) {
  const bool isFortran = file.extension() == ".f" || file.extension() == ".f90";
  return (isFortran ? "!" : "//") + std::string(" Written by f90cuda --emit, with the checksum ") +
         llvm::utohexstr(llvm::xxh3_64bits(text), true, 16) + ".\n";
}

bool mayReplace(const fs::path &file) {
  if (!fs::exists(fs::symlink_status(file))) return true;
  if (!fs::is_regular_file(fs::symlink_status(file))) return false;
  const std::string text = support::readFile(file);
  const std::size_t length = signature(file, "").size();
  return text.size() >= length && text.ends_with(signature(file, text.substr(0, text.size() - length)));
}

} // namespace

void emitFiles(const std::vector<fs::path> &files, const fs::path &folder, const std::string &option) {
  for (const fs::path &file : files)
    if (const fs::path copy = folder / file.filename(); fs::exists(file) && !mayReplace(copy))
      throw std::runtime_error(option + " would replace '" + copy.string() +
                               "', which is not as f90cuda wrote it: move it, or name another folder");
  for (const fs::path &file : files) {
    if (!fs::exists(file)) continue;
    const std::string text = support::readFile(file);
    support::replaceFile(folder / file.filename(), text + signature(file, text));
  }
}

std::string stemOf(const std::string &path) {
  std::string stem = fs::path(path).stem();
  std::ranges::replace_if(
      stem, [](unsigned char c) { return !std::isalnum(c) && c != '-' && c != '.'; }, '_');
  return stem;
}

} // namespace f90cuda::driver
