#include "binary.h"

#include "common/parallel.h"
#include "record.h"
#include "record_markers.h"
#include "window.h"

#include <array>
#include <bit>
#include <charconv>
#include <fmt/format.h>

namespace f90cuda::stats {
namespace {

template <class T> T loadAs(const char *from, bool swapped = false) {
  std::array<char, sizeof(T)> bytes;
  std::memcpy(bytes.data(), from, sizeof(T));
  if (swapped) std::ranges::reverse(bytes);
  return std::bit_cast<T>(bytes);
}

template <class T> void decode(const char *from, std::size_t count, bool swapped, Piece &piece) {
  piece.values.resize(count);
  double *to = piece.values.data();
  for (const char *end = from + count * sizeof(T); from != end; from += sizeof(T)) {
    const auto value = static_cast<double>(swapped ? loadAs<T>(from, true) : loadAs<T>(from));
    if (!__builtin_isnan(value)) *to++ = value;
  }
  piece.values.resize(to - piece.values.data());
  piece.missing = static_cast<Index>(count - piece.values.size());
}

struct Element {
  std::string_view name; ///< NumPy's, which ends in the number of bytes.
  void (*decode)(const char *, std::size_t, bool, Piece &);
  std::size_t bytes() const { return name.back() - '0'; }
};

const Element *elementNamed(std::string_view name) {
  static constexpr Element elements[] = {
      {"f8", decode<double>},        {"f4", decode<float>},         {"i8", decode<std::int64_t>},
      {"i4", decode<std::int32_t>},  {"i2", decode<std::int16_t>},  {"i1", decode<std::int8_t>},
      {"u8", decode<std::uint64_t>}, {"u4", decode<std::uint32_t>}, {"u2", decode<std::uint16_t>},
      {"u1", decode<std::uint8_t>},  {"b1", decode<std::uint8_t>}};
  const Element *found = std::ranges::find(elements, name, &Element::name);
  return found == std::end(elements) ? nullptr : found;
}

/// Returns the number of bytes read.
std::size_t readElements(Source &source, const Element &element, bool swapped, int threads,
                         const Consumer &consume) {
  Window window(source, threads);
  std::vector<Piece> pieces;
  std::size_t done = 0;
  while (!window.atEnd()) {
    window.refill();
    const std::size_t count = window.bytes().size() / element.bytes();
    pieces.resize(window.pieces());
    tools::inParallel(window.pieces(), [&](int piece) {
      const std::size_t first = count * piece / pieces.size();
      const std::size_t end = count * (piece + 1) / pieces.size();
      element.decode(window.bytes().data() + first * element.bytes(), end - first, swapped, pieces[piece]);
    });
    consume(pieces);
    window.consume(count * element.bytes());
    done += count * element.bytes();
  }
  return done + window.bytes().size();
}

[[noreturn]] void failInHeader() { throw std::runtime_error("the .npy header is damaged"); }

std::string readNpyHeader(Source &source) {
  constexpr std::size_t versionAt = 6, lengthAt = 8, longest = std::size_t{1} << 20;
  const std::string_view head = source.peek(lengthAt + 4);
  if (head.size() < lengthAt + 4) failInHeader();
  const bool swapped = std::endian::native == std::endian::big;
  const std::size_t length = head[versionAt] == 1 ? 2 + loadAs<std::uint16_t>(&head[lengthAt], swapped)
                                                  : 4UL + loadAs<std::uint32_t>(&head[lengthAt], swapped);
  if (length > longest) failInHeader();
  std::string header(lengthAt + length, '\0');
  if (source.read(header.data(), header.size()) < header.size()) failInHeader();
  return header;
}

/// What stands between `open` and `close` after a key of the header's dictionary.
std::string_view entryOf(std::string_view header, std::string_view key, char open, char close) {
  const std::size_t begin = header.find(open, header.find(':', header.find(key)));
  const std::size_t end = begin == header.npos ? begin : header.find(close, begin + 1);
  if (end == header.npos) failInHeader();
  return header.substr(begin + 1, end - begin - 1);
}

std::size_t bytesOfShape(std::string_view shape, std::size_t bytes) {
  for (const char *next = shape.begin(); next != shape.end();) {
    std::size_t extent = 0;
    const auto [end, error] = std::from_chars(next, shape.end(), extent);
    // Python 2 wrote an L after a long integer.
    const bool fits = error == std::errc() ? !__builtin_mul_overflow(bytes, extent, &bytes)
                                           : *next == ',' || *next == ' ' || *next == 'L';
    if (!fits) throw std::runtime_error("the .npy header is damaged: its shape is " + quoted(shape));
    next = std::max(end, next + 1);
  }
  return bytes;
}

} // namespace

bool isNpy(Source &source) { return source.peek(6) == "\x93NUMPY"; }

void readNpy(Source &source, int threads, const Consumer &consume) {
  const std::string header = readNpyHeader(source);
  const std::string_view type = entryOf(header, "'descr'", '\'', '\'');
  if (type.empty() || header.find("[(", header.find("'descr'")) != header.npos)
    throw std::runtime_error("the array has fields; save one of them alone");
  const Element *element = elementNamed(type.substr(1));
  if (element == nullptr)
    throw std::runtime_error(
        fmt::format("the array's type '{}' is not float32, float64 or an integer", type));
  const std::size_t expected = bytesOfShape(entryOf(header, "'shape'", '(', ')'), element->bytes());
  const bool swapped = type.front() == (std::endian::native == std::endian::little ? '>' : '<');
  const std::size_t found = readElements(source, *element, swapped, threads, consume);
  if (found != expected)
    throw std::runtime_error(
        fmt::format("the array's shape needs {} bytes, but there are {}", expected, found));
}

void readRaw(Source &source, std::string_view type, int threads, const Consumer &consume) {
  const std::string_view head = source.peek(std::size_t{1} << 20);
  const auto isText = [](char c) { return (c >= ' ' && c <= '~') || c == '\t' || c == '\r' || c == '\n'; };
  if (head.find('\n') != head.npos && std::ranges::all_of(head, isText))
    throw std::runtime_error("this is text; leave out --binary");
  MarkerCheck checked(source);
  const Element &element = *elementNamed(type == "f32" ? "f4" : "f8");
  const std::size_t found = readElements(checked, element, false, threads, consume);
  if (found % element.bytes() != 0)
    throw std::runtime_error(fmt::format("{} bytes are not a whole number of {} values", found, type));
}

} // namespace f90cuda::stats
