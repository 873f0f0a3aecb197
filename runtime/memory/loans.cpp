#include "memory/loans.h"

#include "support/this_process.h"

namespace f90cuda::runtime {

void Loans::collect(Span span, bool evenIfRead, IntervalSet &parts) const {
  if (span.empty()) return;
  if (all_) return parts.add(span);
  for (const auto &[key, list] : byKey_)
    for (const Loan &loan : list)
      if ((loan.changes || evenIfRead) && loan.bytes.touches(span))
        addAll(parts, partsInside(loan.bytes, {&span, 1}).spans());
  lasting_.forEachInside(span, [&](Span part) { parts.add(part); });
  if (unknownMemory_ && !knownObjects().holding(span.begin) && !isStatic(span) && !isOnStack(span))
    parts.add(span);
}

Loans &loans() {
  // Never destroyed: the program may free memory until its very end.
  static auto *const all = new Loans;
  return *all;
}

} // namespace f90cuda::runtime
