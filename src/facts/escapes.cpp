#include "facts/escapes.h"

#include "ir/build.h"
#include "ir/intrinsics.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::facts {

using namespace ir;

namespace {

/// The default of -fmax-stack-var-size.
constexpr double largestStackVariable = 65536;

/// Leaves out padding, descriptors and the lengths of characters. Zero if the size is not a constant.
double bytesOf(const Variable &variable) {
  if (variable.isIndirect()) return 0;
  double bytes = variable.type.bytes();
  if (variable.type.derived)
    for (const Variable *member : variable.type.derived->components) bytes += bytesOf(*member);
  for (const Bounds &bounds : variable.bounds) {
    const auto lower = constantOf(bounds.lower);
    const auto upper = constantOf(bounds.upper);
    bytes *= lower && upper ? static_cast<double>(std::max<std::int64_t>(*upper - *lower + 1, 0)) : 0;
  }
  return bytes;
}

class LeakFinder {
public:
  bool leaks(const Procedure &procedure, const Variable *variable) {
    if (!visited_.emplace(&procedure, variable).second) return false;
    return contains(procedure.body, [&](const Stmt &stmt) {
      bool found = std::ranges::any_of(stmt.associations, [&](const Association &association) {
        return rootOf(association.selector) == variable && leaks(procedure, association.name);
      });
      forEachExpr(stmt, [&](const ExprPtr &expr) {
        found = found || contains(expr, [&](const Expr &node) { return leaksThrough(node, variable); });
      });
      return found;
    });
  }

private:
  bool leaksThrough(const Expr &node, const Variable *variable) {
    const Procedure *callee = node.op == Op::Call ? node.procedure : nullptr;
    // An internal procedure sees its host's variables.
    if (callee && callee->kind == ProcedureKind::Internal && leaks(*callee, variable)) return true;
    const bool takesAddress = node.op == Op::Unknown || calls(node, Intrinsic::Loc, Intrinsic::CLoc);
    if (!takesAddress && node.op != Op::Call) return false;
    for (std::size_t position = 0; position < node.args.size(); ++position)
      if (rootOf(node.args[position]) == variable && (!callee || keeps(node, position))) return true;
    return false;
  }

  bool keeps(const Expr &call, std::size_t position) {
    const Procedure &callee = *call.procedure;
    const Variable *dummy = position < callee.dummies.size() ? callee.dummies[position] : nullptr;
    if (dummy && dummy->value) return false;
    if (dummy && (dummy->target || dummy->pointer)) return true;
    if (callee.pure) return false;
    return !dummy || call.callee || !callee.hasBody || !callee.obstacle.empty() || leaks(callee, dummy);
  }

  std::set<std::pair<const Procedure *, const Variable *>> visited_;
};

} // namespace

bool isStaticBySize(const Variable &local) {
  return local.storage == Storage::Local && local.owner && !local.owner->recursive &&
         bytesOf(local) > largestStackVariable;
}

bool mayLeakAddress(const Procedure &procedure, const Variable *variable) {
  return LeakFinder().leaks(procedure, variable);
}

} // namespace f90cuda::facts
