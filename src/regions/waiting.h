// Loops that wait for the link. See docs/internals/linking.md.
#pragma once

#include "regions/search.h"

namespace f90cuda::regions {

/// Gives a guard to `candidate`, a loop that was refused for want of a callee's statements. Throws a Refusal
/// if the link could not help.
WaitingSite prepareForLink(Candidate candidate, facts::Liveness &liveness, PassLog &log);

/// Null if the procedure has no such statement.
const ir::Stmt *statementOf(const ir::WaitingLoop &loop, const ir::Procedure &procedure);

struct FinishedLoop {
  std::optional<CompiledRegion> compiled; ///< Nothing if it stays serial.
  ir::Remark remark;
};

/// `program` holds the procedure and its callees.
FinishedLoop finishAtLink(const ir::WaitingLoop &loop, const ir::Program &program,
                          const ir::Procedure &procedure, bool strictFp, PassLog &log);

/// The operations of one iteration of its outermost loop, with guesses for the trips that vary.
int weightOf(const CompiledRegion &compiled);

} // namespace f90cuda::regions
