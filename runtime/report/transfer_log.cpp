#include "report/transfer_log.h"

#include "memory/byte_sets.h"

#include <utility>

namespace f90cuda::runtime {

void TransferLog::beginRegion(const RegionRecord &region, Footprints footprints) {
  region_ = &region;
  for (const Footprint *footprint : footprints)
    if (needsMirror(*footprint)) name(hullOf(*footprint), footprint->name);
}

void TransferLog::name(Span span, const char *array) {
  if (span.empty()) return;
  auto it = names_.upper_bound(span.begin);
  if (it != names_.end() && contains({it->second.begin, it->first}, span) && it->second.array == array)
    return;
  while (it != names_.end() && it->second.begin < span.end) {
    if (it->second.begin < span.begin) names_.emplace(span.begin, it->second);
    if (it->first > span.end) {
      it->second.begin = span.end;
      break;
    }
    it = names_.erase(it);
  }
  names_.emplace_hint(it, span.end, Named{span.begin, array});
}

std::string TransferLog::nameIn(Span span) const {
  const auto it = names_.upper_bound(span.begin);
  return it != names_.end() && it->second.begin < span.end ? it->second.array : "(unknown)";
}

void TransferLog::add(const std::string &array, Direction direction, std::size_t bytes) {
  const bool isRegions = region_ && Because::current != Need::Retreat;
  copies_[{array, direction, region_, region_ ? Stack{} : stacks_.current(),
           isRegions ? Need::Region : Because::current}]
      .addCopy(bytes);
}

template <class Copy> void TransferLog::timed(Direction direction, const Copy &copy) {
  if (direction == Direction::ToHost && device_.busy()) {
    const Doing waiting(Activity::Waiting);
    device_.wait();
  }
  const Doing copying(Activity::Copying);
  copy();
}

void TransferLog::upload(void *to, const void *from, std::size_t bytes) {
  add(nameIn(std::exchange(standsFor_, {}).value_or(spanAt(from, bytes))), Direction::ToDevice, bytes);
  timed(Direction::ToDevice, [&] { device_.upload(to, from, bytes); });
}

void TransferLog::download(void *to, const void *from, std::size_t bytes) {
  add(nameIn(std::exchange(standsFor_, {}).value_or(spanAt(to, bytes))), Direction::ToHost, bytes);
  timed(Direction::ToHost, [&] { device_.download(to, from, bytes); });
}

void TransferLog::uploadPieces(Pieces pieces, std::intptr_t shift, const char *packed) {
  add(nameIn({pieces.front().begin, pieces.back().end}), Direction::ToDevice, sizeOf(pieces));
  timed(Direction::ToDevice, [&] { device_.uploadPieces(pieces, shift, packed); });
}

void TransferLog::downloadPieces(Pieces pieces, std::intptr_t shift, char *packed) {
  add(nameIn({pieces.front().begin, pieces.back().end}), Direction::ToHost, sizeOf(pieces));
  timed(Direction::ToHost, [&] { device_.downloadPieces(pieces, shift, packed); });
}

std::vector<Stack> TransferLog::stacks() const {
  std::vector<Stack> all;
  all.reserve(copies_.size());
  for (const auto &[key, traffic] : copies_) all.push_back(std::get<Stack>(key));
  return all;
}

std::vector<Transfer> TransferLog::transfers(CallChains &chains) const {
  // Several stacks may lead to one line.
  std::map<std::tuple<std::string, Direction, std::string>, Transfer> merged;
  for (const auto &[key, traffic] : copies_) {
    const auto &[array, direction, site, stack, need] = key;
    const CallChain chain = chains.of(stack);
    const Frame frame = chain.frames.empty() ? Frame() : chain.frames.front();
    const std::string cause =
        (site ? "the region at " + site->lines() : describe(frame)) + textOf(need).clause;
    const SourceLines place = site ? SourceLines(*site) : SourceLines{frame.file, frame.line, frame.line};
    Transfer &total = merged
                          .try_emplace({array, direction, cause},
                                       Transfer{array, direction, cause, {}, 0, need, place, chain})
                          .first->second;
    total.traffic = total.traffic + traffic;
  }
  std::vector<Transfer> transfers;
  transfers.reserve(merged.size());
  for (auto &[key, transfer] : merged) transfers.push_back(std::move(transfer));
  return transfers;
}

} // namespace f90cuda::runtime
