#include "support/background_thread.h"

#include "support/loaded_objects.h"

#include <csignal>

namespace f90cuda::runtime {
namespace {

/// The C library takes thread-local variables, such as THREADPRIVATE arrays, out of the stack.
std::size_t stackBytes() {
  std::size_t bytes = 8 * mebibyte;
  inspectLoadedObjects([&](LoadedObjects objects) {
    for (const LoadedObject &object : objects) bytes += object.threadLocalBytes();
  });
  return bytes;
}

} // namespace

std::optional<pthread_t> startThread(void *(*routine)(void *), void *argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackBytes());
  sigset_t blocked;
  sigset_t previous;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGPROF}) sigdelset(&blocked, fault);
  pthread_sigmask(SIG_BLOCK, &blocked, &previous);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, routine, argument);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  pthread_attr_destroy(&attributes);
  return error == 0 ? std::optional(thread) : std::nullopt;
}

} // namespace f90cuda::runtime
