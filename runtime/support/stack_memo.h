// Unwinding a stack takes as long as a small copy, and a program asks for its copies from the same few
// stacks.
#pragma once

#include "support/stack_trace.h"

namespace f90cuda::runtime {

/// Remembers where the unwinder found each return address, and follows those places the next time.
class StackMemo {
public:
  /// As currentStack(), from its caller on.
  Stack current();

private:
  using Slot = const Address *;

  Stack unwindFrom(Slot innermost);

  /// For a slot and the return address in it, the caller's slot. That of the outermost frame is null.
  std::map<std::pair<Slot, Address>, Slot> callers_;
};

} // namespace f90cuda::runtime
