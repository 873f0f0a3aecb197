// One pass over a file on one target.
#pragma once

#include "format.h"
#include "reducer.h"

#include <iosfwd>

namespace f90cuda::stats {

struct InputOptions {
  std::string path;
  std::optional<std::string> binary;
  TextOptions text;
};

struct Measurement {
  TargetMode target;
  Moments moments;
  double missing = 0; ///< Not an integer, which repeat counts could overflow.
  std::vector<std::string> notes;
  double startSeconds = 0; ///< Of the target.
  double readSeconds = 0;  ///< With parsing.
  double copySeconds = 0;
  double computeSeconds = 0;
  double totalSeconds = 0;
};

/// Draws a progress bar on `terminal`, unless that is null. An error's message names the file.
Measurement measure(const InputOptions &input, TargetMode target, std::ostream *terminal);

} // namespace f90cuda::stats
