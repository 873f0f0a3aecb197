#include "transform/describe.h"

#include "ir/print.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;

namespace {

/// The names that are the user's own, each once.
class NameList {
public:
  explicit NameList(const Draft &draft) : draft_(draft) {}

  void add(const Variable *variable) {
    const std::string name = "'" + draft_.describe(variable) + "'";
    if (draft_.hostData(variable) && std::ranges::count(names_, name) == 0) names_.push_back(name);
  }

  std::string between(const std::string &before, const std::string &after = "") const {
    std::string text;
    for (const std::string &name : names_) text += (text.empty() ? before : ", ") + name;
    return text.empty() ? text : text + after;
  }

private:
  const Draft &draft_;
  std::vector<std::string> names_;
};

/// With its subscripts only if those are the user's own.
std::string quotedElement(const Draft &draft, const ExprPtr &element) {
  const HostData *array = draft.hostData(rootOf(element));
  bool isAsWritten = array && array->parts.size() == 1;
  const ExprPtr original = rewrite(element, [&](const ExprPtr &node) -> ExprPtr {
    if (node->op != Op::Variable) return nullptr;
    const HostData *data = draft.hostData(node->variable);
    isAsWritten = isAsWritten && data;
    return !data ? node : data->parts.empty() ? data->designator : data->parts[0];
  });
  return "'" + (isAsWritten ? toString(original) : draft.describe(rootOf(element))) + "'";
}

} // namespace

std::string describe(const Draft &draft, const analysis::Conflict &conflict) {
  const std::string stored = quotedElement(draft, conflict.stored);
  const std::string used = quotedElement(draft, conflict.used);
  const std::string line = " (line " + std::to_string(conflict.line) + ")";
  if (stored == used && conflict.isStoredAgain)
    return "different iterations may store the same element of " + stored + line;
  if (stored == used) return "an iteration may read an element of " + stored + " that another stores" + line;
  if (conflict.isStoredAgain)
    return stored + " and " + used + " may store the same element in different iterations" + line;
  if (conflict.delay == 0) return used + " may read what " + stored + " stores in another iteration" + line;
  return used + " reads what " + stored +
         (conflict.delay > 0 ? " wrote one iteration earlier" : " overwrites one iteration later") + line;
}

std::string describe(const Draft &draft, const Plan &plan, bool hasInner) {
  NameList parallel(draft), serial(draft), reduced(draft), integerBins(draft), realBins(draft);
  int kernels = 0;
  const char *sharedRows = "";
  bool draws = false;
  bool scans = false;
  bool abandons = false;
  walk(plan.device, [&](const Stmt &step) {
    scans = scans || (step.kind == Kind::Block && step.value->name == "scan");
    const Kernel *kernel = launchedBy(plan, step);
    if (!kernel) return;
    ++kernels;
    for (const BandLoop &loop : kernel->band) (loop.parallel ? parallel : serial).add(loop.range.index);
    for (const analysis::Reduction &reduction : kernel->reductions) reduced.add(reduction.variable);
    for (const Selection &selection : kernel->selections)
      if (selection.key) reduced.add(selection.key);
    for (const Variable *array : kernel->scattered)
      (array->type.isFloating() ? realBins : integerBins).add(array);
    if (kernel->schedule == Schedule::Rows)
      sharedRows = kernel->reductions.empty() ? ", with threads sharing the inner loop"
                                              : ", with threads sharing the inner reduction";
    draws = draws || kernel->schedule == Schedule::Drawing;
    abandons = abandons || analysis::hasAbandon(kernel->body);
  });
  std::string text = parallel.between(" over ") + serial.between(", with ", " in order inside each thread") +
                     reduced.between(", reducing ") + integerBins.between(", adding into ") +
                     realBins.between(", adding into ", " in an order that may differ from run to run");
  text += sharedRows;
  if (scans) text += ", as a prefix sum";
  if (draws) text += ", each thread jumping ahead to its random numbers";
  if (kernels > 1) text += ", as " + std::to_string(kernels) + " kernels";
  if (abandons) text += "; if an error branch is taken, it is undone and runs as written";
  if (hasInner) return text + "; if a test at run time rules that out, the loops inside it do";
  return draft.doubtful ? text + ", if a test at run time allows" : text;
}

} // namespace f90cuda::transform
