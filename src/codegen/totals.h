// A kernel's Totals: its reductions and selections, from a thread's first value to the program's variables.
#pragma once

#include "codegen/cpp_printer.h"
#include "transform/plan.h"

namespace f90cuda::codegen {

bool hasTotals(const transform::Kernel &kernel);
/// The member type `Totals`.
void writeTotalsType(const transform::Kernel &kernel, CodeWriter &out);
/// At the start of an iteration: the variables of the selections, other than the kernel's privates.
void declareSelections(const transform::Kernel &kernel, CodeWriter &out);
/// At the end of an iteration: offers its values to `totals`.
void offerSelections(const transform::Kernel &kernel, const CppPrinter &printer, CodeWriter &out);
/// Folds `totals` into the variables.
void applyTotals(const transform::Kernel &kernel, CodeWriter &out);
/// The clauses for `omp simd`, or nothing if a reduction has none.
std::optional<std::string> simdClauses(const transform::Kernel &kernel);

} // namespace f90cuda::codegen
