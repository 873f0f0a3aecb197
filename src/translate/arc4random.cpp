// LLVM's libraries call this for the names of temporary files. It is all that they need of glibc 2.36, so
// with a definition of its own the translator also starts on glibc 2.34.
#include <cstdint>
#include <cstdlib>
#include <unistd.h>

extern "C" std::uint32_t arc4random() noexcept {
  static std::uint32_t value = 0;
  if (getentropy(&value, sizeof value) != 0) ++value;
  return value;
}
