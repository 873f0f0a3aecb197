// What the other entry points ask about the translated files.
#pragma once

namespace f90cuda::runtime {

/// If the symbol means the library's own routine, gives it Marker::Served in the unit that has these markers.
/// Needs the lock.
bool markAsServed(const int *markers, const char *symbol);

} // namespace f90cuda::runtime
