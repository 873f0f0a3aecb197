#include "analysis/faults.h"

namespace f90cuda::analysis {

using namespace loops;

bool cannotFault(const ExprPtr &expr, const std::vector<Access> &accesses, bool (Access::*isSure)() const) {
  bool isSafe = true;
  walk(expr, [&](const ExprPtr &node) {
    if (node->type.isInteger() && (node->op == Op::Divide || infoOf(*node).isRemainder))
      isSafe = isSafe && constantOf(node->args[1]) > 0;
    if (node->op == Op::Index)
      isSafe = isSafe && std::ranges::any_of(accesses, [&](const Access &access) {
                 return (access.*isSure)() && equal(access.element, node);
               });
  });
  return isSafe;
}

} // namespace f90cuda::analysis
