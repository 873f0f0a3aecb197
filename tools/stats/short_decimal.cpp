#include "short_decimal.h"

#ifdef __x86_64__

#include <array>
#include <bit>
#include <immintrin.h>

#define F90CUDA_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

namespace f90cuda::stats {
namespace {

constexpr int blockBytes = 64;
constexpr int wordBytes = 16;
constexpr int noPoint = wordBytes;

/// How to read a word that ends at the last of 16 bytes, for each place of its point.
struct PointPlace {
  std::array<std::int8_t, wordBytes> closeGap; ///< A shuffle that moves the digits before the point over it.
  std::array<double, 2> divisor;               ///< Without and with a minus sign.
};

constexpr auto pointPlaces = [] {
  std::array<PointPlace, noPoint + 1> places{};
  for (int point = 0; point <= noPoint; ++point) {
    double power = 1;
    for (int byte = 0; byte < wordBytes; ++byte) {
      places[point].closeGap[byte] =
          static_cast<std::int8_t>(point != noPoint && byte <= point ? byte - 1 : byte);
      if (byte > point) power *= 10;
    }
    places[point].divisor = {power, -power};
  }
  return places;
}();

/// The 16 bytes from index N keep the last N bytes of a vector.
constexpr auto keepLast = [] {
  std::array<std::int8_t, 2 * wordBytes> masks{};
  for (int byte = wordBytes; byte < 2 * wordBytes; ++byte) masks[byte] = -1;
  return masks;
}();

__m128i load(const void *from) { return _mm_loadu_si128(static_cast<const __m128i *>(from)); }

/// A bit for each byte of the block that is `wanted`.
F90CUDA_AVX2 std::uint64_t placesOf(const char *block, char wanted) {
  const auto *halves = reinterpret_cast<const __m256i *>(block);
  const __m256i pattern = _mm256_set1_epi8(wanted);
  const std::uint32_t low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves), pattern));
  const std::uint32_t high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves + 1), pattern));
  return std::uint64_t{high} << 32 | low;
}

/// With a point there are at most 15 digits, so both operands of the division are exact and the quotient is
/// correctly rounded. Without one, only the conversion rounds.
F90CUDA_AVX2 inline bool parseWord(const char *begin, const char *end, double &value) {
  const bool negative = *begin == '-';
  const std::ptrdiff_t length = end - begin - negative;
  if (length > wordBytes) return false;
  const __m128i offsets = _mm_xor_si128(load(end - wordBytes), _mm_set1_epi8('0'));
  const __m128i word = _mm_and_si128(offsets, load(&keepLast[length]));
  const unsigned points = _mm_movemask_epi8(_mm_cmpeq_epi8(word, _mm_set1_epi8('.' ^ '0')));
  const PointPlace &place = pointPlaces[std::countr_zero(points | 1U << noPoint)];
  const __m128i digits = _mm_shuffle_epi8(word, load(place.closeGap.data()));
  const bool allDigits = _mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(127 - 9))) == 0;
  if (!allDigits || length <= std::popcount(points)) return false;

  const __m128i pairs = _mm_maddubs_epi16(digits, _mm_set1_epi16(1 << 8 | 10));
  const __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
  const __m128i eights = _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000));
  const std::int64_t halves = _mm_cvtsi128_si64(eights);
  value = static_cast<double>((halves & UINT32_MAX) * 100'000'000 + (halves >> 32)) / place.divisor[negative];
  return true;
}

F90CUDA_AVX2 const char *readWithAvx2(const char *next, const char *end, std::vector<double> &values,
                                      Index &lines) {
  constexpr int bufferSize = 256;
  double buffer[bufferSize + blockBytes / 2];
  double *to = buffer;
  for (bool goesOn = true; goesOn && end - next > blockBytes;) {
    const std::uint64_t lineEnds = placesOf(next, '\n');
    const std::uint64_t returns = placesOf(next, '\r') & lineEnds >> 1;
    const std::uint64_t inWord = ~(lineEnds | returns | placesOf(next, ' ') | placesOf(next, '\t'));
    std::uint64_t starts = inWord & ~(inWord << 1);
    for (std::uint64_t ends = ~inWord & inWord << 1; ends != 0;
         ends &= ends - 1, starts &= starts - 1, ++to) {
      goesOn = parseWord(next + _tzcnt_u64(starts), next + _tzcnt_u64(ends), *to);
      if (!goesOn) break;
    }
    // The next block starts at the first word that was not read.
    const unsigned done = _tzcnt_u64(starts);
    lines += std::popcount(_bzhi_u64(lineEnds, done));
    next += done;
    if (done == 0) break;
    if (to < buffer + bufferSize) continue;
    values.insert(values.end(), buffer, to);
    to = buffer;
  }
  values.insert(values.end(), buffer, to);
  return next;
}

} // namespace

const char *readShortDecimals(const char *next, const char *end, std::vector<double> &values, Index &lines) {
  static const bool possible = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
  return possible ? readWithAvx2(next, end, values, lines) : next;
}

} // namespace f90cuda::stats

#else

const char *f90cuda::stats::readShortDecimals(const char *next, const char *, std::vector<double> &,
                                              Index &) {
  return next;
}

#endif
