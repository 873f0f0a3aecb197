// Runs and times y = A x.
#pragma once

#include "f90cuda/launch/rows_job.h"
#include "sparse_matrix.h"

#include <string>

namespace f90cuda::spmv {

struct Timing {
  RowChoice choice;
  double seconds;
  double operations;
};

struct Product {
  Vector y;                    ///< By the first schedule.
  std::vector<Timing> timings; ///< For each schedule, with the data on the target already.
};

/// Selects gpu, cpu, sim or auto for this process, and returns which it is. Auto is a GPU if there is one.
std::string selectTarget(const std::string &name);

Product multiply(const SparseMatrix &a, const Vector &x, const std::vector<RowSchedule> &schedules);

} // namespace f90cuda::spmv
