#include "facts/argument_copies.h"

#include "facts/safe_evaluation.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::facts {
using namespace ir;
namespace {

/// Whether it is an array of parts of another array's elements.
bool isComponentSection(const ExprPtr &designator, const Aliases &aliases) {
  if (!isDesignator(*designator) || designator->rank == 0) return false;
  if (designator->op == Op::Substring || designator->op == Op::RealPart ||
      designator->op == Op::ImaginaryPart)
    return true;
  const Path path = pathOf(designator);
  const Variable *root = path.front().variable;
  if (!path.back().hasRank() || aliases.componentViews.contains(root)) return true;
  const auto selector = aliases.selectors.find(root);
  return selector != aliases.selectors.end() && isComponentSection(selector->second, aliases);
}

bool isKnownContiguous(const Path &path, const Aliases &aliases) {
  const auto selector = aliases.selectors.find(path.front().variable);
  if (selector == aliases.selectors.end() || path.size() > 1) return isSimplyContiguous(path);
  return path.front().subscripts.empty() && isDesignator(*selector->second) &&
         isSimplyContiguous(pathOf(selector->second));
}

} // namespace

Aliases::Aliases(const Program &program) {
  std::vector<const Stmt *> pointerAssignments;
  for (const Procedure &procedure : program.procedures)
    walk(procedure.body, [&](const Stmt &stmt) {
      for (const Association &association : stmt.associations)
        selectors[association.name] = association.selector;
      if (stmt.kind == Kind::PointerAssign && stmt.value && rootOf(stmt.target))
        pointerAssignments.push_back(&stmt);
    });
  for (bool grew = true; grew;) {
    grew = false;
    for (const Stmt *stmt : pointerAssignments)
      if (isComponentSection(stmt->value, *this)) grew |= componentViews.insert(rootOf(stmt->target)).second;
  }
}

ArgumentCopy copyOf(const ExprPtr &actual, const Variable *dummy, const Aliases &aliases) {
  const Path path = pathOf(actual);
  if (hasVectorSubscript(path) || isComponentSection(actual, aliases)) return ArgumentCopy::Always;
  const bool wantsClass = dummy && dummy->type.polymorphic;
  if (actual->type.polymorphic && !wantsClass) return ArgumentCopy::Always;
  const bool takesDescriptor =
      dummy && (dummy->shape == Shape::AssumedShape || dummy->shape == Shape::AssumedRank);
  if ((takesDescriptor && !dummy->contiguous) || isKnownContiguous(path, aliases)) return ArgumentCopy::Never;
  return takesDescriptor || wantsClass || !isRepeatable(actual) ? ArgumentCopy::Always
                                                                : ArgumentCopy::IfScattered;
}

} // namespace f90cuda::facts
