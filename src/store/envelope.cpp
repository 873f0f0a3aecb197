#include "store/envelope.h"

#include "store/ir_json.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace f90cuda::store {
namespace {

/// Raise this when a field or an enumerator changes its meaning, or the words of an operand do.
constexpr int formatVersion = 2;

std::string firstLineFor(std::string_view rest) {
  return R"({"format":")" + std::to_string(formatVersion) + unitLayout() + R"(","checksum":")" +
         hashOf(rest) + "\",\n";
}

} // namespace

std::string hashOf(std::string_view bytes) {
  const std::uint64_t hash = llvm::xxh3_64bits(llvm::arrayRefFromStringRef(bytes));
  return llvm::utohexstr(hash, /*LowerCase=*/true, /*Width=*/16);
}

std::string serialize(const llvm::json::Value &value) {
  std::string text;
  llvm::raw_string_ostream(text) << value;
  return text;
}

std::string sealed(std::string_view rest) { return firstLineFor(rest).append(rest); }

std::optional<std::string_view> unsealed(std::string_view bytes) {
  const std::size_t split = bytes.find('\n') + 1;
  const std::string_view rest = bytes.substr(split);
  return bytes.substr(0, split) == firstLineFor(rest) ? std::optional(rest) : std::nullopt;
}

} // namespace f90cuda::store
