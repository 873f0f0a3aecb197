#include "translate/finish.h"

#include "codegen/files.h"
#include "regions/waiting.h"
#include "store/linked_program.h"
#include "support/files.h"
#include "translate/pass_files.h"

namespace f90cuda::translate {
namespace {

class Finisher {
public:
  Finisher(const LinkRequest &request, std::vector<ir::Remark> &remarks)
      : request_(request), remarks_(remarks), bodies_(filesOf(request), request.strictFp),
        own_(bodies_.contentsOf(request.own)) {}

  const store::StoredFile *own() const { return own_; }
  const store::BodySearch &bodies() const { return bodies_; }
  std::vector<codegen::NamedRegion> regions;

  void run(regions::PassLog &log) {
    for (const store::StoredLoop &stored : own_->loops) {
      store::LinkedProgram &linked =
          programs_.try_emplace(stored.root, own_->procedures.at(stored.root), bodies_).first->second;
      const ir::Procedure *procedure = linked.procedure(stored.internal);
      const ir::Stmt *stmt = procedure ? regions::statementOf(stored.loop, *procedure) : nullptr;
      if (!stmt || covered_.contains(stmt)) continue;
      log.timings.time("import bodies", [&] { linked.importCallees(*stmt); });
      regions::FinishedLoop finished =
          regions::finishAtLink(stored.loop, linked.program(), *procedure, request_.strictFp, log);
      remarks_.push_back(std::move(finished.remark));
      if (finished.compiled) add(stored.loop, *stmt, std::move(*finished.compiled));
    }
  }

private:
  static std::vector<store::LinkedFile> filesOf(const LinkRequest &request) {
    std::vector<store::LinkedFile> files;
    files.reserve(request.files.size());
    for (const StoredObject &object : request.files)
      files.push_back({object.path, object.tag, object.symbols});
    return files;
  }

  void add(const ir::WaitingLoop &loop, const ir::Stmt &stmt, regions::CompiledRegion compiled) {
    // The loops inside a large body would double the time to compile, for executions that hardly occur.
    ir::walk(stmt.body, [&](const ir::Stmt &inner) { covered_.insert(&inner); });
    const int weight = regions::weightOf(compiled);
    regions.push_back({loop.launcher, std::move(compiled.planned), weight});
  }

  const LinkRequest &request_;
  std::vector<ir::Remark> &remarks_;
  store::BodySearch bodies_;
  const store::StoredFile *own_;
  std::map<std::string, store::LinkedProgram> programs_;
  std::set<const ir::Stmt *> covered_;
};

} // namespace

Reply finishWaitingLoops(const LinkRequest &request) {
  Reply reply;
  Finisher finisher(request, reply.remarks);
  if (!finisher.own()) return reply;
  support::Timings timings(request.timePasses);
  withPassFiles(request.passFolder, request.stem, timings, [&](regions::PassLog &log) { finisher.run(log); });
  reply.timings = timings.entries();
  reply.soughtSymbols.assign(finisher.bodies().sought.begin(), finisher.bodies().sought.end());
  reply.unit = finisher.own()->unit + "_linked";
  reply.hasRegions = !finisher.regions.empty();
  if (!reply.hasRegions) return reply;
  const codegen::Files files =
      codegen::generateFiles(finisher.regions, reply.unit, request.stem + ".cu", request.cuda);
  const std::filesystem::path folder = request.outputFolder;
  support::writeFile(folder / (request.stem + ".cpp"), files.cpp);
  support::writeFile(folder / (request.stem + ".cu"), files.cuda);
  return reply;
}

} // namespace f90cuda::translate
