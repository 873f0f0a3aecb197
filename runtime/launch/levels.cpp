// Sorts the rows of a sparse solve into levels, keeps the result, and starts the levels in turn.
#include "f90cuda/levels.h"

#include "support/thresholds.h"

#include <algorithm>
#include <cmath>
#include <list>
#include <numeric>
#include <span>
#include <vector>

namespace f90cuda {
namespace {

using namespace runtime;
using Numbers = std::vector<int>;

struct Plan {
  std::uint64_t key = 0;
  Index rows = 0;
  Numbers starts;          ///< Of each level, and the end of the last.
  int *onDevice = nullptr; ///< The starts and then the rows. Null if the levels are too narrow.

  Index levels() const { return std::ssize(starts) - 1; }
  std::size_t bytes() const { return (starts.size() + rows) * sizeof(int); }
};

struct Solver {
  Execution &execution;
  Kernel &kernel;
  void *body;
  LevelPlans::Simulate simulate;

  /// `starts` are those of the job's levels, on the host.
  void launch(LevelJob job, const int *starts) const {
    if (execution.place() == Place::Sim) {
      execution.countSimulatedLaunch();
      for (int level = job.firstLevel; level < job.endLevel; ++level)
        forEachScrambled(starts[level + 1] - starts[level],
                         [&](Index item) { simulate(body, job, starts[level] + item); });
      return;
    }
    const Index width = starts[job.firstLevel + 1] - starts[job.firstLevel];
    void *arguments[] = {body, &job};
    execution.launch(kernel,
                     {.grid = {static_cast<unsigned>(partsNeeded(width, threadsPerBlock)), 1, 1},
                      .block = {threadsPerBlock, 1, 1}},
                     arguments);
  }

  /// Fetches the rows that each row reads. False if there is no room for them.
  bool inspect(Index rows, Numbers &starts, Numbers &others) const {
    const auto scratch = [&](std::size_t count) {
      return static_cast<int *>(execution.scratch((count + 1) * sizeof(int)));
    };
    const int all[] = {0, static_cast<int>(rows)};
    LevelJob job{LevelJob::Kind::Count, rows, scratch(rows), nullptr, 0, 1};
    if (!job.starts) return false;
    launch(job, all);
    starts.assign(rows + 1, 0);
    execution.read(starts.data() + 1, job.starts, rows * sizeof(int));
    if (std::reduce(starts.begin(), starts.end(), Index{0}) > INT32_MAX) return false;
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    job.kind = LevelJob::Kind::List;
    job.list = scratch(starts.back());
    if (!job.list) return false;
    execution.write(job.starts, starts.data(), rows * sizeof(int));
    launch(job, all);
    others.resize(starts.back());
    execution.read(others.data(), job.list, others.size() * sizeof(int));
    return true;
  }
};

/// A row comes after the earlier rows that it reads, and before the later ones, whose old values it needs.
Numbers levelsOf(const Numbers &starts, const Numbers &others) {
  Numbers levels(starts.size() - 1);
  for (int row = 0; row < std::ssize(levels); ++row) {
    const std::span own(others.begin() + starts[row], others.begin() + starts[row + 1]);
    for (const int other : own)
      if (other < row) levels[row] = std::max(levels[row], levels[other] + 1);
    for (const int other : own)
      if (other > row) levels[other] = std::max(levels[other], levels[row] + 1);
  }
  return levels;
}

void sortRows(const Numbers &levels, Plan &plan, Execution &execution) {
  plan.starts.assign(std::ranges::max(levels) + 2, 0);
  for (const int level : levels) ++plan.starts[level + 1];
  std::partial_sum(plan.starts.begin(), plan.starts.end(), plan.starts.begin());
  if (plan.rows < threshold::leastRowsInLevel * plan.levels()) return;
  Numbers all = plan.starts;
  all.resize(plan.starts.size() + plan.rows);
  Numbers next = plan.starts;
  for (int row = 0; row < plan.rows; ++row) all[plan.starts.size() + next[levels[row]]++] = row;
  plan.onDevice = static_cast<int *>(execution.replacePersistent(nullptr, 0, plan.bytes()));
  if (plan.onDevice) execution.write(plan.onDevice, all.data(), plan.bytes());
}

} // namespace

struct LevelPlans::Known {
  std::list<Plan> plans; ///< The latest first.
  /// In executions. Inspections are paid for by those that need none.
  Index credit = threshold::solvesForInspection * static_cast<Index>(threshold::keptInspections);
};

void LevelPlans::estimate(Work &work) const {
  const double rows = work.parallelism;
  // That of a square grid, until the pattern is known.
  double levels = 2 * std::sqrt(rows);
  if (known_)
    for (const Plan &plan : known_->plans)
      if (static_cast<double>(plan.rows) == rows) {
        levels = static_cast<double>(plan.levels());
        break;
      }
  work.launches = static_cast<int>(levels);
  work.parallelism = std::max(rows / std::max(levels, 1.0), 2.0);
}

bool LevelPlans::run(Execution &execution, Kernel &kernel, void *body, Simulate simulate, Index rows,
                     std::uint64_t key) {
  if (!known_) known_ = new Known;
  std::list<Plan> &plans = known_->plans;
  const Solver solver{execution, kernel, body, simulate};
  ++known_->credit;
  if (const auto old =
          std::ranges::find_if(plans, [&](const Plan &plan) { return plan.key == key && plan.rows == rows; });
      old != plans.end()) {
    plans.splice(plans.begin(), plans, old);
  } else {
    if (known_->credit < threshold::solvesForInspection || rows >= INT32_MAX) return false;
    known_->credit -= threshold::solvesForInspection;
    Numbers starts, others;
    if (!solver.inspect(rows, starts, others)) return false;
    if (plans.size() == threshold::keptInspections) {
      if (plans.back().onDevice) execution.replacePersistent(plans.back().onDevice, plans.back().bytes(), 0);
      plans.pop_back();
    }
    sortRows(levelsOf(starts, others), plans.emplace_front(Plan{.key = key, .rows = rows}), execution);
  }
  const Plan &plan = plans.front();
  if (!plan.onDevice) return false;
  const auto fitsBlock = [&](int level) {
    return plan.starts[level + 1] - plan.starts[level] <= Index{threadsPerBlock};
  };
  LevelJob job{LevelJob::Kind::Run, rows, plan.onDevice, plan.onDevice + plan.starts.size()};
  for (; job.firstLevel < plan.levels(); job.firstLevel = job.endLevel) {
    job.endLevel = job.firstLevel + 1;
    while (fitsBlock(job.firstLevel) && job.endLevel < plan.levels() && fitsBlock(job.endLevel))
      ++job.endLevel;
    solver.launch(job, plan.starts.data());
  }
  return true;
}

} // namespace f90cuda
