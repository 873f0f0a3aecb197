// The part of a launcher that runs the region's loops over intervals, to learn which elements they reach and
// how much work they are. Conditions that the launcher can evaluate are evaluated, so an absent array is
// never touched.
#pragma once

#include "codegen/cpp_printer.h"
#include "transform/draft.h"

namespace f90cuda::codegen {

/// Integer expressions as Intervals.
struct IntervalPrinter {
  std::function<bool(const ir::ExprPtr &)> isKnown;
  std::map<const ir::Variable *, std::string> indices;

  std::string operator()(const ir::ExprPtr &expr) const;
  /// `first, last, step`
  std::string operator()(const ir::Range &range) const;
};

/// Fills in the operands of the host's arrays, and `work`. With `sharesRows`, inner trips count as parallel.
void writeFootprints(const transform::Draft &draft, bool sharesRows, CodeWriter &out);

} // namespace f90cuda::codegen
