// Facts about this process: its threads, its stack and its static storage.
#pragma once

#include "support/span.h"

namespace f90cuda::runtime {

bool onInitialThread();
/// Whether this thread may use a device or start threads: the initial one, outside any OpenMP region.
bool onControllingThread();

/// Whether the caller is the initial thread, and `span` is in one of its live stack frames.
bool isOnStack(Span span);
/// These two know the program and its loaded libraries, and need the lock.
bool isStatic(Span span);
bool touchesConstants(Span span);

} // namespace f90cuda::runtime
