// Finds what a callee can name and its caller cannot: COMMON, the variables of modules, and PRIVATE
// components.
#pragma once

#include "ir/route.h"

#include <optional>

namespace f90cuda::facts {

/// The linker's name for a module's variable, or for the COMMON block of a number or an array of numbers.
/// Empty for other variables.
std::string storageSymbolOf(const ir::Variable &variable);

/// To the data of a designator, from `anchor`, which is a part of it, or with a null one from its symbol.
/// Subscripts must be constants, or lower bounds.
std::optional<ir::Route> routeTo(const ir::ExprPtr &designator, const ir::ExprPtr &anchor);
/// The same for one dimension of a whole array.
std::optional<ir::RoutedDimension> routeToDimension(const ir::ExprPtr &array, int dimension,
                                                    const ir::ExprPtr &anchor);

} // namespace f90cuda::facts
