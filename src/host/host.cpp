#include "host/host.h"

#include "host/splice.h"

namespace f90cuda::host {

HostCode generateHostCode(const ir::Program &program, const std::vector<ir::Region> &regions,
                          const std::string &unit) {
  const Survey survey(program, regions);
  Editor editor(program.source);
  Support support(unit);
  for (const ir::Procedure *procedure : survey.translated()) {
    const Plan plan = planProcedure(program, *procedure, survey, regions);
    spliceProcedure(editor, support, program, *procedure, plan);
  }
  for (const ir::Procedure &procedure : program.procedures)
    if (isDefinedHere(procedure) && procedure.kind != ir::ProcedureKind::Main)
      support.defineMarkers(procedure, survey.isAware(procedure));
  return {editor.result(support.module()), support.linkage(), survey.remarks()};
}

} // namespace f90cuda::host
