#include "memory/object_table.h"

#include "memory/heap_blocks.h"

#include <utility>

namespace f90cuda::runtime {

namespace {

/// A shared library may have freed it, unseen by the wrappers.
bool isGone(const KnownObject &object) { return object.isHeap && !HeapBlocks::contains(object.span.begin); }

} // namespace

void ObjectTable::allocated(Span block) {
  if (block.empty()) return;
  if (!HeapBlocks::add(block.begin, sizeOf(block) >= alwaysKnownBytes)) return remove(block);
  if (recentCount_ == recent_.size()) settle();
  recent_[recentCount_++] = {.span = block, .serial = nextSerial_++, .isHeap = true};
}

void ObjectTable::declareCommon(Span block) {
  Address &end = commonEnds_[block.begin];
  end = std::max(end, block.end);
}

void ObjectTable::declare(Span variable, bool isStatic) {
  if (variable.empty()) return;
  if (const KnownObject *known = holding(variable.begin); known && contains(known->span, variable)) return;
  Span merged = variable;
  for (auto it = byEnd_.upper_bound(variable.begin);
       it != byEnd_.end() && overlaps(it->second.span, variable); it = byEnd_.erase(it))
    if (!isGone(it->second)) merged = hull(merged, it->second.span);
  byEnd_[merged.end] = {merged, nextSerial_++, isStatic};
}

void ObjectTable::remove(Span span) {
  const auto dead = [&](const KnownObject &object) { return overlaps(object.span, span); };
  recentCount_ = std::remove_if(recent_.begin(), recent_.begin() + recentCount_, dead) - recent_.begin();
  eraseSettled(span);
}

void ObjectTable::forget(bool (*matches)(const KnownObject &)) {
  settle();
  std::erase_if(byEnd_, [&](const auto &entry) {
    const KnownObject &object = entry.second;
    if (!matches(object)) return false;
    if (object.isHeap) HeapBlocks::remove(object.span.begin);
    return true;
  });
}

const KnownObject *ObjectTable::holding(Address address) {
  const KnownObject *object = firstEndingAfter(address);
  return object && object->span.begin <= address ? object : nullptr;
}

const KnownObject *ObjectTable::firstEndingAfter(Address address) {
  if (recentCount_ != 0) settle();
  auto it = byEnd_.upper_bound(address);
  while (it != byEnd_.end() && isGone(it->second)) it = byEnd_.erase(it);
  return it == byEnd_.end() ? nullptr : &it->second;
}

Span ObjectTable::variableAround(Address address) {
  const KnownObject *next = firstEndingAfter(address);
  if (next && next->span.begin <= address) return next->span;
  Span gap{0, next ? next->span.begin : Span::unbounded};
  for (auto it = byEnd_.upper_bound(address); it != byEnd_.begin() && gap.begin == 0;)
    if (!isGone((--it)->second)) gap.begin = it->first;
  return gap;
}

Address ObjectTable::endOfCommon(Address address) {
  const auto next = commonEnds_.upper_bound(address);
  const Address end = next == commonEnds_.begin() ? 0 : std::prev(next)->second;
  if (end <= address) return 0;
  // The compiler does not know how a derived type is padded.
  const KnownObject *last = holding(end - 1);
  return last ? last->span.end : end;
}

Span ObjectTable::bounded(Span span) {
  if (span.end != Span::unbounded) return span;
  return {span.begin, std::max(variableAround(span.begin).end, endOfCommon(span.begin))};
}

Span ObjectTable::reachOf(Span declared) {
  Span reach = variableAround(declared.begin);
  if (declared.end > reach.end) reach.end = std::max(reach.end, endOfCommon(declared.begin));
  return declared.end == Span::unbounded ? reach : hull(reach, declared);
}

void ObjectTable::eraseSettled(Span span) {
  auto it = byEnd_.upper_bound(span.begin);
  while (it != byEnd_.end() && overlaps(it->second.span, span)) it = byEnd_.erase(it);
}

void ObjectTable::settle() {
  const std::size_t count = std::exchange(recentCount_, 0);
  for (std::size_t i = 0; i < count; ++i) {
    eraseSettled(recent_[i].span);
    byEnd_[recent_[i].span.end] = recent_[i];
  }
}

ObjectTable &knownObjects() {
  // Never destroyed: the program may free memory until its very end.
  static auto *const objects = new ObjectTable;
  return *objects;
}

} // namespace f90cuda::runtime
