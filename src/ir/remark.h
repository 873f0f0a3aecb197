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

constexpr std::string_view outcomeNames[] = {"parallel", "follows-data", "serial", "untranslated"};

/// One reason why something runs as written. docs/remarks.md has the codes.
struct Obstacle {
  Location location;
  std::string code;
  std::string message;
  std::string remedy;
};

struct Remark {
  Location location;
  Outcome outcome = Outcome::Serial;
  std::string message; ///< One sentence, with keywords in capitals and the user's names in quotes.
  std::vector<Obstacle> obstacles;
  int endLine = 0;
  bool isMinor = false;    ///< It is part of a region, or too short to matter.
  bool repeats = false;    ///< A loop over time steps or the like, which is meant to be serial.
  bool isFromLink = false; ///< It replaces what the compilation of its file said.
};

/// A call of a procedure in another file.
struct OutsideCall {
  Location location;
  std::string symbol;
};

} // namespace f90cuda::ir
