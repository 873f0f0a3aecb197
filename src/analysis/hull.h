// The smallest and largest values of subscripts over the loops around them, as expressions.
#pragma once

#include "analysis/accesses.h"

namespace f90cuda::analysis {

/// A loose hull may hold values that are never reached, and is known for tiled loops too.
enum class Fit : std::uint8_t { Tight, Loose };

/// Bounds on one subscript of all the accesses, over the DO loops around them. Conditions are ignored.
/// Both are null if a subscript is not linear in those loops.
ir::Bounds hullOf(const std::vector<Access> &accesses, std::size_t dimension, Fit fit = Fit::Tight);

/// `last - first`, with the subtraction inside any MIN or MAX, where the start of a tile cancels.
ir::ExprPtr spanOf(const ir::Range &range);

} // namespace f90cuda::analysis
