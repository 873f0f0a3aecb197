#include "libraries/buffers.h"

#include "libraries/datatype_map.h"
#include "support/lock.h"
#include "support/this_process.h"

namespace f90cuda::runtime {
namespace {

constexpr Span allOfMemory{0, Span::unbounded};

/// Items `first` up to `end` of a buffer.
struct ItemRange {
  std::int64_t first = 0;
  std::int64_t end = 0;
};

const std::int32_t *integersAt(std::int64_t address) {
  return static_cast<const std::int32_t *>(pointerTo(static_cast<Address>(address)));
}

ItemRange itemsOf(const Message &message, int ranks) {
  if (message.counts == 0) return {0, message.count * (message.flags & Message::PerRank ? ranks : 1)};
  ItemRange all;
  for (int rank = 0; rank < ranks; ++rank) {
    const std::int64_t count = integersAt(message.counts)[rank];
    if (count <= 0) continue;
    const std::int64_t first = message.displacements != 0 ? integersAt(message.displacements)[rank] : all.end;
    all = all.first == all.end ? ItemRange{first, first + count}
                               : ItemRange{std::min(all.first, first), std::max(all.end, first + count)};
  }
  return all;
}

Span bytesOf(std::int64_t address, ItemRange items, const mpi::DatatypeLayout &layout) {
  const std::int64_t one = items.first * layout.stride;
  const std::int64_t other = (items.end - 1) * layout.stride;
  const std::int64_t begin = address + layout.first + std::min(one, other);
  const std::int64_t end = address + layout.first + std::max(one, other) + layout.length;
  return {static_cast<Address>(std::max<std::int64_t>(begin, 0)),
          static_cast<Address>(std::max<std::int64_t>(end, 0))};
}

/// Nothing if moving the gaps too would cost about as little.
std::optional<IntervalSet> withoutGaps(const Message &message, ItemRange items,
                                       const mpi::DatatypeLayout &layout) {
  constexpr std::size_t bytesWorthOfPiece = 32;
  const auto count = static_cast<std::size_t>(items.end - items.first);
  const std::size_t spanned = sizeOf(bytesOf(message.address, items, layout));
  // Finding the gaps of a type takes longer than moving all that it spans.
  const std::size_t leastSavedBytes = std::max(16 * kibibyte, spanned / 8);
  const auto pays = [&](std::size_t pieces) {
    return count * (layout.size + pieces * bytesWorthOfPiece) + leastSavedBytes <= spanned;
  };
  if (layout.size <= 0 || !pays(1)) return std::nullopt;
  const IntervalSet whole = setOf({0, static_cast<Address>(layout.length)});
  const IntervalSet *map =
      layout.size == layout.length ? &whole : mpi::mapOf(static_cast<mpi::Handle>(message.type), layout);
  if (!map || !pays(map->spans().size())) return std::nullopt;
  std::vector<Span> pieces;
  pieces.reserve(count * map->spans().size());
  for (std::int64_t item = items.first; item < items.end; ++item) {
    const auto first = static_cast<Address>(message.address + item * layout.stride + layout.first);
    for (const Span piece : map->spans()) pieces.push_back({first + piece.begin, first + piece.end});
  }
  // The items of a resized type may interleave.
  if (count > 1) std::ranges::sort(pieces, {}, &Span::begin);
  IntervalSet bytes;
  for (const Span piece : pieces) bytes.add(piece);
  return bytes;
}

/// MPI_IN_PLACE and MPI_BOTTOM are static variables, which no program declares as its objects.
bool mayBeSentinel(std::int64_t address) {
  const Span byte{static_cast<Address>(address), static_cast<Address>(address) + 1};
  return isStatic(byte) && !locked([&] { return knownObjects().holding(byte.begin); });
}

} // namespace

void addBuffers(const Message &message, bool findsGaps, std::vector<Loan> &buffers) {
  const auto has = [&](int flags) { return (message.flags & flags) != 0; };
  const auto add = [&](Span span) { buffers.push_back({setOf(span), has(Message::Receives)}); };
  if (has(Message::Anywhere)) return add(allOfMemory);

  mpi::Group group;
  if (message.counts != 0 || has(Message::PerRank | Message::OnlyAtRoot | Message::NotAtRoot)) {
    const auto known = mpi::groupOf(static_cast<mpi::Handle>(message.communicator));
    if (!known) return add(allOfMemory);
    group = *known;
    if (has(group.rank == message.root ? Message::NotAtRoot : Message::OnlyAtRoot)) return;
  }
  const bool counted = message.counts != 0 || message.count >= 0;
  const ItemRange items = itemsOf(message, group.size);
  if (counted && items.first >= items.end) return;

  // MPI ends the program if it is asked about a datatype that is not one.
  const bool typeMayBeInvalid =
      has(Message::MayBeInPlace) && message.type != message.otherType && mayBeSentinel(message.address);
  const auto layout = typeMayBeInvalid ? std::nullopt : mpi::layoutOf(static_cast<mpi::Handle>(message.type));
  if (!layout || (!counted && (!layout->isPlain || message.end == 0))) return add(allOfMemory);
  if (!counted) {
    const Span rest{static_cast<Address>(message.address), static_cast<Address>(message.end)};
    return add(locked([&] { return knownObjects().bounded(rest); }));
  }
  // From MPI_BOTTOM, offsets are addresses.
  const bool mayBeAbsolute = layout->first + items.first > 0 && mayBeSentinel(message.address);
  if (mayBeAbsolute) add(bytesOf(0, items, *layout));
  if (auto bytes = findsGaps && !mayBeAbsolute ? withoutGaps(message, items, *layout) : std::nullopt)
    return buffers.push_back({std::move(*bytes), has(Message::Receives)});
  add(bytesOf(message.address, items, *layout));
}

} // namespace f90cuda::runtime
