#include "host/host.h"

#include "host/splice.h"

namespace f90cuda::host {

HostCode generateHostCode(const ir::Program &program, const std::vector<ir::Region> &regions,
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

bool definesBindings(const ir::Source &source) {
  bool afterContains = false;
  for (const ir::SourceStatement &statement : source.statements) {
    const std::string text = squeezed(statement.text);
    if (afterContains && text.starts_with("endtype")) return true;
    const bool isBinding = text.starts_with("procedure") || text.starts_with("generic") ||
                           text.starts_with("final") || text == "private";
    afterContains = text == "contains" || (afterContains && isBinding);
  }
  return false;
}

} // namespace f90cuda::host
