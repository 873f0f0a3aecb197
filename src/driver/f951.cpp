#include "driver/f951.h"

#include "driver/command_line.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/StringSaver.h>

#include <algorithm>

namespace f90cuda::driver {

Arguments f951Arguments(std::string_view listing) {
  for (const llvm::StringRef line : llvm::split(listing, '\n')) {
    if (!line.starts_with(" ")) continue; // Only commands are indented.
    llvm::BumpPtrAllocator allocator;
    llvm::StringSaver saver(allocator);
    llvm::SmallVector<const char *> words;
    llvm::cl::TokenizeGNUCommandLine(line, saver, words);
    const auto *program = std::ranges::find_if(
        words, [](const char *word) { return llvm::sys::path::filename(word) == "f951"; });
    if (program != words.end()) return {program + 1, std::as_const(words).end()};
  }
  return {};
}

std::string compilerOptions(const Arguments &arguments) {
  Arguments kept;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string &word = arguments[i];
    const bool hasValue = (takesValue(word) || isOneOf(word, {"-MD", "-MMD"})) && i + 1 < arguments.size();
    const std::string option = hasValue ? word + " " + arguments[++i] : word;
    if (word.starts_with("-cpp="))
      kept.emplace_back("-cpp");
    else if (word.starts_with('-') &&
             !isOneOf(word, {"-o", "-d*", "-quiet", "-version", "-fintrinsic-modules-path*"}))
      kept.push_back(option);
  }
  return llvm::join(kept, " ");
}

} // namespace f90cuda::driver
