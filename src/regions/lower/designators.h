// Variables, components and sections, as Values.
#pragma once

#include "regions/lower/state.h"

namespace f90cuda::regions {

/// See flatten.h for paths.
Value fromPath(Lowering &state, const ir::ExprPtr &path);
Value lowerVariable(Lowering &state, const ir::Variable *variable, loops::Body &out);
Value componentOf(Lowering &state, const Value &parent, const ir::Variable *member);
Value lowerSection(Lowering &state, const ir::Expr &expr, loops::Body &out);
Value lowerComplexPart(Lowering &state, const ir::ExprPtr &expr, loops::Body &out);

} // namespace f90cuda::regions
