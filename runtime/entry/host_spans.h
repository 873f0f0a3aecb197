// The host program's ranges and flags, as the entry points see them.
#pragma once

#include "f90cuda/abi/notices.h"
#include "support/span.h"

#include <atomic>

namespace f90cuda::runtime {

inline Span toSpan(std::int64_t begin, std::int64_t end) {
  return {static_cast<Address>(std::max<std::int64_t>(begin, 0)),
          end == openEnd ? Span::unbounded : static_cast<Address>(std::max<std::int64_t>(end, 0))};
}

inline bool anyResident() { return std::atomic_ref(f90cuda2_resident).load(std::memory_order_relaxed) != 0; }

} // namespace f90cuda::runtime
