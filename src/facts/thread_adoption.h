// Whether a construct's statements, run by one thread in order, do what the construct does.
//
//     !$omp parallel private(t, c)
//     c = 2*w                              c = 2*w
//     !$omp do reduction(+:s)        ->    !$omp parallel do private(t) reduction(+:s)
//     do i = 1, n                          do i = 1, n
//     ...                                  ...
//     !$omp end parallel
//
// That needs two things. What every thread repeats must change only private variables. And the variable
// itself now stands for its private copies, so nothing may read what the construct leaves in it.
#pragma once

#include "facts/argument_copies.h"
#include "facts/liveness.h"
#include "facts/thread_constructs.h"
#include "facts/threading.h"

namespace f90cuda::facts {

struct AdoptionContext {
  const ir::Procedure &procedure;
  const Aliases &aliases;
  Liveness &liveness;
  bool fixedForm;
  const std::vector<ThreadConstruct> &constructs; ///< All of the procedure's.
};

struct Adoption {
  ProcedureThreading threading;
  /// The variables that the clauses of a statement's new directive read.
  std::map<ir::Stmt *, std::vector<const ir::Variable *>> clauseReads;
};

/// Throws a ThreadingObstacle.
Adoption adopt(const ThreadConstruct &construct, const AdoptionContext &context);

} // namespace f90cuda::facts
