// The part of Snippets that writes what plan/new_arrays.h asks for.
#include "host/write/snippets.h"

#include "ir/build.h"
#include "support/strings.h"

namespace f90cuda::host {
using namespace facts;
using namespace ir;

Lines Snippets::undefined(const std::vector<Notice> &arrays) {
  if (arrays.empty()) return {};
  std::vector<Guarded> statements;
  statements.reserve(arrays.size());
  for (const Notice &array : arrays) statements.push_back(notice(array, "undefined"));
  return unlikely(names_.entity("resident"), statements);
}

Lines Snippets::copyArray(const DeepCopy::Part &array, const std::string &shape) {
  const std::string target = printer_.print(array.target);
  return {"allocate (" + target + shape + ")",
          "call " + names_.arrayRoutine("copy", typeName(array.source->type), array.source->rank) + "(" +
              target + ", " + printer_.print(array.source) + ")"};
}

Lines Snippets::deepCopy(const DeepCopy &copy) {
  Lines steps;
  for (const DeepCopy::Part &part : copy.components) {
    const std::string target = printer_.print(part.target);
    const std::string source = printer_.print(part.source);
    if (!part.target->variable->allocatable) {
      steps.push_back(target + " = " + source);
      continue;
    }
    steps.push_back("if (" + names_.intrinsic("allocated") + "(" + target + ")) deallocate (" + target + ")");
    steps.push_back("if (" + names_.intrinsic("allocated") + "(" + source + ")) then");
    std::vector<std::string> bounds;
    bounds.reserve(part.source->rank);
    for (int d = 0; d < part.source->rank; ++d)
      bounds.push_back(printer_.anyKind(inquiry(Op::LowerBound, part.source, d)) + ":" +
                       printer_.anyKind(inquiry(Op::UpperBound, part.source, d)));
    append(steps,
           bounds.empty() ? Lines{"allocate (" + target + ", source=" + source + ")"}
                          : copyArray(part, "(" + support::joined(bounds) + ")"),
           2);
    steps.emplace_back("end if");
  }
  Lines lines = ifUnlikely(names_.entity("resident"));
  if (copy.components.empty()) {
    append(lines, copyArray(copy.whole, ", mold=" + printer_.print(copy.whole.source)), 2);
  } else {
    lines.push_back("  if (" + printer_.address(copy.whole.target) +
                    " /= " + printer_.address(copy.whole.source) + ") then");
    append(lines, steps, 4);
    lines.emplace_back("  end if");
  }
  lines.emplace_back("else");
  return lines;
}

} // namespace f90cuda::host
