// The pieces of a kernel's methods that all schedules have in common.
#pragma once

#include "codegen/cpp/statements.h"

namespace f90cuda::codegen {

struct IterationWriter {
  IterationWriter(const loops::Kernel &written, const loops::HostView &host, CodeWriter &writer);

  void declareTables() const;
  /// Gives the loop's index the value that it has on that trip.
  void declareIndex(const loops::BandLoop &loop, const std::string &trip) const;
  /// From `flatTrip`, which numbers the iterations of the whole band.
  void declareFlatIndices() const;
  /// For a loop of the band that is not parallel. Returns the braces to close.
  int openSerialLoop(const loops::BandLoop &loop) const;
  void declarePrivateArrays(const std::string &worker) const;
  /// The body, with its private variables.
  void writeIteration(const std::string &worker);

  const loops::Kernel &kernel;
  CodeWriter &out;
  ExprPrinter bounds; ///< For the band's loops, which may not nest as they did.
  StatementPrinter statements;
};

} // namespace f90cuda::codegen
