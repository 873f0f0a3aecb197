#include "regions/lower/lower.h"

#include "regions/lower/designators.h"
#include "regions/lower/statements.h"
#include "regions/lower/texts.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

/// The host evaluates some subscripts, and finds all objects, once before the region.
void checkHostObjectsStay(const Lowering &state) {
  const HostView &host = state.region.host;
  const Changes changes(state.region.body);
  for (const HostData &data : host.data)
    if (state.flattener.fixedScalars().contains(data.variable) && changes.has(data.variable))
      throw Refusal(RefusalCode::MovingObject,
                    host.quote(data.variable) + " selects an object with allocatable or pointer components");
  const auto checkIsHosts = [&](const ExprPtr &object) {
    if (state.scopes.targets.contains(rootOf(object)))
      throw Refusal(RefusalCode::Allocation,
                    "it uses '" + rootOf(object)->name + "' before it allocates or associates it");
  };
  for (const HostData &data : host.data) checkIsHosts(data.designator);
  for (const HostInquiry &asked : host.inquiries) checkIsHosts(asked.object);
}

/// The one whole array at which the procedure aims a pointer of its own, outside the region. Or null.
const Variable *usualTargetOf(const Variable *pointer, const SourceCode &source) {
  const auto aims = [&](const ir::Stmt &stmt) {
    return stmt.kind == ir::Kind::PointerAssign && stmt.target->op == Op::Variable &&
           stmt.target->variable == pointer;
  };
  VariableSet targets;
  walk(source.procedure.body, [&](const ir::Stmt &stmt) {
    if (!aims(stmt)) return;
    const bool isWhole = stmt.value && stmt.value->op == Op::Variable && stmt.reads.empty();
    targets.insert(isWhole && !stmt.value->variable->pointer && !stmt.value->variable->optional
                       ? stmt.value->variable
                       : nullptr);
  });
  for (const ir::Stmt &outer : source.statements)
    walk(outer, [&](const ir::Stmt &stmt) {
      if (aims(stmt)) targets.insert(nullptr);
    });
  return targets.size() == 1 ? *targets.begin() : nullptr;
}

/// A pointer that is used beside its target becomes another name for that, if a test agrees.
void joinPointersWithTargets(Lowering &state) {
  const SourceCode &source = state.source;
  if (source.offer || source.hasOpaqueCalls) return;
  VariableList used;
  for (const ir::Stmt &outer : source.statements)
    walk(outer, [&](const ir::Stmt &stmt) {
      forEachExpr(stmt, [&](const ExprPtr &expr) {
        walk(expr, [&](const ExprPtr &node) {
          if (node->op == Op::Variable && node->rank > 0 && !has(used, node->variable))
            used.push_back(node->variable);
        });
      });
    });
  for (const Variable *pointer : used) {
    if (!pointer->pointer || pointer->storage == Storage::Dummy || pointer->owner != &source.procedure)
      continue;
    const Variable *target = usualTargetOf(pointer, source);
    if (!has(used, target) || target->rank() != pointer->rank() || target->type != pointer->type) continue;
    ExprPtr isSame = state.flattener.isAimedAt(reference(pointer), reference(target));
    const Value other = fromPath(state, reference(target));
    for (int dimension = 0; dimension < pointer->rank(); ++dimension)
      isSame = binary(Op::And, isSame,
                      binary(Op::Equal, state.flattener.boundsOf(reference(pointer), dimension).first,
                             other.lowers[dimension]));
    state.region.preconditions.require(isSame);
    state.scopes.frame().bindings[pointer] = other;
  }
}

} // namespace

Region lower(const SourceCode &source) {
  Region region{.procedure = source.procedure.name,
                .location = source.statements[0].location,
                .strictFp = source.strictFp};
  region.host.result = source.result;
  region.host.resultName = source.resultName;
  if (source.offer) region.host.offer = *source.offer;
  Lowering state(source, region);
  try {
    joinPointersWithTargets(state);
    for (const ir::Stmt &stmt : source.statements) {
      declareLabels(state, stmt.body);
      declareLabels(state, stmt.otherwise);
      lowerStatement(state, stmt, region.body);
    }
  } catch (Refusal &refusal) {
    refusal.at(state.emit.location);
    throw;
  }
  keepTextsApart(state);
  checkHostObjectsStay(state);
  for (const Variable *test : state.flattener.viewTests()) {
    region.preconditions.require(binary(Op::NotEqual, reference(test), integer(0)));
    region.preconditions.mayFail = true;
  }
  return region;
}

} // namespace f90cuda::regions
