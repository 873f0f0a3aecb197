#include "support/messages.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace f90cuda::runtime {
namespace {

[[gnu::format(printf, 2, 0)]] void print(const char *severity, const char *format, std::va_list arguments) {
  char text[2048];
  std::vsnprintf(text, sizeof text, format, arguments);
  // One write, so that the lines of MPI ranks do not mix.
  std::fprintf(stderr, "f90cuda: %s: %s\n", severity, text);
}

} // namespace

void note(const char *format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  print("note", format, arguments);
  va_end(arguments);
}

void warn(const char *format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  print("warning", format, arguments);
  va_end(arguments);
}

void fatal(const char *format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  print("error", format, arguments);
  va_end(arguments);
  // Inside an exit handler, glibc runs the remaining handlers and takes this status.
  std::exit(EXIT_FAILURE);
}

} // namespace f90cuda::runtime
