// What --explain reports.
#pragma once

#include "ir/source.h"

#include <cstdint>

namespace f90cuda::ir {

enum class Outcome : std::uint8_t {
  Parallel,     ///< It is, or is part of, a region that runs on many threads.
  FollowsData,  ///< It runs on one thread, where its data is.
  Serial,       ///< It runs as written.
  Untranslated, ///< A whole procedure or file was left to gfortran.
};

struct Remark {
  Location location;
  Outcome outcome = Outcome::Serial;
  std::string message; ///< One sentence, with keywords in capitals and the user's names in quotes.
};

} // namespace f90cuda::ir
