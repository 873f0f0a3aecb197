// A loop that lacks only the statements of procedures in other files. It gets its guard when its file is
// compiled, and its launcher from the link.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace f90cuda::ir {

/// Something that a guard passes, whether or not the launcher will need it.
struct Offered {
  int firstWord = 0;
  bool mayBeWritten = false;
  bool mayMove = false; ///< See Operand.
};

/// By a text that identifies the data or the inquiry.
using Offer = std::map<std::string, Offered>;

struct WaitingLoop {
  int statement = 0; ///< Its `id`.
  int endLine = 0;
  std::string launcher;
  Offer offer;
  bool hasInnerRegions = false;
  // The `id`s of the statements in it that have those directives.
  std::vector<int> markedSerial;
  std::vector<int> markedParallel;
};

} // namespace f90cuda::ir
