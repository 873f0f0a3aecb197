// What the other entry points ask about the translated files.
#pragma once

#include <set>
#include <string>

namespace f90cuda::runtime {

/// If the symbol means the library's own routine, gives it Marker::Served in the unit that has these markers.
/// Needs the lock.
bool markAsServed(const int *markers, const char *symbol);

/// The procedures that translated files call, and that are neither aware nor known to the library table.
std::set<std::string> foreignCallees();

} // namespace f90cuda::runtime
