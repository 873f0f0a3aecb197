#include "f90cuda/launch/operand.h"

#include "support/addresses.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>

namespace f90cuda {
namespace {

void widen(Span &span, Span more) {
  span = span.empty() ? more : Span{std::min(span.begin, more.begin), std::max(span.end, more.end)};
}

} // namespace

ArrayLayout::ArrayLayout(const char *label, int elementBytes, int rank, Trust trust,
                         const std::int64_t *words, bool contiguous)
    : first_(words[0]), elementBytes_(elementBytes), rank_(rank), trust_(trust) {
  name = label;
  assumedSize = trust == Trust::AssumedSize;
  wholeObject = trust == Trust::Whole;
  Index packedStride = elementBytes;
  Span whole{first_, first_ + elementBytes};
  bool hasElements = exists();
  for (int dimension = 0; dimension < rank; ++dimension) {
    lower_[dimension] = words[1 + 2 * dimension];
    upper_[dimension] = words[2 + 2 * dimension];
    stride_[dimension] = contiguous ? packedStride : words[1 + 2 * rank + dimension] - words[0];
    if (stride_[dimension] % elementBytes != 0) forbidUse();
    hasElements = hasElements && extent(dimension) > 0;
    if (__builtin_mul_overflow(packedStride, extent(dimension), &packedStride)) packedStride = 0;
    const auto reach = static_cast<std::uintptr_t>(stride_[dimension]) * (extent(dimension) - 1);
    (stride_[dimension] < 0 ? whole.begin : whole.end) += reach;
  }
  if (hasElements) declared_ = whole;
  if (trust <= Trust::True) certain = declared_;
}

ScalarFootprint::ScalarFootprint(Execution &execution, const char *label, std::int64_t address,
                                 std::size_t bytes, bool written) {
  alignas(std::max_align_t) static constexpr char zero[2 * sizeof(double)] = {};
  name = label;
  hostOnly = true;
  value_ = zero;
  if (!runtime::isReadable(address)) return;
  value_ = reinterpret_cast<const void *>(address);
  reads = certain = {static_cast<std::uintptr_t>(address), static_cast<std::uintptr_t>(address) + bytes};
  if (written) writes = reads;
  execution.fetch(value_, bytes);
}

void ScalarFootprint::storeBytes(const void *value) const {
  const std::size_t bytes = certain.end - certain.begin;
  if (std::memcmp(value_, value, bytes) != 0) std::memcpy(const_cast<void *>(value_), value, bytes);
}

void storeText(Index address, Index length, const char *text) {
  char *const letters = reinterpret_cast<char *>(address);
  const Index copied = std::min(length, static_cast<Index>(std::strlen(text)));
  std::fill_n(std::copy_n(text, copied, letters), length - copied, ' ');
}

void ArrayLayout::markViews() {
  joinsViews_ = true;
  const int last = rank_ - 1;
  if (declared_.empty() || extent(last) == 1) return;
  period = std::max(stride_[last], Index{0});
  slice = {declared_.begin, declared_.end - period * (extent(last) - 1)};
  usable_ = usable_ && runtime::sizeOf(slice) <= period;
}

Index ArrayLayout::extent(int dimension) const {
  return std::max(upper_[dimension] - lower_[dimension] + 1, Index{0});
}

bool ArrayLayout::endsAt(int dimensions, const std::int64_t *last) const {
  std::uintptr_t address = first_;
  for (int dimension = 0; dimension < dimensions; ++dimension) {
    if (!exists() || extent(dimension) == 0) return true;
    address += static_cast<std::uintptr_t>(stride_[dimension]) * (extent(dimension) - 1);
  }
  return address == static_cast<std::uintptr_t>(*last);
}

Index ArrayLayout::bytes() const {
  Index total = elementBytes_;
  for (int dimension = 0; dimension < rank_; ++dimension)
    if (__builtin_mul_overflow(total, extent(dimension), &total)) return Interval::infinity;
  return std::min(total, Interval::infinity);
}

bool ArrayLayout::hasNarrowOffsets() const {
  const auto magnitude = [](Index value) { return std::abs(static_cast<double>(value)); };
  double bytes = 0;
  for (int dimension = 0; dimension < rank_; ++dimension)
    bytes += magnitude(stride_[dimension]) *
             std::max({magnitude(lower_[dimension]), magnitude(upper_[dimension]), 1.0});
  if (const Span used = runtime::hull(reads, writes); !runtime::contains(declared_, used) || mayPassEnd())
    bytes += static_cast<double>(runtime::sizeOf(runtime::hull(used, {first_, first_ + 1})));
  return bytes < static_cast<double>(INT32_MAX) * elementBytes_;
}

/// An array that takes any subscript from the data is believed, unless it is a dummy.
void ArrayLayout::noteBeyond(Use use, const Interval *subscripts) {
  if (std::any_of(subscripts, subscripts + rank_, [](const Interval &each) { return each.empty(); })) return;
  Span &beyond = use == Use::Read || use == Use::ReadBack ? readsBeyond : writesBeyond;
  const int last = rank_ - 1;
  // Old code reaches all of a matrix through a(k, 1).
  int columns = last;
  while (columns > 0 && subscripts[columns].high == lower_[columns]) --columns;
  if (columns < last && !subscripts[columns].boundedAbove() && stride_[last] > 0)
    widen(beyond, {first_ + stride_[columns + 1], Span::unbounded});

  const Interval range = subscripts[last];
  const bool passesStart = range.low < lower_[last] && (mayPassEnd() || range.bounded());
  const bool passesEnd = range.high > upper_[last] && (mayPassEnd() || range.boundedAbove());
  if ((!passesStart && !passesEnd) || stride_[last] <= 0) return;
  const auto addressAt = [&](Index subscript) {
    const __int128 address = first_ + static_cast<__int128>(subscript - lower_[last]) * stride_[last];
    return address > Interval::infinity ? Span::unbounded
                                        : static_cast<std::uintptr_t>(std::max<__int128>(address, 0));
  };
  widen(beyond, {addressAt(passesStart ? range.low : upper_[last] + 1),
                 addressAt(passesEnd ? range.high + 1 : lower_[last])});
}

void ArrayLayout::touch(Use use, bool sure, const Interval *subscripts) {
  ++touches;
  if (!exists()) {
    usable_ = usable_ && !sure;
    return;
  }
  if (!sure && (trust_ == Trust::Whole || mayPassEnd())) noteBeyond(use, subscripts);
  if (sure && trust_ == Trust::Pointee && !joinsViews_) certain = declared_;
  Span hull{first_, first_ + elementBytes_};
  Index touchedBytes = elementBytes_;
  bool openEnded = false;
  bool laterOnesAreFirst = true;
  for (int dimension = rank_ - 1; dimension >= 0; --dimension) {
    Interval range = subscripts[dimension];
    if (range.empty()) return;
    const bool isLast = dimension == rank_ - 1;
    // A test that the launcher cannot follow may hold back the last few subscripts, but hardly half of them.
    const bool goesFarPast = range.bounded() && range.high - upper_[dimension] >= extent(dimension);
    const bool isUntrue =
        trust_ == Trust::Declared && (sure || (goesFarPast && range.low <= upper_[dimension]));
    const bool mayPassEnd = isLast && (trust_ == Trust::AssumedSize || isUntrue);
    const bool passesEnd = range.high > upper_[dimension] && !mayPassEnd;
    assumedSize = assumedSize || (mayPassEnd && !sure);
    // Old code walks over a whole array as a(i, 1), which the dependence tests do not allow for.
    const bool runsIntoNextColumn = !isLast && laterOnesAreFirst && goesFarPast && passesEnd;
    if (runsIntoNextColumn || (reshaped_ && passesEnd && !isLast) ||
        ((sure || (isLast && trust_ == Trust::Token)) && (passesEnd || range.low < lower_[dimension]))) {
      usable_ = false;
      return;
    }
    range.low = std::max(range.low, lower_[dimension]);
    if (passesEnd) range.high = upper_[dimension];
    if (range.empty()) return;
    laterOnesAreFirst = laterOnesAreFirst && range.high == lower_[dimension];
    if (!range.boundedAbove()) {
      openEnded = true;
      range.high = range.low;
    }
    const Index from = (range.low - lower_[dimension]) * stride_[dimension];
    const Index to = (range.high - lower_[dimension]) * stride_[dimension];
    hull.begin += std::min(from, to);
    hull.end += std::max(from, to);
    touchedBytes *= range.high - range.low + 1;
  }
  if (sure && mayPassEnd()) widen(certain, hull);
  if (use != Use::ReadBack)
    overwritten = use == Use::Overwrite && reads.empty() && writes.empty() &&
                  static_cast<std::uintptr_t>(touchedBytes) == hull.end - hull.begin;
  if (openEnded) hull.end = Span::unbounded;
  widen(use == Use::Read || use == Use::ReadBack ? reads : writes, hull);
}

const void *ArrayLayout::addressOf(const Index *subscripts) const {
  wasPeekedAt_ = true;
  if (!exists()) return nullptr;
  std::uintptr_t address = first_;
  for (int dimension = 0; dimension < rank_; ++dimension) {
    const bool isOpen = dimension == rank_ - 1 && trust_ != Trust::True && trust_ != Trust::Pointee;
    if (!isOpen && (subscripts[dimension] < lower_[dimension] || subscripts[dimension] > upper_[dimension]))
      return nullptr;
    address += (subscripts[dimension] - lower_[dimension]) * stride_[dimension];
  }
  return runtime::isReadable(address) ? reinterpret_cast<const void *>(address) : nullptr;
}

void *ArrayLayout::origin(Index *strides) const {
  std::uintptr_t address = first_ + shift;
  for (int dimension = 0; dimension < rank_; ++dimension) {
    strides[dimension] = stride_[dimension] / elementBytes_;
    address -= lower_[dimension] * stride_[dimension];
  }
  return reinterpret_cast<void *>(address);
}

Index ArrayLayout::interleave(Index copies, int width) {
  constexpr Index cacheLine = 64;
  const Index groupBytes = (bytes() * width + cacheLine - 1) / cacheLine * cacheLine;
  spacing_ = groupBytes / elementBytes_;
  for (int dimension = 0; dimension < rank_; ++dimension) stride_[dimension] *= width;
  return (copies + width - 1) / width * groupBytes;
}

bool ArrayLayout::allocate(Execution &execution, Index copies, int width) {
  if (bytes() >= Interval::infinity / (copies + width)) return false;
  first_ = reinterpret_cast<std::uintptr_t>(execution.scratch(std::max(interleave(copies, width), Index{1})));
  return exists();
}

Index ArrayLayout::placeInSharedMemory(Index offset, Index copies) {
  isShared_ = true;
  first_ = offset;
  return interleave(copies, interleavedCopies);
}

bool areUsable(Execution &execution, const ArrayLayout *const *arrays, int count) {
  const auto *unusable = std::find_if_not(arrays, arrays + count, std::mem_fn(&ArrayLayout::usable));
  if (unusable != arrays + count) execution.addDetail((*unusable)->name);
  return unusable == arrays + count;
}

bool takeAsOne(ArrayLayout &read, const ArrayLayout &stored, Work &work) {
  if (read.first() != stored.first() || read.reads.end == Span::unbounded) return false;
  read.family = stored.family;
  work.temporaryBytes += 2 * static_cast<double>(runtime::sizeOf(read.reads));
  return true;
}

bool readFromCopy(Execution &execution, ArrayLayout &read) {
  constexpr std::size_t alignment = 16;
  const std::size_t bytes = runtime::sizeOf(read.reads);
  auto *copy = static_cast<char *>(execution.scratch(bytes + alignment));
  if (!copy) return false;
  copy += read.reads.begin % alignment;
  execution.copy(copy, runtime::pointerTo(read.reads.begin + read.shift), bytes);
  read.shift = static_cast<std::intptr_t>(runtime::addressOf(copy) - read.reads.begin);
  return true;
}

bool exchangeMemory(Execution &execution, const ArrayLayout &array, const ArrayLayout &temporary,
                    Index elements) {
  for (int dimension = 0; dimension < array.rank(); ++dimension)
    if (array.extent(dimension) != temporary.extent(dimension) ||
        array.stride(dimension) != temporary.stride(dimension))
      return false;
  const Span all{array.first(), array.first() + temporary.bytes()};
  return elements * array.elementBytes() == temporary.bytes() && array.writes.begin == all.begin &&
         array.writes.end == all.end &&
         execution.adopt(all, reinterpret_cast<const void *>(temporary.first()));
}

} // namespace f90cuda
