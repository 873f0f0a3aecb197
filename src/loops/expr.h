// Lowered code shares its expressions with the source IR, but uses only some of them: constants, scalars,
// array elements, elemental operations and elemental intrinsics. verify.h holds it to that.
#pragma once

#include "ir/build.h"
#include "ir/intrinsics.h"
#include "ir/walk.h"

#include <algorithm>
#include <set>
#include <span>

namespace f90cuda::loops {

using ir::Bounds, ir::Category, ir::Expr, ir::ExprPtr, ir::Intrinsic, ir::IntrinsicFamily, ir::Location;
using ir::contains, ir::maximum, ir::minimum, ir::rewrite, ir::select, ir::tripCount, ir::walk;
using ir::ExprRewriter, ir::ExprVisitor, ir::Op, ir::Range, ir::Shape, ir::Storage, ir::Type, ir::Variable;
using ir::indexType, ir::integer, ir::intrinsic, ir::logical, ir::logicalType, ir::makeExpr, ir::number;

using VariableSet = std::set<const Variable *>;
using VariableList = std::vector<const Variable *>;

inline bool has(const VariableList &list, const Variable *variable) {
  return std::ranges::find(list, variable) != list.end();
}

inline bool isScalar(const Variable *variable) { return variable->rank() == 0; }
inline bool isArray(const Variable *variable) { return variable->rank() > 0; }

inline std::span<const ExprPtr> subscriptsOf(const ExprPtr &element) {
  return std::span(element->args).subspan(1);
}

bool isComparison(Op op);
bool isRandomDraw(const Expr &expr);
bool readsArray(const ExprPtr &expr);
ExprPtr real(double value, Type type);
ExprPtr substitute(const ExprPtr &expr, const Variable *old, const ExprPtr &replacement);

/// The number of the current iteration, from 0.
ExprPtr tripOf(const Range &range);
/// Whether its step is 1 or -1.
bool hasUnitStep(const Range &range);

} // namespace f90cuda::loops
