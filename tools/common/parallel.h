// A tool's own work on the runtime's threads, whatever the target is.
#pragma once

#include "targets/threads.h"

#include <exception>
#include <vector>

namespace f90cuda::tools {

using runtime::threadLimit;

/// Calls `task(0)` to `task(count - 1)`, each on a thread of its own. Throws the first one's exception.
template <class Task> void inParallel(int count, const Task &task) {
  struct Context {
    const Task &task;
    std::vector<std::exception_ptr> failures;
  } context{task, std::vector<std::exception_ptr>(count)};
  const auto runPart = [](void *opaque, const Box &part, int number) {
    auto &shared = *static_cast<Context *>(opaque);
    try {
      for (Index item = part.begin[0]; item < part.end[0]; ++item) shared.task(static_cast<int>(item));
    } catch (...) {
      shared.failures[number] = std::current_exception();
    }
  };
  runtime::runInParallel({1, {0}, {count}}, count, runPart, &context);
  for (const std::exception_ptr &failure : context.failures)
    if (failure) std::rethrow_exception(failure);
}

} // namespace f90cuda::tools
