#include "regions/schedule/lockstep.h"

#include "analysis/cost.h"
#include "analysis/scalar_flow.h"
#include "analysis/scalars.h"
#include "regions/schedule/vectorize.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// Whether all lanes take the same way through the loops and IFs that are not short.
bool isUniform(const Body &body, const Changes &varying) {
  return std::ranges::all_of(body, [&](const Stmt &stmt) {
    if (isShort(stmt)) return true;
    bool isKnown = !stmt.is<While>();
    forEachRead(stmt, [&](const ExprPtr &read) { isKnown = isKnown && varying.isPrecomputable(read); });
    const Changes inside = varying.without(assignedBy(stmt));
    return isKnown &&
           std::ranges::all_of(bodiesOf(stmt), [&](const Body &inner) { return isUniform(inner, inside); });
  });
}

bool isPossible(const Kernel &kernel, const BandLoop &across, const Changes &nest, const Region &region) {
  // Some privates stand for elements, and are not among the nest's variables.
  VariableSet varying = nest.variables();
  varying.insert(kernel.privates.begin(), kernel.privates.end());
  if (!across.parallel || holds<Goto, Label>(kernel.body) || !kernel.selections.empty() ||
      !kernel.scattered.empty() || !kernel.keepEntryValue.empty() ||
      !isUniform(kernel.body, Changes(varying)))
    return false;
  // A small vector is better off in registers, and the launcher lays out work arrays for one kernel only.
  const auto isSmall = [](const Variable *array) {
    return constantOf(sizeOf(array->bounds)).value_or(fewIterations) < fewIterations;
  };
  return kernel.privateArrays.empty() ||
         (std::ranges::none_of(kernel.privateArrays, isSmall) &&
          std::ssize(region.body) - std::ranges::count_if(region.body, isShort) == 1);
}

/// Whether some inner loop is a recurrence, and none would lose its locality.
bool gains(const Kernel &kernel, const Variable *across, bool strictFp) {
  bool hasRecurrence = false;
  bool spoilsLocality = false;
  walk(kernel.body, [&](const Stmt &stmt) {
    const auto *loop = stmt.as<Do>();
    if (!loop || isShort(stmt) || hasLongLoop(loop->body)) return;
    hasRecurrence |=
        !loop->isVectorizable || !classifyScalars(loop->body, Changes(stmt), {}, !strictFp).carried.empty();
    std::vector<Access> accesses = accessesIn(loop->body);
    std::erase_if(accesses, [&](const Access &access) {
      return has(kernel.privateArrays, access.array()) || !mentions(access.element, across);
    });
    spoilsLocality |= localityOf(loop->range.index, accesses) > localityOf(across, accesses);
  });
  return hasRecurrence && !spoilsLocality;
}

/// The lanes share the loops and IFs that are not short. They run each of the other pieces in turn.
class Arranger {
public:
  explicit Arranger(const Kernel &kernel) : kernel_(kernel) {
    walk(kernel.body, [&](const Stmt &stmt) {
      if (stmt.is<Do>() && !isShort(stmt)) result_.shared.insert(assignedBy(stmt));
    });
  }

  /// Nothing if a lane assigns the index of a shared loop.
  std::optional<Lockstep> run() {
    result_.phases = phasesOf(kernel_.body);
    return assignsSharedIndex_ ? std::nullopt : std::optional(std::move(result_));
  }

private:
  std::vector<Phase> phasesOf(const Body &body) {
    // An exit would keep its neighbours out of SIMD.
    const auto standsAlone = [](const Stmt &stmt) { return !isShort(stmt) || hasAbandon(stmt); };
    std::vector<Phase> phases;
    for (auto first = body.begin(); first != body.end();) {
      const auto last = standsAlone(*first) ? first + 1 : std::find_if(first, body.end(), standsAlone);
      phases.push_back(isShort(*first) ? eachLane(Body(first, last)) : shared(*first));
      first = last;
    }
    return phases;
  }

  Phase shared(const Stmt &stmt) {
    if (const auto *loop = stmt.as<Do>())
      return {
          {SharedLoop{loop->range, Changes(stmt).isPrecomputable(loop->range.last), phasesOf(loop->body)}}};
    const auto &choice = stmt.get<If>();
    return {{SharedIf{choice.condition, phasesOf(choice.taken()), phasesOf(choice.otherwise())}}};
  }

  Phase eachLane(Body piece) {
    const Changes changes(piece);
    assignsSharedIndex_ |=
        std::ranges::any_of(result_.shared, [&](const Variable *index) { return changes.has(index); });
    result_.lasting.merge(scalarFlow(piece).exposed);
    VariableList scalars = variablesIn(piece);
    std::erase_if(scalars, [&](const Variable *scalar) {
      return !has(kernel_.privates, scalar) || result_.shared.contains(scalar);
    });
    const bool isSimd = hasSimdReductions(kernel_) && !hasAbandon(piece);
    return {{EachLane{std::move(piece), std::move(scalars), isSimd}}};
  }

  const Kernel &kernel_;
  Lockstep result_;
  bool assignsSharedIndex_ = false;
};

} // namespace

void tryLockstep(Kernel &kernel, const Changes &nest, const Region &region) {
  auto &schedule = kernel.schedule.get<CpuNest>();
  const BandLoop &across = kernel.band[schedule.order.back()];
  if (isPossible(kernel, across, nest, region) && gains(kernel, across.range.index, region.strictFp))
    schedule.lockstep = Arranger(kernel).run();
}

} // namespace f90cuda::regions
