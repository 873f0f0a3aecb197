#include "host/host.h"

#include "host/write/splice.h"

namespace f90cuda::host {

HostCode generateHostCode(const ir::Program &program, const std::vector<ir::LaunchSite> &regions,
                          const std::string &unit) {
  const FileSummary file(program, regions);
  Editor editor(program.source);
  InterfaceModule interfaces(unit);
  for (const ir::Procedure *procedure : file.translated()) {
    const ProcedurePlan plan = planProcedure(*procedure, file, regions);
    spliceProcedure(editor, interfaces, program.source, *procedure, plan);
  }
  return {editor.result(interfaces.module()), makeLinkage(program, file, interfaces.linkageNeeds()),
          file.remarks()};
}

} // namespace f90cuda::host
