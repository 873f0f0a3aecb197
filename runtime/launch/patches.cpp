#include "f90cuda/patches.h"

#include "memory/footprint_checks.h"
#include "support/thresholds.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <vector>

namespace f90cuda {
namespace {

using namespace runtime;

struct Joined {
  ArrayLayout &array;
  Index firstPatch;
  std::vector<Footprint> patches;
  PatchCopy copy{};
};

/// Where a holder keeps the address of its patch, or -1. A pointer beside it may have the same target.
Index offsetOfAddress(Address holder, Index holderBytes, Address patch) {
  if (holderBytes <= 0) return -1;
  const std::span words(static_cast<const Address *>(pointerTo(holder)), holderBytes / sizeof(Address));
  if (std::ranges::count(words, patch) != 1) return -1;
  return (std::ranges::find(words, patch) - words.begin()) * static_cast<Index>(sizeof(Address));
}

} // namespace

struct Patches::State {
  Execution &execution;
  Kernel &kernel;
  std::deque<Joined> arrays;

  void run(const Joined &joined, bool joins) const {
    PatchCopy copy = joined.copy;
    copy.joins = joins;
    if (execution.place() == Place::Gpu) {
      void *arguments[] = {&copy};
      const auto blocks = static_cast<unsigned>(execution.residentBlocks(kernel, threadsPerBlock));
      return execution.launch(kernel, {.grid = {blocks, 1, 1}, .block = {threadsPerBlock, 1, 1}}, arguments);
    }
    execution.countSimulatedLaunch();
    for (Index patch = 0; patch < copy.count; ++patch) {
      char *own = copy.patches[patch];
      char *place = copy.joined + patch * copy.bytes;
      std::memcpy(joins ? place : own, joins ? own : place, copy.bytes);
    }
  }

  bool join(Joined &joined) const {
    std::vector<Address> addresses;
    addresses.reserve(joined.patches.size());
    for (const Footprint &patch : joined.patches) addresses.push_back(patch.reads.begin + patch.shift);
    const std::size_t tableBytes = addresses.size() * sizeof(Address);
    PatchCopy &copy = joined.copy;
    void *table = execution.scratch(tableBytes);
    copy.patches = static_cast<char *const *>(table);
    copy.joined = static_cast<char *>(execution.scratch(copy.count * copy.bytes));
    if (!table || !copy.joined) return false;
    execution.write(table, addresses.data(), tableBytes);
    joined.array.shift = static_cast<std::intptr_t>(addressOf(copy.joined) - joined.array.first()) -
                         joined.firstPatch * copy.bytes;
    run(joined, true);
    return true;
  }
};

Patches::Patches(Execution &execution, Kernel &kernel) : state_(new State{execution, kernel, {}}) {}

Patches::~Patches() { delete state_; }

bool Patches::add(ArrayLayout &joined, const std::int64_t *holders) {
  const Span used = hullOf(joined);
  if (used.empty()) return true;
  const Index step = holders[1] - holders[0];
  const Index offset = offsetOfAddress(holders[0], step, joined.first());
  const Index bytes = joined.stride(joined.rank() - 1);
  if (offset < 0 || bytes > threshold::largestPatchBytes || state_->execution.verifying()) return false;
  const auto patchAt = [&](Address address) { return static_cast<Index>(address - joined.first()) / bytes; };
  Joined &added = state_->arrays.emplace_back(Joined{joined, patchAt(used.begin), {}});
  for (Index patch = added.firstPatch; patch <= patchAt(used.end - 1); ++patch) {
    const Address start = *static_cast<const Address *>(pointerTo(holders[0] + patch * step + offset));
    const Span all{start, start + bytes};
    added.patches.push_back({.name = joined.name,
                             .reads = all,
                             .writes = joined.writes.empty() ? Span{} : all,
                             .certain = all,
                             .touches = 1});
  }
  added.copy = {.count = std::ssize(added.patches), .bytes = bytes};
  return true;
}

bool Patches::begin(Footprint *const *others, int count, Work work) {
  std::vector<Footprint *> footprints(others, others + count);
  for (Joined &joined : state_->arrays) {
    for (Footprint &patch : joined.patches) footprints.push_back(&patch);
    const int copies = joined.array.writes.empty() ? 1 : 2;
    work.launches += copies;
    work.testBytes += 2.0 * copies * static_cast<double>(joined.copy.count * joined.copy.bytes);
  }
  Execution &execution = state_->execution;
  return execution.choose(footprints.data(), static_cast<int>(footprints.size()), work) != Place::Original &&
         execution.prepare() &&
         std::ranges::all_of(state_->arrays, [&](Joined &joined) { return state_->join(joined); });
}

void Patches::copyBack() {
  for (const Joined &joined : state_->arrays)
    if (!joined.array.writes.empty()) state_->run(joined, false);
}

} // namespace f90cuda
