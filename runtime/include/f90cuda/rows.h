// Nested reductions: an outer parallel loop over rows, round an inner reduction whose length may differ from
// row to row. The sparse product y = A x is the model. docs/internals/kernels.md describes the schedules.
//
// A Body is a struct of its arrays and scalars, with
//   struct Totals;                                     of one row; see device/reduce.h
//   struct Row;                                        scalars computed before the inner loop
//   Index begin(Index row, Row &) const;               returns the inner trip count; may be called many times
//   void entry(const Row &, Index k, Totals &) const;  once for each k, in any order
//   void end(Row &, const Totals &) const;             once a row, after its other calls
// Either `end` or `entry` may store, but nothing that `begin` reads. Rows and entries count from 0. The same
// Body serves every place.
#pragma once

#include "f90cuda/device/rows_gpu.h"
#include "f90cuda/launch/rows_cpu.h"
#include "f90cuda/launch/rows_job.h"
#include "f90cuda/launch/rows_sim.h"

namespace f90cuda {

/// Runs rows of any lengths, with the kernels of F90CUDA_ROWS_KERNELS. On a device, the plan is cached under
/// `key`, which should change whenever a trip count may have; an outdated key costs only speed. The CPU
/// ignores the key. RowSchedule::Thread keeps the order of each row's entries.
template <class Body>
RowChoice runRows(Execution &execution, RowsKernels &kernels, Body body, Index rows, std::uint64_t key,
                  RowSchedule schedule = RowSchedule::Auto) {
  if (rows <= 0) return {};
  if (!execution.onDevice()) return runRowsOnThreads(execution, body, rows, schedule);
  const RowsJob job{kernels, &body, sizeof(typename Body::Totals), rows, schedule};
  const RowPlan &plan = planRows(execution, job, key, measureRowsOnSim<Body>);
  launchRows(execution, job, plan);
  if (execution.place() == Place::Sim) simulateRows(body, plan);
  return plan.choice();
}

/// Runs rows for all of which `begin` returns `uniform.length`. This needs no analysis, and only the kernels
/// of F90CUDA_UNIFORM_ROWS_KERNELS.
template <class Body>
RowChoice runRows(Execution &execution, RowsKernels &kernels, Body body, Index rows, UniformRows uniform,
                  RowSchedule schedule = RowSchedule::Auto) {
  if (rows <= 0) return {};
  if (!execution.onDevice())
    return uniform.adjacent == Adjacent::Rows
               ? runAdjacentRowsOnThreads(execution, body, rows, uniform.length, schedule)
               : runRowsOnThreads(execution, body, rows, schedule);
  const RowsJob job{kernels, &body, sizeof(typename Body::Totals), rows, schedule};
  const RowPlan plan = planUniformRows(execution, job, uniform);
  launchRows(execution, job, plan);
  if (execution.place() == Place::Sim) simulateRows(body, plan);
  return plan.choice();
}

} // namespace f90cuda
