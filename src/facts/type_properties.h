// What the objects of a type hold.
#pragma once

#include "ir/variable.h"

namespace f90cuda::facts {

/// Whether an object of this type has a component, at any depth within its own storage, that `matches`.
bool holds(const ir::Type &type, bool (*matches)(const ir::Variable &));
bool holdsArrays(const ir::Type &type);
bool holdsDescriptors(const ir::Type &type);
bool holdsAllocatables(const ir::Type &type);
bool hasDefaults(const ir::Type &type);
/// Whether it has so few numbers that a caller gives the notice for it, as for a scalar.
bool isSmall(const ir::Type &type);
constexpr std::int64_t smallCount = 32;
constexpr std::int64_t largestSmallBytes = smallCount * 16;
/// Whether it extends no type, and has descriptors and small arrays, as an object with its own bounds does.
bool isCompact(const ir::Type &type);
/// Whether one of the type's own components surely lies in its first largestSmallBytes.
bool liesInLeadingBytes(const ir::Type &type, const ir::Variable &member);
/// The bytes of the numbers in a variable of constant shape, without padding; else 0.
double bytesOf(const ir::Variable &variable);
/// Whether destroying an object of this type may call a FINAL procedure.
bool mayFinalize(const ir::Type &type);

} // namespace f90cuda::facts
