#include "modfile/flang_module.h"

#include <llvm/ADT/StringExtras.h>

namespace f90cuda::modfile {
namespace {

constexpr std::string_view magic = "\xef\xbb\xbf!mod$ v1 sum:";
constexpr std::string_view needMark = "!need$ ";
constexpr std::string_view nonIntrinsicMark = " n ";
constexpr int checksumDigits = 16;

/// 64-bit FNV-1a, which Flang checks when it reads the file.
std::string computeChecksum(std::string_view contents) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : contents) hash = (hash ^ byte) * 0x100000001b3;
  return llvm::utohexstr(hash, /*LowerCase=*/true, checksumDigits);
}

} // namespace

std::string checksumOf(std::string_view moduleFile) {
  return moduleFile.starts_with(magic) ? std::string(moduleFile.substr(magic.size(), checksumDigits)) : "";
}

std::vector<Need> needsOf(std::string_view moduleFile) {
  std::vector<Need> needs;
  for (llvm::StringRef line : llvm::split(llvm::StringRef(moduleFile).split('\n').second, '\n')) {
    if (!line.consume_front(needMark)) break;
    const auto [checksum, module] = line.split(nonIntrinsicMark);
    if (!module.empty()) needs.push_back({module.str(), checksum.str()});
  }
  return needs;
}

std::string sourceOf(std::string_view moduleFile) {
  llvm::StringRef rest = moduleFile;
  while (rest.starts_with(magic) || rest.starts_with(needMark)) rest = rest.split('\n').second;
  return rest.str();
}

std::string withHeader(const std::string &source, const std::vector<Need> &needs) {
  std::string contents = source;
  for (const Need &need : needs) contents += "! with " + need.module + " " + need.checksum + "\n";
  return std::string(magic) + computeChecksum(contents) + "\n" + contents;
}

} // namespace f90cuda::modfile
