// Lowers statements to scalar loops: inlines calls, turns array expressions, WHERE and FORALL into DO loops,
// and all other control flow into If, While and Goto.
//
//     a(2:) = a(:n-1) + f(b)       do i = 0, extent-1;  <f's body>;  old(i) = a(1+i) + f;  end do
//                            =>    do i = 0, extent-1;  a(2+i) = old(i);  end do
#pragma once

#include "facts/directives.h"
#include "loops/region.h"

namespace f90cuda::regions {

struct SourceCode {
  const ir::Procedure &procedure;
  std::span<const ir::Stmt> statements;
  const facts::Directives &directives;
  /// If the statement only gives a reduction's value to a variable that stands for it: that variable.
  const ir::Variable *result = nullptr;
  std::string resultName; ///< Of that reduction's intrinsic, in capitals.
  bool strictFp = false;
  std::span<const ir::Procedure *const> addressTaken; ///< What an indirect call may reach.
  bool hasOpaqueCalls = false;      ///< A callee without a body is no obstacle: see opaque_calls.h.
  const ir::Offer *offer = nullptr; ///< At the link.
  /// If set, a statement that cannot be lowered is left out, and its refusal is added here.
  std::vector<loops::Refusal> *passedOver = nullptr;
};

/// Throws a Refusal.
loops::Region lower(const SourceCode &source);

} // namespace f90cuda::regions
