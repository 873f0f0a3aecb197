// Tells a library's routine from another of the same name.
#include "f90cuda/libraries.h"

#include <cstring>
#include <dlfcn.h>
#include <fnmatch.h>
#include <link.h>
#include <string>

namespace {

/// Null if it lies in the program itself.
const char *sharedLibraryOf(const void *address) {
  Dl_info symbol;
  link_map *object = nullptr;
  const bool found = dladdr1(address, &symbol, reinterpret_cast<void **>(&object), RTLD_DL_LINKMAP) != 0;
  return found && object && *object->l_name != '\0' ? object->l_name : nullptr;
}

} // namespace

bool f90cuda1_is_from(const void *address, const char *patterns) {
  const char *path = sharedLibraryOf(address);
  if (!path) return false;
  const char *slash = std::strrchr(path, '/');
  for (const char *next = patterns; *next != '\0'; next += std::strspn(next, " ")) {
    const std::string pattern(next, std::strcspn(next, " "));
    if (fnmatch(pattern.c_str(), slash ? slash + 1 : path, 0) == 0) return true;
    next += pattern.size();
  }
  return false;
}
