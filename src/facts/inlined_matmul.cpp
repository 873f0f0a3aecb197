#include "facts/inlined_matmul.h"

#include "facts/designators.h"
#include "ir/intrinsics.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::facts {

using namespace ir;

namespace {

bool isTransposed(const ExprPtr &factor) {
  return contains(factor, [](const Expr &node) { return calls(node, Intrinsic::Transpose); });
}

bool isPlainAssignment(const Stmt &stmt) {
  const auto isImpliedDo = [](const Expr &node) { return node.op == Op::ImpliedDo; };
  return stmt.kind == Kind::Assign && isDesignator(*stmt.target) &&
         !hasVectorSubscript(pathOf(stmt.target)) && !contains(stmt.value, isImpliedDo);
}

bool isInPlainAssignment(const Expr &call, const Body &body) {
  return std::ranges::any_of(body, [&](const Stmt &stmt) {
    if (stmt.kind == Kind::Where || stmt.kind == Kind::Forall) return false;
    if (contains(stmt.value, [&](const Expr &node) { return &node == &call; }))
      return isPlainAssignment(stmt);
    return isInPlainAssignment(call, stmt.body) || isInPlainAssignment(call, stmt.otherwise);
  });
}

} // namespace

bool isInlinedMatmul(const Expr &call, const Procedure &procedure) {
  const auto transposes = std::ranges::count_if(call.args, isTransposed);
  return procedure.inlinesMatmul && transposes < call.rank && std::ranges::none_of(call.args, hasCall) &&
         isInPlainAssignment(call, procedure.body);
}

} // namespace f90cuda::facts
