#include "transform/lockstep.h"

#include "analysis/accesses.h"
#include "analysis/cost.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "transform/nest.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;
using namespace analysis;

namespace {

void collect(const Body &body, LaneScalars &scalars) {
  for (const Body &piece : lockstepPieces(body)) {
    if (isSharedByLanes(piece)) {
      if (piece[0].kind == Kind::Do) scalars.shared.insert(piece[0].ranges[0].index);
      collect(piece[0].body, scalars);
      collect(piece[0].otherwise, scalars);
      continue;
    }
    const Changes changes(piece);
    scalars.own.insert(changes.variables().begin(), changes.variables().end());
    scalars.lasting.merge(scalarFlow(piece).exposed);
  }
}

/// Whether all lanes take the same way through the shared statements.
bool isUniform(const Body &body, const VariableSet &varying) {
  return std::ranges::all_of(body, [&](const Stmt &stmt) {
    if (isShort(stmt)) return true;
    bool isKnown = stmt.kind != Kind::While;
    forEachRead(stmt,
                [&](const ExprPtr &read) { isKnown = isKnown && Changes(varying).precomputable(read); });
    VariableSet inside = varying;
    if (stmt.kind == Kind::Do) inside.erase(stmt.ranges[0].index);
    return isKnown && isUniform(stmt.body, inside) && isUniform(stmt.otherwise, inside);
  });
}

} // namespace

std::vector<Body> lockstepPieces(const Body &body) {
  std::vector<Body> pieces;
  bool isOpen = false;
  for (const Stmt &stmt : body) {
    // An exit would keep its neighbours out of SIMD.
    const bool standsAlone = !isShort(stmt) || hasAbandon({stmt});
    if (standsAlone || !isOpen) pieces.emplace_back();
    pieces.back().push_back(stmt);
    isOpen = !standsAlone;
  }
  return pieces;
}

bool isSharedByLanes(const Body &piece) { return !isShort(piece[0]); }

LaneScalars laneScalars(const Body &body) {
  LaneScalars scalars;
  collect(body, scalars);
  return scalars;
}

bool suitsLockstep(const Draft &draft, const Kernel &kernel, const Changes &nest) {
  const Body &body = kernel.body;
  const BandLoop &across = *cpuOrder(kernel).back();
  const auto jumps = [](const Stmt &stmt) { return stmt.kind == Kind::Goto || stmt.label != 0; };
  if (!across.parallel || contains(body, jumps) || !kernel.selections.empty() || !kernel.scattered.empty() ||
      !kernel.keepEntryValue.empty() || !isUniform(body, nest.variables()))
    return false;
  // A small vector is better off in registers, and the launcher lays out work arrays for one kernel only.
  const auto isSmall = [](const Variable *array) {
    return constantOf(sizeOf(*array)).value_or(fewIterations) < fewIterations;
  };
  if (!kernel.privateArrays.empty() &&
      (std::ranges::any_of(kernel.privateArrays, isSmall) ||
       std::ssize(draft.body) - std::ranges::count_if(draft.body, isShort) != 1))
    return false;
  const LaneScalars scalars = laneScalars(body);
  if (std::ranges::any_of(scalars.shared, [&](const Variable *index) { return scalars.own.contains(index); }))
    return false;

  bool hasRecurrence = false;
  bool spoilsLocality = false;
  walk(body, [&](const Stmt &loop) {
    if (loop.kind != Kind::Do || isShort(loop) || hasLongLoop(loop.body)) return;
    hasRecurrence |= !draft.vectorLoops.contains(loop.id) ||
                     !classifyScalars(loop.body, Changes(loop), {}, !draft.options.strictFp).carried.empty();
    std::vector<Access> accesses = accessesIn(loop.body);
    std::erase_if(accesses, [&](const Access &access) {
      return std::ranges::count(kernel.privateArrays, access.array()) != 0 ||
             !mentions(access.element, across.range.index);
    });
    spoilsLocality |= localityOf(loop.ranges[0].index, accesses) > localityOf(across.range.index, accesses);
  });
  return hasRecurrence && !spoilsLocality;
}

} // namespace f90cuda::transform
