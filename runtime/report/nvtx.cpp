#include "report/nvtx.h"

#include <cstdlib>

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
static void nvtxRangePushA(const char * /*name*/) {}
static void nvtxRangePop() {}
#endif

namespace f90cuda::runtime::nvtx {
namespace {

bool profilerAttached() {
  static const bool attached = std::getenv("NVTX_INJECTION64_PATH") != nullptr;
  return attached;
}

} // namespace

void beginRange(const SourceLines &region) {
  if (profilerAttached()) nvtxRangePushA(region.lines().c_str());
}

void endRange() {
  if (profilerAttached()) nvtxRangePop();
}

} // namespace f90cuda::runtime::nvtx
