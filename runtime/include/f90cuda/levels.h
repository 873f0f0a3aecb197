// Loops in which a row reads what other rows store, at places that are looked up: sparse triangular solves
// and sweeps. The rows are sorted into *levels* once for each pattern, and those of one level run at once.
//
// A Body is a struct of its arrays and scalars, with
//   void operator()(Index row) const;
//   void inspect(Index row, OtherRows &) const;    assigns it each row whose element this one reads
#pragma once

#include "f90cuda/launch/parts.h"

namespace f90cuda {

/// Counts the rows that are assigned to it, and lists them if it has a list.
struct OtherRows {
  Index own;
  Index rows;
  int *list;
  int count = 0;

  F90CUDA_INLINE OtherRows &operator=(Index row) {
    if (row < 0 || row >= rows || row == own) return *this;
    if (list) list[count] = static_cast<int>(row);
    ++count;
    return *this;
  }
};

struct LevelJob {
  enum class Kind : std::uint8_t { Count, List, Run };
  Kind kind;
  Index rows;
  int *starts; ///< Of each row in the list, or of each level. Count stores the rows' lengths here.
  int *list;   ///< The rows that each reads, or those of each level.
  int firstLevel = 0;
  int endLevel = 0; ///< Only a single block takes more than one level.
};

template <class Body> F90CUDA_INLINE void runLevelItem(const Body &body, const LevelJob &job, Index item) {
  if (job.kind == LevelJob::Kind::Run) return body(job.list[item]);
  const bool lists = job.kind == LevelJob::Kind::List;
  OtherRows others{item, job.rows, lists ? job.list + job.starts[item] : nullptr};
  body.inspect(item, others);
  if (!lists) job.starts[item] = others.count;
}

#ifdef __CUDACC__

template <class Body> F90CUDA_DEVICE void levelsKernel(const Body &body, const LevelJob &job) {
  const bool runs = job.kind == LevelJob::Kind::Run;
  const Index thread = Index{blockIdx.x} * blockDim.x + threadIdx.x;
#pragma unroll 1
  for (int level = job.firstLevel; level < job.endLevel; ++level) {
    const Index item = (runs ? job.starts[level] : 0) + thread;
    if (item < (runs ? job.starts[level + 1] : job.rows)) runLevelItem(body, job, item);
    __syncthreads();
  }
}

#define F90CUDA_LEVELS_KERNEL(Body)                                                                          \
  F90CUDA_KERNEL Body##_kernel(const Body body, const f90cuda::LevelJob job) {                               \
    f90cuda::levelsKernel(body, job);                                                                        \
  }

#endif

/// What one loop knows of the patterns that it has met. A static object of its launcher.
class LevelPlans {
public:
  using Simulate = void (*)(const void *body, const LevelJob &job, Index item);

  /// `work` comes with the rows as its parallelism.
  void estimate(Work &work) const;
  /// `key` must change whenever the pattern may have. False if nothing has run, since levels would not pay.
  bool run(Execution &execution, Kernel &kernel, void *body, Simulate simulate, Index rows,
           std::uint64_t key);

private:
  struct Known;
  Known *known_ = nullptr;
};

template <class Body>
F90CUDA_SIMULATED void simulateLevelItem(const void *body, const LevelJob &job, Index item) {
  runLevelItem(*static_cast<const Body *>(body), job, item);
}

template <class Body>
bool runLevels(Execution &execution, Kernel &kernel, LevelPlans &plans, Body body, Index rows,
               std::uint64_t key) {
  return rows <= 0 || plans.run(execution, kernel, &body, simulateLevelItem<Body>, rows, key);
}

} // namespace f90cuda
