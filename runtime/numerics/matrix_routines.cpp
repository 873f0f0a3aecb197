#include "numerics/matrix_routines.h"

#include "numerics/host_library.h"
#include "numerics/matrix_call.h"

#include <mutex>

namespace f90cuda::runtime::numerics {
namespace {

class MatrixRoutine final : public ServedRoutine {
public:
  explicit MatrixRoutine(HostRoutine routine) : routine_(std::move(routine)) {}

  ReturnRegisters call(const Words &words, Server &server) override {
    if (server.standsAside()) return routine_.call(words);
    // Not at the start, when the program has not yet set its library up.
    std::call_once(isInspected_, [&] { server.inLibrary([&] { inspect(); }); });
    MatrixCall job(routine_, words);
    if (!job.isValid())
      f90cuda2_write_all();
    else if (server.offload(job))
      return job.result();
    struct {
      const Words &words;
      ReturnRegisters result;
    } call{words, {}};
    server.inLibrary([this, &call] { call.result = routine_.call(call.words); });
    return call.result;
  }

private:
  void inspect() {
    const HostLibrary library(routine_.address);
    const MatrixSignature &signature = routine_.signature;
    const bool isUnusual =
        signature.result == 'v' && signature.isComplex() && takesResultFirst(routine_.address);
    routine_.integerBytes = isUnusual ? 0 : library.integerBytes();
    routine_.speed = library.blasSpeed();
    if (!signature.isLapack()) return;
    for (const char *part : {"getrf_", "getrf2_", "getrs_", "potrf_", "potrf2_", "potrs_", "laswp_", "gemm_",
                             "trsm_", "syrk_", "herk_", "scal_"})
      routine_.callsReplacements |= library.isReplaced(std::string{signature.type} + part);
  }

  HostRoutine routine_;
  std::once_flag isInspected_;
};

} // namespace

std::unique_ptr<ServedRoutine> matrixRoutine(const Thunk &thunk) {
  std::optional<MatrixSignature> signature = matrixSignatureOf(thunk.symbol);
  if (!signature) return nullptr;
  return std::make_unique<MatrixRoutine>(HostRoutine{std::move(*signature), thunk.routine});
}

} // namespace f90cuda::runtime::numerics
