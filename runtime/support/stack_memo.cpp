#include "support/stack_memo.h"

#include "support/addresses.h"

#include <unwind.h>

namespace f90cuda::runtime {

[[gnu::noinline]] Stack StackMemo::current() {
  // On x86-64 a call's return address lies just below the caller's frame.
  const Slot innermost = static_cast<Slot>(__builtin_dwarf_cfa()) - 1;
  Stack stack;
  stack.reserve(deepestStack);
  for (Slot slot = innermost; slot && stack.size() < deepestStack;) {
    const auto known = callers_.find({slot, *slot});
    if (known == callers_.end()) return unwindFrom(innermost);
    stack.push_back(*slot - 1);
    slot = known->second;
  }
  return stack;
}

Stack StackMemo::unwindFrom(Slot innermost) {
  using Calls = std::vector<std::pair<Slot, Address>>;
  struct Search {
    Slot innermost;
    Calls calls;
  } search{innermost, {}};
  const auto addCall = [](_Unwind_Context *frame, void *data) {
    auto &[first, calls] = *static_cast<Search *>(data);
    const Slot slot = static_cast<Slot>(pointerTo(_Unwind_GetCFA(frame))) - 1;
    if (const Address next = _Unwind_GetIP(frame); next != 0 && (slot == first || !calls.empty()))
      calls.emplace_back(slot, next);
    return calls.size() > deepestStack ? _URC_END_OF_STACK : _URC_NO_REASON;
  };
  _Unwind_Backtrace(addCall, &search);
  const Calls &calls = search.calls;
  Stack stack;
  for (std::size_t depth = 0; depth < std::min(calls.size(), deepestStack); ++depth) {
    callers_[calls[depth]] = depth + 1 < calls.size() ? calls[depth + 1].first : nullptr;
    stack.push_back(calls[depth].second - 1);
  }
  return stack;
}

} // namespace f90cuda::runtime
