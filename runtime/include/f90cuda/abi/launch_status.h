// What a launcher tells the host program.
#pragma once

#include <cstdint>

namespace f90cuda {

constexpr std::int32_t declined = 0; ///< Nothing has changed: run the original code.
constexpr std::int32_t ran = 1;
/// Allocate the left side with the bounds that are now in the first words (lower, upper...), and try again.
constexpr std::int32_t reshape = 2;
constexpr std::int32_t toBeCompared = 3; ///< Run the original code, and then have the runtime compare.
constexpr std::int32_t tooSmall = 4;     ///< The guard did not call the launcher, so nothing is on a device.

} // namespace f90cuda
