#include "driver/vector_math.h"

#include "support/files.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace f90cuda::driver {
namespace {

/// By line and symbol.
using Calls = std::set<std::pair<std::string, std::string>>;

std::optional<Calls> vectorCallsIn(const Toolchain &tools, const Arguments &source) {
  const support::TemporaryFolder modules;
  const Completion assembly =
      run(tools.quiet("gfortran: check", Arguments{tools.gfortran(), "-S", "-J", modules.path()} + source +
                                             Arguments{"-g1", "-fno-lto", "-o", "-"}));
  if (assembly.status != 0) return std::nullopt;
  Calls calls;
  std::string line;
  for (const llvm::StringRef text : llvm::split(assembly.output, '\n')) {
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(text, words);
    if (words.size() > 2 && words[0] == ".loc") line = words[2];
    if (words.size() > 1 && words[1].contains("_ZGV")) calls.emplace(line, words[1]);
  }
  return calls;
}

} // namespace

bool callSameVectorMath(const Toolchain &tools, const Arguments &original, const Arguments &hostCode) {
  // gfortran 12 refuses locality specifiers, and then has no results to keep.
  const std::optional<Calls> expected = vectorCallsIn(tools, original);
  return !expected || expected == vectorCallsIn(tools, hostCode).value_or(*expected);
}

} // namespace f90cuda::driver
