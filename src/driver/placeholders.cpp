#include "driver/placeholders.h"

#include "f90cuda/abi/execution.h"
#include "f90cuda/abi/symbols.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <cstring>

namespace f90cuda::driver {
namespace {

/// A placeholder is this, a number, and zeros. An assembler stores a symbol inside another that ends with it,
/// but no symbol starts with a digit.
constexpr std::string_view mark = "Zq97";
constexpr std::size_t numberDigits = 4;
constexpr std::size_t mostPlaceholders = 10000;

struct Lines {
  int first, last;
};
static_assert(sizeof(Lines) == mark.size() + numberDigits);
static_assert(offsetof(Site, endLine) - offsetof(Site, line) == offsetof(Lines, last));

bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

std::string placeholderFor(std::size_t number, std::size_t length) {
  const std::string digits = std::to_string(number);
  std::string text = std::string(mark) + std::string(numberDigits - digits.size(), '0') + digits;
  text.resize(length, '0');
  return text;
}

std::string_view take(std::string_view &rest, std::size_t count) {
  const std::string_view taken = rest.substr(0, count);
  rest.remove_prefix(taken.size());
  return taken;
}

/// Of the string or character literal that `text` starts with.
std::size_t literalLength(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

/// Of the kernels and launchers that `text` defines, in order.
std::vector<std::string> definedNames(llvm::StringRef text) {
  std::vector<std::string> names;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    if (line.starts_with("template <")) line = line.split("> ").second;
    if (!line.consume_front("struct ") && !line.consume_front("F90CUDA_LAUNCHER std::int32_t ")) continue;
    const llvm::StringRef name = line.take_while(isWordCharacter);
    // No Fortran name has a capital letter here.
    if (name.size() >= sizeof(Lines) && llvm::isUpper(name.front()) && llvm::isDigit(name.back()))
      names.push_back(name.str());
  }
  return names;
}

/// Those of the stored IR that the kernels were made from, in order.
std::vector<std::string> storedTags(llvm::StringRef text) {
  const std::string prefix = "asm(\"" + storedSymbol("");
  std::vector<std::string> tags;
  while (!(text = text.split(prefix).second).empty()) tags.push_back(text.take_while(isWordCharacter).str());
  return tags;
}

/// Whether a string literal after this code names a kernel or a symbol. Any other may be the program's data.
bool expectsName(llvm::StringRef code) {
  return code.rtrim().ends_with("{&module,") || code.rtrim().ends_with("asm(");
}

} // namespace

Placeholders::Placeholders(const std::string &unit, const std::vector<std::string *> &texts) : hashes_{unit} {
  const auto hasMark = [](const std::string *text) {
    return text->find(mark.substr(1)) != std::string::npos;
  };
  if (std::ranges::any_of(texts, hasMark)) return;
  for (const std::string *text : texts) std::ranges::copy(storedTags(*text), std::back_inserter(hashes_));
  std::erase_if(hashes_, [](const std::string &hash) { return hash.size() < sizeof(Lines); });
  for (const std::string &hash : hashes_) add(hash);
  for (const std::string *text : texts)
    for (const std::string &name : definedNames(*text)) add(name);
  for (std::string *text : texts) *text = hide(*text);
}

void Placeholders::add(const std::string &original) {
  const bool hasRoom = originals_.size() < mostPlaceholders;
  placeholders_.emplace(original, hasRoom ? placeholderFor(originals_.size(), original.size()) : original);
  if (hasRoom) originals_.push_back(original);
}

std::string Placeholders::hide(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    if (text.starts_with("//")) {
      take(text, text.find('\n'));
    } else if (text.starts_with("static Site theSite{\"")) {
      result += takeSite(text);
    } else if (text[0] == '"' && expectsName(result)) {
      std::string_view literal = take(text, literalLength(text));
      result += take(literal, 1);
      result += takeWord(literal);
      result += literal;
    } else if (text[0] == '"' || text[0] == '\'') {
      result += take(text, literalLength(text));
    } else if (isWordCharacter(text[0])) {
      result += takeWord(text);
    } else {
      result += take(text, 1);
    }
  }
  return result;
}

std::string Placeholders::takeSite(std::string_view &rest) {
  std::string result(take(rest, rest.find('"')));
  result += take(rest, literalLength(rest));
  llvm::StringRef numbers = rest;
  const auto takeLine = [&](int &line) {
    numbers = numbers.ltrim(", \n");
    return !numbers.consumeInteger(10, line);
  };
  Lines lines{};
  if (!takeLine(lines.first) || !takeLine(lines.last) || originals_.size() == mostPlaceholders) return result;
  result.append(std::ranges::count(take(rest, rest.size() - numbers.size()), '\n'), '\n');
  const std::string placeholder = placeholderFor(originals_.size(), sizeof lines);
  originals_.emplace_back(reinterpret_cast<const char *>(&lines), sizeof lines);
  std::memcpy(&lines, placeholder.data(), sizeof lines);
  return result + ", " + std::to_string(lines.first) + ", " + std::to_string(lines.last);
}

std::string Placeholders::takeWord(std::string_view &rest) const {
  std::string word(take(rest, llvm::StringRef(rest).take_while(isWordCharacter).size()));
  for (const std::string &hash : hashes_)
    if (const std::size_t at = word.find(hash); at != std::string::npos)
      return word.replace(at, hash.size(), placeholders_.at(hash));
  // A kernel's entry points add suffixes to its name.
  for (std::size_t length = word.size(); length >= sizeof(Lines); --length)
    if (const auto found = placeholders_.find(std::string_view(word).substr(0, length));
        found != placeholders_.end())
      return word.replace(0, length, found->second);
  return word;
}

std::string Placeholders::restore(std::string bytes) const {
  for (std::size_t at = bytes.find(mark); at != std::string::npos; at = bytes.find(mark, at + 1)) {
    std::size_t number = 0;
    if (!llvm::to_integer(llvm::StringRef(bytes).substr(at + mark.size(), numberDigits), number, 10) ||
        number >= originals_.size())
      continue;
    const std::string &original = originals_[number];
    if (bytes.compare(at, original.size(), placeholderFor(number, original.size())) == 0)
      bytes.replace(at, original.size(), original);
  }
  return bytes;
}

} // namespace f90cuda::driver
