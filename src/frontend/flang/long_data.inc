// Flang evaluates a DATA statement's value again for each element, which takes minutes for a large array.
// Only small arrays' values are of use here, and Flang has no option to leave the others out. So the link
// wraps the function that does it.
#include "frontend/flang/flang.h"

namespace f90cuda::frontend {

void accumulateData(void *initializations, void *analyzer,
                    const parser::DataStmtSet &set) __asm__("__real_" DATA_INITIALIZER);
void accumulateShortData(void *initializations, void *analyzer,
                         const parser::DataStmtSet &set) __asm__("__wrap_" DATA_INITIALIZER);

namespace {

/// Flang's initial values of the file's variables may then be incomplete.
bool hasSkippedData = false;

} // namespace

void accumulateShortData(void *initializations, void *analyzer, const parser::DataStmtSet &set) {
  constexpr std::int64_t mostValues = 65536;
  std::int64_t values = 0;
  for (const parser::DataStmtValue &value : partOf<std::list<parser::DataStmtValue>>(set))
    values += std::min(value.repetitions, mostValues + 1);
  if (values > mostValues)
    hasSkippedData = true;
  else
    accumulateData(initializations, analyzer, set);
}

} // namespace f90cuda::frontend
