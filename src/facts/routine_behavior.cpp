#include "facts/routine_behavior.h"

#include "facts/library_table.h"
#include "ir/program.h"

namespace f90cuda::facts {
using namespace ir;

std::optional<ArgumentEffect> argumentEffectOf(const Expr &reference, bool isSubroutine) {
  if (reference.op == Op::Intrinsic) {
    const ArgumentEffect listed = infoOf(reference).effect;
    return isSubroutine && listed == ArgumentEffect::Reads ? ArgumentEffect::Writes : listed;
  }
  const Procedure *procedure = reference.procedure;
  if (reference.callee || !procedure || procedure->hasBody || procedure->end != noStatement)
    return std::nullopt;
  const LibraryRoutine *routine = findRoutine(procedure->symbol);
  if (!routine || !routine->isTrustedByName()) return std::nullopt;
  return routine->reach == LibraryRoutine::Reach::Clock ? ArgumentEffect::Times : ArgumentEffect::Writes;
}

} // namespace f90cuda::facts
