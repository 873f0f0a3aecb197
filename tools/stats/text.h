// Reading a text of any length on several threads.
#pragma once

#include "format.h"
#include "piece.h"
#include "source.h"

namespace f90cuda::stats {

/// Returns the format's notes.
std::vector<std::string> readText(Source &source, const TextOptions &options, int threads,
                                  const Consumer &consume);

} // namespace f90cuda::stats
