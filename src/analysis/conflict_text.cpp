#include "analysis/conflict_text.h"

#include "ir/print.h"

namespace f90cuda::analysis {

using namespace loops;

namespace {

/// With its subscripts only if those are the user's own.
std::string quotedElement(const ExprPtr &element, const HostView &host) {
  const HostData *array = host.find(rootOf(element));
  bool isAsWritten = array && array->parts.size() == 1;
  const ExprPtr original = rewrite(element, [&](const ExprPtr &node) -> ExprPtr {
    if (node->op != Op::Variable) return nullptr;
    const HostData *data = host.find(node->variable);
    isAsWritten = isAsWritten && data;
    return !data ? node : data->parts.empty() ? data->designator : data->parts[0];
  });
  return isAsWritten ? "'" + toString(original) + "'" : host.quote(rootOf(element));
}

std::string describe(const Conflict &conflict, const HostView &host) {
  const std::string stored = quotedElement(conflict.stored, host);
  const std::string used = quotedElement(conflict.used, host);
  if (stored == used && conflict.isStoredAgain)
    return "different iterations may store the same element of " + stored;
  if (stored == used) return "an iteration may read an element of " + stored + " that another stores";
  if (conflict.isStoredAgain)
    return stored + " and " + used + " may store the same element in different iterations";
  if (conflict.delay == 0) return used + " may read what " + stored + " stores in another iteration";
  return used + " reads what " + stored +
         (conflict.delay > 0 ? " wrote one iteration earlier" : " overwrites one iteration later");
}

} // namespace

Refusal refusalFor(const Conflict &conflict, const HostView &host) {
  return {RefusalCode::Dependence,
          describe(conflict, host) + " (line " + std::to_string(conflict.place.line) + ")", conflict.place};
}

} // namespace f90cuda::analysis
