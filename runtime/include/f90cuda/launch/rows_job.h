// Planning and launching the rows of a nested reduction on a device. See f90cuda/rows.h.
#pragma once

#include "f90cuda/abi/execution.h"
#include "f90cuda/device/rows_plan.h"

namespace f90cuda {

const char *nameOf(RowSchedule schedule);

/// A body's kernels and cached plans: a static object of its launcher. `name` is that of the Body.
struct RowsKernels {
  Module *module;
  const char *name;
  struct RowsState *state = nullptr;
};

/// One call of runRows, without its types.
struct RowsJob {
  RowsKernels &kernels;
  void *body;
  std::size_t totalsBytes;
  Index rows;
  RowSchedule schedule;
};

using MeasureOnSim = RowStatistics (*)(const void *body, Index rows, Index *work);

/// The plan lasts until the next call for the same kernels.
const RowPlan &planRows(Execution &execution, const RowsJob &job, std::uint64_t key,
                        MeasureOnSim measureOnSim);
RowPlan planUniformRows(Execution &execution, const RowsJob &job, UniformRows uniform);
/// On sim it only counts the launch, and the caller runs the rows.
void launchRows(Execution &execution, const RowsJob &job, const RowPlan &plan);

} // namespace f90cuda
