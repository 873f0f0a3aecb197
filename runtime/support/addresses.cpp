#include "support/addresses.h"

#include "support/page_traps.h"
#include "support/this_process.h"

#include <cerrno>
#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace f90cuda::runtime {
namespace {

struct Search {
  Address address;
  Segment found;
};

int searchFile(dl_phdr_info *file, std::size_t /*size*/, void *state) {
  auto &search = *static_cast<Search *>(state);
  for (int i = 0; i < file->dlpi_phnum; ++i) {
    const auto &header = file->dlpi_phdr[i];
    const Span span = spanAt(pointerTo(file->dlpi_addr + header.p_vaddr), header.p_memsz);
    if (header.p_type != PT_LOAD || !contains(span, {search.address, search.address + 1})) continue;
    search.found = {span, file->dlpi_phdr, file->dlpi_name, (header.p_flags & PF_X) != 0};
    return 1;
  }
  return 0;
}

constinit Address firstBreak = 0;

/// The heap has been used by then, and what lies below is left to the slower test.
[[gnu::constructor(101)]] void noteFirstBreak() { firstBreak = addressOf(sbrk(0)); }

/// The live stack, the program's static data and the heap's first arena hold nearly all scalars.
bool isSurelyMapped(Address address) {
  static const Span staticData = segmentOf(&staticData).span;
  const Span byte{address, address + 1};
  return isOnStack(byte) || contains(staticData, byte) ||
         (firstBreak != 0 && contains({firstBreak, addressOf(sbrk(0))}, byte));
}

} // namespace

Segment segmentOf(const void *address) {
  Search search{addressOf(address), {}};
  if (address) dl_iterate_phdr(searchFile, &search);
  return search.found;
}

bool isReadable(Address address) {
  constexpr Address userSpaceEnd = Address{1} << 56;
  constexpr std::size_t maskBytes = 8;
  if (address < pageBytes || address >= userSpaceEnd) return false;
  if (isSurelyMapped(address) || isProtectedForTraps(address)) return true;
  // The kernel loads the new mask before it finds that the operation is not one.
  const int before = errno;
  syscall(SYS_rt_sigprocmask, -1, roundDown(address, maskBytes), nullptr, maskBytes);
  const bool readable = errno != EFAULT;
  errno = before;
  return readable;
}

} // namespace f90cuda::runtime
