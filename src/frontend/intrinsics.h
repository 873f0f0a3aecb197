// Intrinsic procedures: their names in the IR, and where Flang's set differs from gfortran's.
#pragma once

#include "ir/expr.h"

#include <string_view>

namespace f90cuda::frontend {

/// `ieee_value` for Flang's `ieee_value_a8`, `c_loc` for its `__builtin_c_loc`.
std::string publicName(std::string name);
/// The reference in the IR's terms: conversions become Convert, and MAX and MIN get arguments of one type.
ir::ExprPtr intrinsicReference(const std::string &name, ir::Type type, int rank,
                               std::vector<ir::ExprPtr> args);

bool isReductionName(std::string_view name);
/// Whether it is a reduction whose result is a scalar or one position.
bool isWholeReduction(const ir::Expr &expr);

bool isIntrinsicModule(std::string_view name);
/// Intrinsic to gfortran, and an external procedure to Flang.
bool isGnuOnlyIntrinsic(std::string_view name);
/// Intrinsic to Flang, and an external procedure to gfortran.
bool isFlangOnlyIntrinsic(std::string_view name);
/// Whether Flang folds it to a value that describes Flang. SIZEOF is such for derived types only.
bool describesCompiler(std::string_view name, bool ofDerivedType);

} // namespace f90cuda::frontend
