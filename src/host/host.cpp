#include "host/host.h"

#include "host/write/splice.h"

namespace f90cuda::host {

HostCode generateHostCode(const ir::Program &program, const std::vector<ir::LaunchSite> &regions,
                          const std::string &unit, const facts::Threading &threading) {
  const FileSummary file(program, regions);
  Editor editor(program.source);
  InterfaceModule interfaces(unit);
  bool hidesCalls = false;
  for (const ir::Procedure *procedure : file.translated()) {
    const auto found = threading.find(procedure);
    const facts::ProcedureThreading directives =
        found == threading.end() ? facts::ProcedureThreading{} : found->second;
    hidesCalls |= directives.hidesCalls;
    for (const int line : directives.droppedLines) editor.replaceLine(line, "");
    for (const int line : directives.deviceStarts) editor.replaceLine(line, facts::startsOpenACCDevice);
    const ProcedurePlan plan = planProcedure(*procedure, file, regions, directives);
    spliceProcedure(editor, interfaces, program.source, *procedure, plan);
  }
  LinkageNeeds needs = interfaces.linkageNeeds();
  needs.hidesCalls = hidesCalls;
  return {editor.result(interfaces.module()), makeLinkage(program, file, needs), file.remarks()};
}

} // namespace f90cuda::host
