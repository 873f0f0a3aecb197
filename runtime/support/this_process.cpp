#include "support/this_process.h"

#include "support/interval_set.h"
#include "support/loaded_objects.h"
#include "support/openmp.h"

#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <utility>

namespace f90cuda::runtime {
namespace {

struct Segments {
  IntervalSet loaded;
  IntervalSet readOnly;
};

int addSegments(dl_phdr_info *library, std::size_t /*size*/, void *result) {
  auto &segments = *static_cast<Segments *>(result);
  for (int i = 0; i < library->dlpi_phnum; ++i) {
    const auto &header = library->dlpi_phdr[i];
    const Span span = spanAt(pointerTo(library->dlpi_addr + header.p_vaddr), header.p_memsz);
    const bool loaded = header.p_type == PT_LOAD;
    if (loaded) segments.loaded.add(span);
    if ((loaded && !(header.p_flags & PF_W)) || header.p_type == PT_GNU_RELRO) segments.readOnly.add(span);
  }
  return 0;
}

const Segments &segments() {
  static Segments *found = nullptr;
  static std::uint64_t eventsSeen = 0;
  if (const std::uint64_t events = loaderEvents(); !found || events != eventsSeen) {
    delete std::exchange(found, new Segments);
    eventsSeen = events;
    dl_iterate_phdr(addSegments, found);
  }
  return *found;
}

} // namespace

bool onInitialThread() {
  enum class Answer : std::uint8_t { Unknown, Yes, No };
  static constinit thread_local Answer answer = Answer::Unknown;
  if (answer == Answer::Unknown) answer = syscall(SYS_gettid) == getpid() ? Answer::Yes : Answer::No;
  return answer == Answer::Yes;
}

bool onControllingThread() { return onInitialThread() && !openmp::inParallelRegion(); }

bool isOnStack(Span span) {
  // The kernel puts these random bytes above the first frame.
  static const Address top = getauxval(AT_RANDOM);
  return onInitialThread() && contains({addressOf(__builtin_frame_address(0)), top}, span);
}

bool isStatic(Span span) { return segments().loaded.covers(span); }

bool touchesConstants(Span span) { return segments().readOnly.touches(span); }

} // namespace f90cuda::runtime
