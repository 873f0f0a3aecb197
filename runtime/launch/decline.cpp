#include "f90cuda/region.h"

namespace f90cuda {

std::int32_t decline(Execution &execution, const char *reason, const Tested *values, int count) {
  for (const Tested *scalar = values; scalar != values + count; ++scalar)
    execution.addDetail(scalar->name, &scalar->value);
  return decline(execution, reason);
}

} // namespace f90cuda
