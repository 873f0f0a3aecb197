#include "host/host.h"

#include "host/splice.h"

namespace f90cuda::host {

HostCode generateHostCode(const ir::Program &program, const std::vector<ir::LaunchSite> &regions,
                          const std::string &unit) {
  const Survey survey(program, regions);
  Editor editor(program.source);
  Support support(unit);
  for (const ir::Procedure *procedure : survey.translated()) {
    const Plan plan = planProcedure(*procedure, survey, regions);
    spliceProcedure(editor, support, program.source, *procedure, plan);
  }
  return {editor.result(support.module()), makeLinkage(program, survey, support.linkageNeeds()),
          survey.remarks()};
}

} // namespace f90cuda::host
