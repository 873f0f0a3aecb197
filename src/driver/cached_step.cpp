#include "driver/cached_step.h"

#include "support/files.h"

namespace f90cuda::driver {

CachedStep::CachedStep(Command command, std::filesystem::path output, const Arguments &inputs)
    : entry_(inputs), output_(std::move(output)) {
  if (std::optional<std::string> contents = entry_.read())
    result_ = std::move(*contents);
  else
    process_.emplace(std::move(command));
}

Completion CachedStep::wait() {
  if (!process_) return {};
  Completion completion = process_->wait();
  if (completion.status != 0) return completion;
  std::optional<std::string> contents = support::tryReadFile(output_);
  if (!contents) return {.status = 1, .errors = "it wrote no " + output_.filename().string() + "\n"};
  result_ = std::move(*contents);
  entry_.write(result_);
  return completion;
}

} // namespace f90cuda::driver
