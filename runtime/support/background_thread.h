// Starts the runtime's own threads.
#pragma once

#include <optional>
#include <pthread.h>

namespace f90cuda::runtime {

/// The thread has a stack of modest size whatever `ulimit -s` says, and takes none of the program's
/// asynchronous signals. Nothing if the system has no room for it.
std::optional<pthread_t> startThread(void *(*routine)(void *), void *argument);

} // namespace f90cuda::runtime
