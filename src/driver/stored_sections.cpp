#include "driver/stored_sections.h"

#include "f90cuda/abi/symbols.h"
#include "support/files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace f90cuda::driver {
namespace {

/// No other flag changes a kernel, and these name no file.
bool shapesKernels(std::string_view flag) {
  return isOneOf(flag, {"-m*", "-O*", "-g*", "-f*"}) && flag.find('/') == std::string_view::npos;
}

std::string encode(const KernelSettings &settings) {
  const CommandLine &line = settings.line;
  Arguments words{settings.source, line.gpuArchitectures};
  for (const Flag &flag : line.flags)
    if (shapesKernels(flag.name)) words.push_back(flag.name);
  if (line.strictFp) words.emplace_back("strict-fp");
  if (!line.gpu) words.emplace_back("no-gpu");
  if (settings.hasVectorMath) words.emplace_back("vector-math");
  return llvm::join(words, llvm::StringRef("\0", 1));
}

std::optional<KernelSettings> decode(const std::optional<std::string> &bytes) {
  llvm::SmallVector<llvm::StringRef> words;
  if (bytes) llvm::StringRef(*bytes).split(words, '\0');
  if (words.size() < 2) return std::nullopt;
  KernelSettings settings{.source = words[0].str(), .line = {.gpuArchitectures = words[1].str()}};
  for (const llvm::StringRef word : llvm::drop_begin(words, 2)) {
    if (shapesKernels(word)) settings.line.flags.push_back({word.str()});
    settings.line.strictFp |= word == "strict-fp";
    settings.line.gpu &= word != "no-gpu";
    settings.hasVectorMath |= word == "vector-math";
  }
  return settings;
}

std::string embedding(std::string_view prefix, const std::string &tag, const std::string &file) {
  return embeddingCode(std::string(prefix) + tag, "e", file);
}

} // namespace

std::string embeddingCode(const std::string &section, const std::string &flags, const std::string &file) {
  return R"(asm(".pushsection )" + section + R"(, \")" + flags + R"(\"\n.incbin \")" + file +
         R"(\"\n.popsection");)" + "\n";
}

std::string storingCode(const std::string &folder, const std::string &storedFile,
                        const std::optional<KernelSettings> &settings) {
  const std::string tag =
      llvm::utohexstr(llvm::xxh3_64bits(support::readFile(folder + "/" + storedFile)), true, 16);
  std::string code = embedding(storedPrefix, tag, storedFile) +
                     "extern \"C\" __attribute__((weak)) const char " + storedSymbol(tag) + " = 1;\n";
  if (!settings) return code;
  support::writeFile(folder + "/settings.bin", encode(*settings));
  return code + embedding(waitingPrefix, tag, "settings.bin");
}

std::vector<StoredSections> storedSectionsOf(const std::string &object, const ObjectSummary &summary) {
  std::vector<StoredSections> all;
  for (const std::string &tag : summary.storedTags)
    if (std::optional<std::string> stored = sectionOf(object, std::string(storedPrefix) + tag))
      all.push_back({tag, std::move(*stored), decode(sectionOf(object, std::string(waitingPrefix) + tag))});
  return all;
}

} // namespace f90cuda::driver
