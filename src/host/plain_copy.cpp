#include "host/plain_copy.h"

#include "host/editor.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::host {
using namespace ir;
namespace {

/// A longer nest gains too little for the time that gfortran would take over the copy.
constexpr int mostStatements = 40;

bool hasLabelOrName(const SourceStatement &statement) {
  const std::string text = squeezed(statement.text);
  const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_$");
  return statement.label != 0 || (end != std::string::npos && text[end] == ':');
}

/// Whether it declares nothing, and needs no added code while nothing is on a device.
bool canStandAlone(const Stmt &stmt, const Step &step) {
  const bool declares = stmt.kind == Kind::Continue || stmt.kind == Kind::Unknown ||
                        (stmt.kind == Kind::Block && stmt.associations.empty()) ||
                        (stmt.kind == Kind::Concurrent && !stmt.controlText.empty());
  return !declares && stmt.kind != Kind::Return && !step.calling.needed && step.calling.libraries.empty() &&
         !step.waits && step.lent.empty() && step.declared.empty() && step.leaving.empty() &&
         step.atEnd.empty() && std::ranges::none_of(step.reductions, [](const Launch &launch) {
           return launch.reductionCalls.needed;
         });
}

bool deservesCopy(const Region &region, const Plan &plan, const Source &source) {
  const Stmt &nest = *region.first;
  if (!region.work || region.last != &nest || nest.kind != Kind::Do ||
      nest.tail - nest.head > mostStatements ||
      std::any_of(source.statements.begin() + nest.head, source.statements.begin() + nest.tail + 1,
                  hasLabelOrName))
    return false;
  bool isPossible = true;
  bool hasNotices = false;
  bool hasRegions = false;
  walk(nest, [&](const Stmt &stmt) {
    const auto found = plan.steps.find(&stmt);
    if (found == plan.steps.end()) return;
    const Step &step = found->second;
    isPossible = isPossible && canStandAlone(stmt, step);
    if (&stmt == &nest) return;
    hasNotices = hasNotices || !step.before.empty() || !step.hoisted.empty() || !step.after.empty();
    hasRegions = hasRegions || !step.launches.empty() || !step.reductions.empty();
  });
  // A region inside may be far larger than a guess.
  return isPossible && (hasRegions ? !region.workIsGuessed : hasNotices);
}

void choose(Plan &plan, const Body &body, const Source &source) {
  for (const Stmt &stmt : body) {
    const auto step = plan.steps.find(&stmt);
    if (step == plan.steps.end()) continue;
    std::vector<Launch> &launches = step->second.launches;
    if (!launches.empty() && deservesCopy(*launches.back().region, plan, source)) {
      launches.back().hasPlainCopy = true;
      continue;
    }
    choose(plan, stmt.body, source);
    choose(plan, stmt.otherwise, source);
  }
}

} // namespace

void choosePlainCopies(Plan &plan, const Procedure &procedure, const Source &source) {
  choose(plan, procedure.body, source);
}

} // namespace f90cuda::host
