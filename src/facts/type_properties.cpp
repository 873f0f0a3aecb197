#include "facts/type_properties.h"

#include "ir/build.h"

#include <algorithm>
#include <set>

namespace f90cuda::facts {
using namespace ir;
namespace {

/// The scalars in an object of this type, counted no further than just past smallCount.
std::int64_t countScalars(const Type &type) {
  if (!type.derived) return 1;
  std::int64_t total = 0;
  for (const Variable *member : type.derived->components) {
    if (member->isIndirect()) return smallCount + 1;
    std::int64_t count = countScalars(member->type);
    for (const Bounds &bounds : member->bounds) {
      const auto lower = constantOf(bounds.lower);
      const auto upper = constantOf(bounds.upper);
      if (!lower || !upper) return smallCount + 1;
      count =
          std::min(count * std::clamp<std::int64_t>(*upper - *lower + 1, 0, smallCount + 1), smallCount + 1);
    }
    total += count;
  }
  return std::min(total, smallCount + 1);
}

/// At most how many bytes an object takes, with its descriptors and padding. Huge if that is not known.
double roomOf(const Variable &variable) {
  constexpr double padding = 15;
  constexpr double fixedPartOfDescriptor = 64;
  constexpr double bytesForDimension = 24;
  if (variable.isIndirect()) return fixedPartOfDescriptor + bytesForDimension * variable.rank();
  if (!variable.type.isArithmeticOrLogical() || bytesOf(variable) <= 0) return largestSmallBytes + 1;
  return (variable.type.kind == 10 ? 2 : 1) * bytesOf(variable) + padding;
}

bool mayFinalize(const Type &type, std::set<const DerivedType *> &seen) {
  if (type.polymorphic) return true;
  if (!type.derived || !seen.insert(type.derived).second) return false;
  return type.derived->finalizable ||
         std::ranges::any_of(type.derived->components, [&](const Variable *member) {
           return !member->pointer && mayFinalize(member->type, seen);
         });
}

} // namespace

bool holds(const Type &type, bool (*matches)(const Variable &)) {
  return type.derived && std::ranges::any_of(type.derived->components, [&](const Variable *member) {
           return matches(*member) || (!member->isIndirect() && holds(member->type, matches));
         });
}

bool holdsArrays(const Type &type) {
  return holds(type, [](const Variable &member) { return member.rank() > 0 && !member.isIndirect(); });
}

bool holdsDescriptors(const Type &type) {
  return holds(type, [](const Variable &member) { return member.isIndirect(); });
}

bool holdsAllocatables(const Type &type) {
  return holds(type, [](const Variable &member) { return member.allocatable; });
}

bool hasDefaults(const Type &type) {
  return holds(type, [](const Variable &member) { return member.initial != nullptr; });
}

bool isSmall(const Type &type) { return !type.polymorphic && countScalars(type) <= smallCount; }

bool isCompact(const Type &type) {
  return type.derived && !type.derived->extends && holdsDescriptors(type) && holdsArrays(type) &&
         std::ranges::all_of(type.derived->components, [](const Variable *member) {
           return member->isIndirect() || bytesOf(*member) <= largestSmallBytes;
         });
}

bool liesInLeadingBytes(const Type &type, const Variable &member) {
  double end = 0;
  for (const Variable *each : type.derived->components) {
    end += roomOf(*each);
    if (each == &member) return !member.isIndirect() && end <= largestSmallBytes;
  }
  return false;
}

double bytesOf(const Variable &variable) {
  double bytes = variable.type.isArithmeticOrLogical() ? variable.type.bytes() : 0;
  if (variable.type.derived)
    for (const Variable *member : variable.type.derived->components)
      bytes += member->isIndirect() ? 0 : bytesOf(*member);
  for (const Bounds &bounds : variable.bounds) {
    const auto lower = constantOf(bounds.lower);
    const auto upper = constantOf(bounds.upper);
    bytes *= lower && upper ? static_cast<double>(*upper - *lower + 1) : 0;
  }
  return bytes;
}

bool mayFinalize(const Type &type) {
  std::set<const DerivedType *> seen;
  return mayFinalize(type, seen);
}

} // namespace f90cuda::facts
