#include "memory/transaction.h"

#include "memory/loans.h"
#include "support/this_process.h"

#include <utility>

namespace f90cuda::runtime {
namespace {

/// The variable or heap block that holds the footprint, or nothing.
Span objectOf(const Footprint &footprint) {
  // A stack variable is an object only if its procedure says so, and so promises to report its end.
  if (footprint.wholeObject && !isOnStack(footprint.certain))
    knownObjects().declare(footprint.certain, isStatic(footprint.certain));
  if (const KnownObject *object = knownObjects().holding(hullOf(footprint).begin)) return object->span;
  return footprint.wholeObject ? footprint.certain : Span{};
}

} // namespace

void Transaction::describe(Footprints footprints) {
  footprints_.assign(footprints.begin(), footprints.end());
  copyable_ = resolve(footprints_, knownObjects());
}

void Transaction::placeOnHost(Target &cpu, Pool &pool, Tracker *tracker) {
  target_ = &cpu;
  hostPool_ = &pool;
  tracker_ = tracker;
}

void Transaction::placeOnDevice(Target &device, Tracker &tracker) {
  target_ = &device;
  hostPool_ = nullptr;
  tracker_ = &tracker;
}

bool Transaction::prepare(bool mayAbandon) {
  for (Footprint *footprint : footprints_) footprint->shift = 0;
  if (onDevice()) return prepareDevice();
  if (tracker_ && !tracker_->empty()) prepareHost(mayAbandon);
  return true;
}

void Transaction::prepareHost(bool mayAbandon) {
  for (const Footprint *footprint : footprints_) {
    for (const Span input : inputsOf(*footprint)) tracker_->hostAccess(input, HostUse::Read);
    // After an abandoned run, the original code may stop before it has stored everything.
    if (!footprint->hostOnly)
      tracker_->hostAccess(footprint->writes, mayAbandon ? HostUse::Write : HostUse::Overwrite);
  }
}

bool Transaction::reserveAll(bool wholeObjects) {
  if (!std::exchange(open_, true)) tracker_->openExecution();
  return std::all_of(footprints_.begin(), footprints_.end(), [&](const Footprint *footprint) {
    if (!needsMirror(*footprint)) return true;
    const Span needed = hullOf(*footprint);
    return tracker_->use(needed) || tracker_->reserve(needed, wholeObjects ? objectOf(*footprint) : Span{});
  });
}

bool Transaction::prepareDevice() {
  constexpr std::size_t largestScalar = 16;
  for (const Footprint *footprint : footprints_) {
    if (!needsMirror(*footprint)) continue;
    const Span span = hullOf(*footprint);
    if (sizeOf(span) > target_->capacity()) return false;
    // It may be a scalar that was passed as an array, and the host gives no notices for those.
    if (sizeOf(span) <= largestScalar && !tracker_->mirrors(span) && objectOf(*footprint).empty())
      perhapsScalars_.push_back(span);
  }
  if (!reserveAll(true)) {
    // The last resort: an empty device, and only the bytes that are needed.
    tracker_->closeExecution();
    open_ = false;
    tracker_->bringAllBack();
    if (!reserveAll(false)) {
      close();
      return false;
    }
  }
  lent_.send(footprints_, *tracker_);
  for (Footprint *footprint : footprints_)
    if (needsMirror(*footprint)) footprint->shift = tracker_->upload(*footprint);
  return true;
}

void *Transaction::scratch(std::size_t bytes) {
  const MemoryBlock block = onDevice() ? tracker_->allocate(bytes) : hostPool_->take(bytes);
  if (block) scratch_.push_back(block);
  return block.memory;
}

bool Transaction::adopt(Span span, const void *memory) {
  const auto block =
      std::find_if(scratch_.begin(), scratch_.end(), [&](MemoryBlock own) { return own.memory == memory; });
  return onDevice() && !hasCheckpoint_ && !writesLentMemory() && block != scratch_.end() &&
         tracker_->exchange(span, *block);
}

bool Transaction::writesLentMemory() const {
  IntervalSet lent;
  for (const Footprint *footprint : footprints_)
    if (!footprint->hostOnly) loans().collect(footprint->writes, false, lent);
  return !lent.empty();
}

bool Transaction::checkpoint() {
  // Putting the old values back on the host would undo what a library has stored meanwhile.
  if (!copyable_.writes || (!onDevice() && writesLentMemory())) return false;
  saved_.clear();
  for (const Footprint *footprint : footprints_) {
    if (footprint->hostOnly || footprint->writes.empty()) continue;
    const std::size_t bytes = sizeOf(footprint->writes);
    const Saved saved{pointerTo(footprint->writes.begin + footprint->shift), scratch(bytes), bytes};
    if (!saved.copy) {
      saved_.clear();
      return false;
    }
    target_->copy(saved.copy, saved.original, bytes);
    saved_.push_back(saved);
  }
  hasCheckpoint_ = true;
  return true;
}

void Transaction::commit(Traffic &hostFetches) {
  saved_.clear();
  if (!tracker_) return;
  for (const Footprint *footprint : footprints_) {
    if (!onDevice() || footprint->hostOnly || footprint->writes.empty()) continue;
    if (lent_.written().empty())
      tracker_->deviceWrote(footprint->writes, &hostFetches);
    else
      tracker_->deviceWrote(partsOutside(lent_.written(), {&footprint->writes, 1}).spans(), &hostFetches);
  }
  lent_.mergeChanges(*tracker_);
  // Last, because such a scalar may lie within the hull of another component of its family.
  for (const Footprint *footprint : footprints_)
    if (footprint->hostOnly && !footprint->writes.empty())
      tracker_->hostAccess(footprint->writes, footprint->overwritten ? HostUse::Overwrite : HostUse::Write);
  close();
}

void Transaction::close() {
  for (const Span span : perhapsScalars_) tracker_->hostAccess(span, HostUse::Write);
  perhapsScalars_.clear();
  if (open_) lent_.drop(*tracker_);
  if (std::exchange(open_, false)) tracker_->closeExecution();
}

void Transaction::end() {
  for (const Saved &saved : saved_) target_->copy(saved.original, saved.copy, saved.bytes);
  saved_.clear();
  hasCheckpoint_ = false;
  close();
  for (const MemoryBlock block : scratch_) onDevice() ? tracker_->release(block) : hostPool_->give(block);
  scratch_.clear();
}

} // namespace f90cuda::runtime
