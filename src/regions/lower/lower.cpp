#include "regions/lower/lower.h"

#include "regions/lower/statements.h"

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
    for (const ir::Stmt &stmt : source.statements) {
      declareLabels(state, stmt.body);
      declareLabels(state, stmt.otherwise);
      lowerStatement(state, stmt, region.body);
    }
  } catch (Refusal &refusal) {
    refusal.at(state.emit.location);
    throw;
  }
  checkHostObjectsStay(state);
  for (const Variable *test : state.flattener.viewTests()) {
    region.preconditions.require(binary(Op::NotEqual, reference(test), integer(0)));
    region.preconditions.mayFail = true;
  }
  return region;
}

} // namespace f90cuda::regions
