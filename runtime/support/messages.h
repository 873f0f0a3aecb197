// What the runtime says to the user.
#pragma once

namespace f90cuda::runtime {

[[gnu::format(printf, 1, 2)]] void note(const char *format, ...);
[[gnu::format(printf, 1, 2)]] void warn(const char *format, ...);
/// Prints an error and exits with status 1, in a way that still flushes the program's Fortran units.
[[noreturn, gnu::format(printf, 1, 2)]] void fatal(const char *format, ...);

} // namespace f90cuda::runtime
