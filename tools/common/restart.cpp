#include "restart.h"

#include "entry/runtime.h"

namespace f90cuda::tools {

void restartRuntime(const runtime::Settings &settings) { runtime::Runtime::restart(settings); }

} // namespace f90cuda::tools
