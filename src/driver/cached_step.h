// A compiler's run that is left out if the cache has its result.
#pragma once

#include "driver/object_cache.h"
#include "driver/process.h"

namespace f90cuda::driver {

class CachedStep {
public:
  /// Starts `command`, which is to write the file `output`. `inputs` are all that the file depends on.
  CachedStep(Command command, std::filesystem::path output, const Arguments &inputs);
  /// If the status is zero, `result()` is the file's contents.
  Completion wait();
  const std::string &result() const { return result_; }

private:
  CacheEntry entry_;
  std::filesystem::path output_;
  std::optional<Process> process_;
  std::string result_;
};

} // namespace f90cuda::driver
