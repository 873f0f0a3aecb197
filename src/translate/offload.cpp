#include "translate/offload.h"

#include "codegen/files.h"
#include "facts/visibility.h"

namespace f90cuda::translate {

Offload offload(ir::Program &program, const OffloadOptions &options) {
  Offload result;
  std::vector<transform::PlannedRegion> planned;
  const transform::Directives directives(program, result.remarks);
  const transform::RegionOptions regionOptions{options.strictFp, directives, facts::canName};
  for (const ir::Procedure &procedure : program.procedures) {
    const bool isOwn = procedure.hasBody && procedure.obstacle.empty() && procedure.fingerprint.empty();
    if (!isOwn || procedure.kind == ir::ProcedureKind::StatementFunction) continue;
    for (transform::PlannedRegion &region :
         transform::findRegions(program, procedure, regionOptions, result.remarks))
      planned.push_back(std::move(region));
  }
  if (planned.empty()) return result;
  codegen::Files files = codegen::generateFiles(planned, options.unit, options.stem + ".cu", options.cuda);
  for (const transform::PlannedRegion &region : planned) result.regions.push_back(region.region);

  result.cuda = std::move(files.cuda);
  result.cpp = std::move(files.cpp);
  return result;
}

} // namespace f90cuda::translate
