#include "facts/layout.h"

#include "ir/build.h"

#include <algorithm>

namespace f90cuda::facts {
using namespace ir;
namespace {

constexpr std::int64_t pointerBytes = 8;

struct Room {
  std::int64_t bytes = 0;
  std::int64_t alignment = 1;
};

std::int64_t roundedUp(std::int64_t bytes, std::int64_t alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

std::optional<Room> roomOfComponent(const Variable &member);

/// Of the components before `end`, which it then aligns. With a null `end`, of the whole type.
std::optional<Room> roomBefore(const DerivedType &type, const Variable *end) {
  if (type.parameterized) return std::nullopt;
  Room total;
  for (const Variable *member : type.components) {
    const std::optional<Room> room = roomOfComponent(*member);
    if (!room) return std::nullopt;
    total = {roundedUp(total.bytes, room->alignment), std::max(total.alignment, room->alignment)};
    if (member == end) return total;
    total.bytes += room->bytes;
  }
  // Deferred lengths follow the last component.
  const auto mayDeferLength = [](const Variable *member) {
    return member->type.category == Category::Character && member->opaqueBytes == 0;
  };
  if (end || std::ranges::any_of(type.components, mayDeferLength)) return std::nullopt;
  return Room{roundedUp(total.bytes, total.alignment), total.alignment};
}

std::optional<Room> roomOfElement(const Variable &variable) {
  const Type &type = variable.type;
  if (type.polymorphic) return std::nullopt;
  if (type.derived) return roomBefore(*type.derived, nullptr);
  if (type.isArithmeticOrLogical()) {
    const std::int64_t part = type.kind == 10 ? 16 : type.kind;
    return Room{type.category == Category::Complex ? 2 * part : part, part};
  }
  if (variable.opaqueBytes == 0) return std::nullopt;
  return Room{variable.opaqueBytes, type.category == Category::Character ? type.kind : pointerBytes};
}

std::optional<Room> roomOfComponent(const Variable &member) {
  if (member.isCoarray) return std::nullopt;
  if (!member.isIndirect()) {
    const std::optional<Room> element = roomOfElement(member);
    const auto bytes = strideOf(member, member.rank());
    return element && bytes ? std::optional(Room{*bytes, element->alignment}) : std::nullopt;
  }
  if (member.type.polymorphic && !member.type.derived) return std::nullopt;
  // A descriptor has five words, and three for each dimension. A CLASS adds the address of its type's table.
  const int words = (member.rank() == 0 ? 1 : 5 + 3 * member.rank()) + (member.type.polymorphic ? 1 : 0);
  return Room{words * pointerBytes, pointerBytes};
}

} // namespace

std::optional<std::int64_t> offsetOf(const DerivedType &type, const Variable &member) {
  const std::optional<Room> room = roomBefore(type, &member);
  return room ? std::optional(room->bytes) : std::nullopt;
}

std::optional<std::int64_t> elementBytesOf(const Variable &variable) {
  const std::optional<Room> room = roomOfElement(variable);
  return room ? std::optional(room->bytes) : std::nullopt;
}

std::optional<std::int64_t> strideOf(const Variable &array, int dimension) {
  std::optional<std::int64_t> bytes = elementBytesOf(array);
  for (int faster = 0; bytes && faster < dimension; ++faster) {
    const auto lower = constantOf(array.bounds[faster].lower);
    const auto upper = constantOf(array.bounds[faster].upper);
    if (!lower || !upper) return std::nullopt;
    *bytes *= std::max<std::int64_t>(*upper - *lower + 1, 0);
  }
  return bytes;
}

} // namespace f90cuda::facts
