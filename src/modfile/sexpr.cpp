#include "modfile/sexpr.h"

#include <llvm/ADT/StringRef.h>

#define ZLIB_CONST
#include <zlib.h>

#include <array>

namespace f90cuda::modfile {
namespace {

constexpr int deepestList = 1000;
constexpr std::size_t largestFile = std::size_t{1} << 30;

std::size_t atomLength(std::string_view text) {
  if (text.front() != '\'') return std::min(text.find_first_of("() \n"), text.size());
  // A quote inside a string is doubled, which reads as two strings that touch.
  std::size_t end = 0;
  while (end < text.size() && text[end] == '\'') {
    end = text.find('\'', end + 1);
    if (end == std::string_view::npos) throw BadModuleFile();
    ++end;
  }
  return end;
}

} // namespace

Sexpr Sexpr::parse(std::string_view text) { return parseList(text, 0); }

Sexpr Sexpr::parseList(std::string_view &rest, int depth) {
  if (depth > deepestList) throw BadModuleFile();
  Sexpr list;
  while (!rest.empty()) {
    const char first = rest.front();
    const bool isAtom = first != '(' && first != ')' && first != ' ' && first != '\n';
    const std::string_view token = rest.substr(0, isAtom ? atomLength(rest) : 1);
    rest.remove_prefix(token.size());
    if (isAtom) list.items_.emplace_back().atom_ = token;
    if (first == '(') list.items_.push_back(parseList(rest, depth + 1));
    if (first == ')') return depth > 0 ? std::move(list) : throw BadModuleFile();
  }
  if (depth > 0) throw BadModuleFile();
  return list;
}

const std::vector<Sexpr> &Sexpr::items() const {
  if (!isList()) throw BadModuleFile();
  return items_;
}

const Sexpr &Sexpr::operator[](std::size_t index) const {
  if (index >= size()) throw BadModuleFile();
  return items_[index];
}

std::string_view Sexpr::name() const {
  if (isList()) throw BadModuleFile();
  return atom_;
}

std::int64_t Sexpr::integer() const {
  std::int64_t value = 0;
  if (llvm::StringRef(atom_).getAsInteger(10, value)) throw BadModuleFile();
  return value;
}

std::string Sexpr::string() const {
  if (!atom_.starts_with('\'')) throw BadModuleFile();
  std::string text;
  for (std::size_t i = 1; i + 1 < atom_.size(); i += atom_[i] == '\'' ? 2 : 1) text += atom_[i];
  return text;
}

std::string decompress(std::string_view gzipBytes) {
  constexpr int gzipOnly = 16;
  z_stream stream{.next_in = reinterpret_cast<const Bytef *>(gzipBytes.data()),
                  .avail_in = static_cast<uInt>(gzipBytes.size())};
  if (!gzipBytes.starts_with("\x1f\x8b") || inflateInit2(&stream, gzipOnly + MAX_WBITS) != Z_OK)
    throw BadModuleFile("is not a module file of gfortran's");
  std::string text;
  int status = Z_OK;
  while (status == Z_OK && text.size() < largestFile) {
    std::array<char, 1 << 16> piece;
    stream.next_out = reinterpret_cast<Bytef *>(piece.data());
    stream.avail_out = piece.size();
    status = inflate(&stream, Z_NO_FLUSH);
    text.append(piece.data(), piece.size() - stream.avail_out);
  }
  inflateEnd(&stream);
  if (status != Z_STREAM_END) throw BadModuleFile();
  return text;
}

} // namespace f90cuda::modfile
