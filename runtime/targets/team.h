// The threads that run the parts of a loop.
//
// Each part is offered to a thread of its own. The caller runs the first, and then takes back any that no
// thread has begun. So a thread that is asleep, has no core or could not be created holds nothing up.
#pragma once

#include <atomic>
#include <cstdint>

namespace f90cuda::runtime {

/// Its threads last until the process ends.
class Team {
public:
  /// The caller counts as one.
  int size() const { return workerCount_ + 1; }
  /// Whether an idle thread polls for a moment before it sleeps.
  void setSpinning(bool spins) { spins_.store(spins, std::memory_order_relaxed); }

  /// Calls `runPart(part)` for the parts from `first` up to `end`, in the caller's floating-point modes, and
  /// raises the exception flags that they raised. A part must not wait for another.
  template <class RunPart> void run(int first, int end, const RunPart &runPart) {
    runJob({[](const void *context, int part) { (*static_cast<const RunPart *>(context))(part); }, &runPart,
            first},
           end);
  }

private:
  struct Job {
    void (*task)(const void *context, int part);
    const void *context;
    int part;
  };
  struct Worker;

  void runJob(Job job, int end);
  void grow(int workers);
  void offer(Job job, int workers);
  void wakeSleepers(int most);
  void serve(Worker &worker);
  void awaitOffer(Worker &worker);
  void awaitEnd(Worker &worker) const;
  template <class Condition> bool spinUntil(const Condition &condition) const;

  std::atomic<Worker *> firstWorker_ = nullptr;
  int workerCount_ = 0;
  bool cannotGrow_ = false;
  std::atomic<int> wanted_ = 0; ///< The workers that the latest run had parts for.
  std::atomic<bool> spins_ = true;
  std::atomic<bool> exceedsCores_ = false;
  std::atomic<bool> running_ = false;
};

} // namespace f90cuda::runtime
