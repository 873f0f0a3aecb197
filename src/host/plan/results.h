// When the arrays that functions return can stay on a device: see Caller::PassingOn.
#pragma once

#include "f90cuda/abi/notices.h"
#include "host/plan/file_summary.h"

namespace f90cuda::host {

/// Which of the statement's results and temporaries gfortran's code for it never reads. Nothing if there are
/// none. tests/lit/host/results.f90 depends on each of the rules. `isKept` says that the statement stands for
/// a call that takes its value.
std::optional<Caller> whatPassesOn(const ir::Stmt &stmt, const facts::StatementEffects &effects,
                                   const FileSummary &file, bool isKept = false);

/// Whether the call may leave some of its result on a device, if its caller allows that.
bool returnsArrays(const ir::Expr &call);

} // namespace f90cuda::host
