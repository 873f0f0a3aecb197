#include "report/transfer_log.h"

#include "memory/byte_sets.h"

namespace f90cuda::runtime {

void TransferLog::beginRegion(const RegionRecord &region, Footprints footprints) {
  region_ = &region;
  for (const Footprint *footprint : footprints)
    if (needsMirror(*footprint)) name(hullOf(*footprint), footprint->name);
}

void TransferLog::name(Span span, const char *array) {
  if (span.empty()) return;
  for (auto it = names_.upper_bound(span.begin); it != names_.end() && it->second.begin < span.end;) {
    if (it->second.begin < span.begin) names_.emplace(span.begin, it->second);
    if (it->first > span.end) {
      it->second.begin = span.end;
      break;
    }
    it = names_.erase(it);
  }
  names_.emplace(span.end, Named{span.begin, array});
}

std::string TransferLog::nameAt(const void *address) const {
  const auto it = names_.upper_bound(addressOf(address));
  return it != names_.end() && it->second.begin <= addressOf(address) ? it->second.array : "(unknown)";
}

void TransferLog::add(const std::string &array, Direction direction, std::size_t bytes) {
  copies_[{array, direction, region_, region_ ? Stack{} : currentStack()}].addCopy(bytes);
}

void TransferLog::upload(void *to, const void *from, std::size_t bytes) {
  add(nameAt(from), Direction::ToDevice, bytes);
  device_.upload(to, from, bytes);
}

void TransferLog::download(void *to, const void *from, std::size_t bytes) {
  add(nameAt(to), Direction::ToHost, bytes);
  device_.download(to, from, bytes);
}

void TransferLog::uploadPieces(Pieces pieces, std::intptr_t shift, const char *packed) {
  add(nameAt(pointerTo(pieces.front().begin)), Direction::ToDevice, sizeOf(pieces));
  device_.uploadPieces(pieces, shift, packed);
}

void TransferLog::downloadPieces(Pieces pieces, std::intptr_t shift, char *packed) {
  add(nameAt(pointerTo(pieces.front().begin)), Direction::ToHost, sizeOf(pieces));
  device_.downloadPieces(pieces, shift, packed);
}

std::vector<Transfer> TransferLog::transfers() const {
  std::vector<Stack> stacks;
  stacks.reserve(copies_.size());
  for (const auto &[key, traffic] : copies_) stacks.push_back(std::get<Stack>(key));
  const std::vector<std::string> callers = describeCallers(stacks);

  // Several stacks may lead to one line.
  std::map<std::tuple<std::string, Direction, std::string>, Traffic> merged;
  auto caller = callers.begin();
  for (const auto &[key, traffic] : copies_) {
    const auto &[array, direction, site, stack] = key;
    Traffic &total = merged[{array, direction, site ? "the region at " + site->lines() : *caller}];
    total = total + traffic;
    ++caller;
  }
  std::vector<Transfer> transfers;
  transfers.reserve(merged.size());
  for (const auto &[key, traffic] : merged)
    transfers.push_back({std::get<0>(key), std::get<1>(key), std::get<2>(key), traffic});
  return transfers;
}

} // namespace f90cuda::runtime
