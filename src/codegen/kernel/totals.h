// A kernel's Totals: its reductions and selections, from a thread's first value to the program's variables.
#pragma once

#include "codegen/cpp/expressions.h"

namespace f90cuda::codegen {

/// The member type `Totals`.
void writeTotalsType(const loops::Kernel &kernel, CodeWriter &out);
/// Makes the reductions' variables names for the members of `totals`.
void bindReductions(const loops::Kernel &kernel, CodeWriter &out);
/// At the start of an iteration: the variables of the selections, other than the kernel's privates.
void declareSelections(const loops::Kernel &kernel, CodeWriter &out);
/// At the end of an iteration: offers its values to `totals`.
void offerSelections(const loops::Kernel &kernel, const ExprPrinter &printer, CodeWriter &out);
/// Folds `totals` into the variables.
void applyTotals(const loops::Kernel &kernel, CodeWriter &out);
/// With a clause for each reduction.
std::string simdPragma(const loops::Kernel &kernel);

} // namespace f90cuda::codegen
