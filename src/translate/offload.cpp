#include "translate/offload.h"

#include "codegen/files.h"
#include "facts/definitions.h"
#include "regions/search.h"
#include "translate/pass_files.h"

namespace f90cuda::translate {

Offload offload(ir::Program &program, const OffloadOptions &options) {
  Offload result{.stored = {.unit = options.unit, .strictFp = options.strictFp}};
  const facts::Directives directives(program, result.remarks);
  const std::vector<const ir::Procedure *> addressTaken = facts::proceduresWithAddressTaken(program);
  std::vector<codegen::NamedRegion> named;
  const auto nextLauncher = [&] {
    return "f90cuda_" + options.unit + "_" + std::to_string(result.regions.size() + 1);
  };
  withPassFiles(options.passFolder, options.stem, options.timings, [&](regions::PassLog &log) {
    for (const ir::Procedure &procedure : program.procedures) {
      const bool isOwn = procedure.hasBody && procedure.obstacle.empty() && procedure.fingerprint.empty();
      if (!isOwn || procedure.kind == ir::ProcedureKind::StatementFunction) continue;
      regions::Found found = regions::findRegions(
          program, procedure, {options.strictFp, directives, addressTaken, log}, result.remarks);
      for (regions::FoundRegion &region : found.regions) {
        region.site.launcher = nextLauncher();
        named.push_back({region.site.launcher, std::move(region.compiled.planned)});
        result.regions.push_back(std::move(region.site));
      }
      for (regions::WaitingSite &waiting : found.waiting) {
        waiting.site.launcher = waiting.loop.launcher = nextLauncher();
        store::addLoop(procedure, std::move(waiting.loop), result.stored);
        result.regions.push_back(std::move(waiting.site));
      }
    }
  });
  options.timings.time("store procedures", [&] { store::addProcedures(program, result.stored); });
  if (named.empty()) return result;
  codegen::Files files = options.timings.time("print kernels", [&] {
    return codegen::generateFiles(named, options.unit, options.stem + ".cu", options.cuda);
  });
  result.cuda = std::move(files.cuda);
  result.cpp = std::move(files.cpp);
  return result;
}

} // namespace f90cuda::translate
