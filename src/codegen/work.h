// The lines of a launcher that add up its work, for the cost model.
#pragma once

#include "analysis/accesses.h"
#include "codegen/code_writer.h"
#include "transform/draft.h"

namespace f90cuda::codegen {

/// Adds the work of the statements themselves, `count` times. `accesses` are all of the draft's.
void writeWork(const transform::Draft &draft, const ir::Body &body,
               const std::vector<analysis::Access> &accesses, const std::string &count, CodeWriter &out);

/// Adds the work of a call of MATMUL's library routine, which is far less than that of its loops.
void writeMatmulWork(const ir::Expr &call, const analysis::Changes &region, const std::string &count,
                     CodeWriter &out);

/// For `do i; do k = first(i), first(i+1) - 1`: the inner trips of all rows together. Empty for other loops.
std::string entriesOfAllRows(const transform::Draft &draft, const ir::Stmt &rows, const ir::Stmt &inner,
                             bool surelyRuns);

} // namespace f90cuda::codegen
