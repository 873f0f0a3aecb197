#include "translate/offload.h"

#include "codegen/files.h"
#include "regions/search.h"
#include "support/files.h"

namespace f90cuda::translate {
namespace {

void writeLog(const regions::PassLog &log, const OffloadOptions &options) {
  if (options.passFolder.empty()) return;
  const auto write = [&](const std::string &name, const std::string &text) {
    support::writeFile(std::filesystem::path(options.passFolder) / (options.stem + "." + name + ".txt"),
                       text);
  };
  int number = 0;
  for (const auto &[pass, text] : log.listings()) {
    const std::string digits = std::to_string(++number);
    write((digits.size() == 1 ? "0" : "") + digits + "-" + pass, text);
  }
  write("refusals",
        "LINE:COLUMN: code: reason  [what was tried, and where the obstacle is]\n" + log.refusals());
}

std::vector<regions::FoundRegion> findAllRegions(ir::Program &program, const regions::SearchOptions &options,
                                                 std::vector<ir::Remark> &remarks) {
  std::vector<regions::FoundRegion> all;
  for (const ir::Procedure &procedure : program.procedures) {
    const bool isOwn = procedure.hasBody && procedure.obstacle.empty() && procedure.fingerprint.empty();
    if (isOwn && procedure.kind != ir::ProcedureKind::StatementFunction)
      std::ranges::move(regions::findRegions(program, procedure, options, remarks), std::back_inserter(all));
  }
  return all;
}

} // namespace

Offload offload(ir::Program &program, const OffloadOptions &options) {
  Offload result;
  const facts::Directives directives(program, result.remarks);
  regions::PassLog log(options.timings, !options.passFolder.empty());
  std::vector<regions::FoundRegion> found;
  try {
    found = findAllRegions(program, {options.strictFp, directives, log}, result.remarks);
  } catch (const std::exception &) {
    // The last listing shows what the verifier complains of.
    writeLog(log, options);
    throw;
  }
  writeLog(log, options);
  if (found.empty()) return result;

  std::vector<loops::PlannedRegion> planned;
  planned.reserve(found.size());
  for (regions::FoundRegion &region : found) {
    region.site.launcher = codegen::launcherSymbol(options.unit, planned.size());
    result.regions.push_back(std::move(region.site));
    planned.push_back(std::move(region.compiled.planned));
  }
  codegen::Files files = options.timings.time("print kernels", [&] {
    return codegen::generateFiles(planned, options.unit, options.stem + ".cu", options.cuda);
  });
  result.cuda = std::move(files.cuda);
  result.cpp = std::move(files.cpp);
  return result;
}

} // namespace f90cuda::translate
