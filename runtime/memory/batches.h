// Groups the pieces of a transfer, so that many small ones cross the bus as one.
#pragma once

#include "memory/byte_sets.h"
#include "support/traffic.h"
#include "targets/target.h"

namespace f90cuda::runtime {

/// A piece of this size takes about as long to pack as to start a copy of its own.
constexpr std::size_t largePieceBytes = 64 * kibibyte;
/// Packing costs about as much as this many small copies.
constexpr std::size_t copiesInPacking = 3;

/// Visits lists that are either one piece, or within Target's limits for packing. Returns what they amount
/// to.
template <class Visit> Traffic forEachBatch(Pieces pieces, Visit visit) {
  Traffic traffic;
  const auto send = [&](Pieces batch) {
    visit(batch);
    traffic.addCopy(sizeOf(batch));
  };
  std::vector<Span> small;
  std::size_t smallBytes = 0;
  const auto sendSmall = [&] {
    if (small.size() > copiesInPacking)
      send(small);
    else
      for (const Span &piece : small) send({&piece, 1});
    small.clear();
    smallBytes = 0;
  };
  for (const Span &piece : pieces) {
    if (pieces.size() <= copiesInPacking || sizeOf(piece) >= largePieceBytes) {
      send({&piece, 1});
      continue;
    }
    if (small.size() == Target::mostPieces || smallBytes + sizeOf(piece) > Target::mostPackedBytes)
      sendSmall();
    small.push_back(piece);
    smallBytes += sizeOf(piece);
  }
  sendSmall();
  return traffic;
}

/// Adds up what such batches would cost, a piece at a time.
class BatchEstimate {
public:
  explicit BatchEstimate(Traffic &traffic) : traffic_(traffic) {}

  void add(Span piece) {
    traffic_.bytes += sizeOf(piece);
    if (sizeOf(piece) >= largePieceBytes || ++smallPieces_ <= copiesInPacking) ++traffic_.copies;
  }

private:
  Traffic &traffic_;
  std::size_t smallPieces_ = 0;
};

} // namespace f90cuda::runtime
