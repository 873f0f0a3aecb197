// When the arrays that functions return can stay on a device: see Caller::PassingOn.
#pragma once

#include "host/plan/file_summary.h"

namespace f90cuda::host {

/// Whether the statement has array results or temporaries, and gfortran's code for it reads none of them.
/// tests/lit/host/results.f90 depends on each of the rules.
bool onlyPassesOn(const ir::Stmt &stmt, const facts::StatementEffects &effects, const FileSummary &file);

/// Whether the call may leave some of its result on a device, if its caller allows that.
bool returnsArrays(const ir::Expr &call);

} // namespace f90cuda::host
