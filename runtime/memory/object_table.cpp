#include "memory/object_table.h"

#include <utility>

namespace f90cuda::runtime {

void ObjectTable::allocated(Span block) {
  if (block.empty()) return;
  if (recentCount_ == recent_.size()) settle();
  recent_[recentCount_++] = {block, nextSerial_++};
}

void ObjectTable::declare(Span variable, bool isStatic) {
  if (variable.empty()) return;
  if (const Object *known = holding(variable.begin); known && contains(known->span, variable)) return;
  Span merged = variable;
  for (auto it = byEnd_.upper_bound(variable.begin);
       it != byEnd_.end() && overlaps(it->second.span, variable); it = byEnd_.erase(it))
    merged = hull(merged, it->second.span);
  byEnd_[merged.end] = {merged, nextSerial_++, isStatic};
}

void ObjectTable::remove(Span span) {
  const auto dead = [&](const Object &object) { return overlaps(object.span, span); };
  recentCount_ = std::remove_if(recent_.begin(), recent_.begin() + recentCount_, dead) - recent_.begin();
  eraseSettled(span);
}

const Object *ObjectTable::holding(Address address) {
  const Object *object = firstEndingAfter(address);
  return object && object->span.begin <= address ? object : nullptr;
}

const Object *ObjectTable::firstEndingAfter(Address address) {
  if (recentCount_ != 0) settle();
  const auto it = byEnd_.upper_bound(address);
  return it == byEnd_.end() ? nullptr : &it->second;
}

Span ObjectTable::bounded(Span span) {
  if (span.end != Span::unbounded) return span;
  const Object *object = holding(span.begin);
  return object ? Span{span.begin, object->span.end} : span;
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
