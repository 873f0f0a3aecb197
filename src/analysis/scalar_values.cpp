#include "analysis/scalar_values.h"

#include "loops/changes.h"

#include <map>

namespace f90cuda::analysis {

using namespace loops;

namespace {

using Known = std::map<const Variable *, ExprPtr>;

enum class Substitutes : std::uint8_t { WithoutElements, Any };

/// In nodes. Without a limit, a chain of scalars could double an expression at each link.
constexpr int largestSubstitute = 60;

ExprPtr substituted(const ExprPtr &expr, const Known &known, Substitutes allowed) {
  if (expr->op == Op::Variable) {
    const auto found = known.find(expr->variable);
    const bool isUsable = found != known.end() && (allowed == Substitutes::Any || !readsArray(found->second));
    return isUsable ? found->second : expr;
  }
  std::vector<ExprPtr> args;
  args.reserve(expr->args.size());
  for (const ExprPtr &arg : expr->args) args.push_back(substituted(arg, known, allowed));
  if (args == expr->args) return expr;
  if (std::ranges::all_of(args, [](const ExprPtr &arg) { return constantOf(arg).has_value(); })) {
    if (expr->op == Op::Parentheses) return args[0];
    if (expr->op == Op::Not) return logicalNot(args[0]);
    if (expr->op == Op::Convert) return convert(args[0], expr->type);
    if (expr->op >= Op::Add && expr->op <= Op::Or) return binary(expr->op, args[0], args[1]);
    if (calls(*expr, Intrinsic::Max)) return maximum(args[0], args[1]);
  }
  return withArgs(*expr, std::move(args));
}

void forget(Known &known, const Changes &changes) {
  std::erase_if(known, [&](const auto &entry) {
    return changes.has(entry.first) || !changes.isInvariant(entry.second);
  });
}

void remember(Known &known, const Assign &assign, const Changes &changes, Substitutes allowed) {
  int size = 0;
  walk(assign.value, [&](const ExprPtr &) { ++size; });
  if (assign.target->type.isFloating() || size > largestSubstitute || !changes.isInvariant(assign.value))
    return;
  // Two scalars that hold the same element become one, so that equal subscripts look equal.
  const auto holder =
      std::ranges::find_if(known, [&](const auto &entry) { return equal(entry.second, assign.value); });
  const bool isCopy = holder != known.end() && allowed != Substitutes::Any && readsArray(assign.value);
  known[assign.target->variable] = isCopy ? reference(holder->first) : assign.value;
}

void substituteIn(Body &body, Known known, Substitutes allowed) {
  for (Stmt &stmt : body) {
    if (stmt.is<Label>()) forget(known, Changes(body));
    const Changes changes(stmt);
    // A While evaluates its condition again after its body, and a Do does not evaluate its bounds again.
    if (stmt.is<While>()) forget(known, changes);
    const Assign *scalarAssign = asScalarAssign(stmt);
    replaceEachExpr(stmt, [&](const ExprPtr &expr) {
      return scalarAssign && &expr == &scalarAssign->target ? expr : substituted(expr, known, allowed);
    });
    if (stmt.is<Do>()) forget(known, changes);
    for (Body &inner : bodiesOf(stmt)) substituteIn(inner, known, allowed);
    forget(known, changes);
    if (scalarAssign) remember(known, *scalarAssign, changes, allowed);
  }
}

} // namespace

Body withScalarsSubstituted(Body body) {
  substituteIn(body, {}, Substitutes::WithoutElements);
  return body;
}

Body withScalarsSpelledOut(Body body) {
  substituteIn(body, {}, Substitutes::Any);
  return body;
}

} // namespace f90cuda::analysis
