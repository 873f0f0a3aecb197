// Undoing an execution: when its launcher abandons it, and always under F90CUDA_VERIFY.
#include "entry/execution_state.h"
#include "support/lock.h"

namespace f90cuda::inline v2 {

using namespace runtime;

constexpr const char *notSaved = "what it writes could not be saved";

bool Execution::checkpoint() {
  const bool saved = locked([&] { return verifying() || state().transaction->checkpoint(); });
  if (!saved) decline(notSaved);
  return saved;
}

bool Execution::State::checkpointForVerifier() {
  if (transaction->checkpoint()) return true;
  runtime.verifier()->countUnverified();
  reasons.decline(notSaved);
  return false;
}

bool Execution::verifying() const { return state().runtime.verifier() != nullptr; }

void Execution::setAside(const Compared *operands, int count) {
  State &self = state();
  locked([&] {
    self.stopTimer(place_);
    self.runtime.verifier()->keep(*this, self.site->record, self.work.operations,
                                  {operands, static_cast<std::size_t>(count)});
    // It counts as a run, but the checkpoint is put back.
    self.countRun(place_);
  });
}

} // namespace f90cuda::inline v2
