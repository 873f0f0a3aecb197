// f90cuda-translate: one Fortran file to host Fortran, C++ and CUDA. Only the driver runs it; see protocol.h.
#include "facts/routes.h"
#include "host/host.h"
#include "ir/intrinsics.h"
#include "ir/print.h"
#include "ir/verify.h"
#include "ir/walk.h"
#include "store/module_search.h"
#include "store/paths.h"
#include "store/side_file.h"
#include "support/files.h"
#include "translate/finish.h"
#include "translate/offload.h"
#include "translate/protocol.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/thread.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <iostream>
#include <malloc.h>

namespace f90cuda::translate {
namespace {

namespace fs = std::filesystem;

/// The same on every compilation of the same text, so that builds can be reproduced.
std::string unitOf(const Request &request, const ir::Program &program) {
  const frontend::Options &options = request.frontend;
  std::string identity = request.source + '\0';
  for (const int setting : std::initializer_list<int>{
           options.fixedForm, options.lineLength, options.defaultRealKind, options.doublePrecisionKind,
           options.defaultIntegerKind, options.openMP, options.backslashEscapes, options.allSaved,
           options.directives.openMP, options.directives.openACC, options.directives.staysOnHost})
    identity += std::to_string(setting) + '\0';
  identity += program.source.text + '\0';
  return "u" + llvm::utohexstr(llvm::xxh3_64bits(identity), true, 16);
}

bool hasLocalitySpecifiers(const ir::Program &program) {
  return std::ranges::any_of(program.procedures, [](const ir::Procedure &procedure) {
    return ir::contains(procedure.body, [](const ir::Stmt &stmt) {
      return stmt.kind == ir::Kind::Concurrent && !stmt.controlText.empty();
    });
  });
}

bool usesMatmul(const ir::Program &program) {
  bool found = false;
  for (const ir::Procedure &procedure : program.procedures)
    ir::walkExprs(procedure.body,
                  [&](const ir::ExprPtr &node) { found |= ir::calls(*node, ir::Intrinsic::Matmul); });
  return found;
}

std::vector<ir::OutsideCall> outsideCallsOf(const ir::Program &program) {
  std::vector<ir::OutsideCall> calls;
  for (const ir::Procedure &procedure : program.procedures) {
    if (!procedure.fingerprint.empty()) continue;
    ir::walk(procedure.body, [&](const ir::Stmt &stmt) {
      ir::forEachExpr(stmt, [&](const ir::ExprPtr &expr) {
        ir::walk(expr, [&](const ir::ExprPtr &node) {
          const ir::Procedure *callee = node->op == ir::Op::Call ? node->procedure : nullptr;
          if (callee && !callee->symbol.empty() && (!callee->hasBody || !callee->fingerprint.empty()))
            calls.push_back({stmt.location, callee->symbol});
        });
      });
    });
  }
  return calls;
}

std::vector<std::string> privateSymbolsOf(const ir::Program &program) {
  std::vector<std::string> symbols;
  for (const ir::Variable &variable : program.variables)
    if (variable.storage == ir::Storage::Module && variable.isPrivate &&
        std::ranges::count(program.definedModules, variable.module) != 0)
      if (std::string symbol = facts::storageSymbolOf(variable); !symbol.empty())
        symbols.push_back(std::move(symbol));
  return symbols;
}

std::vector<SideFileDraft> draftSideFiles(const Request &request, const ir::Program &program) {
  if (std::string message;
      program.definedModules.empty() || !(std::cin >> message) || message != modFilesReady)
    return {};
  std::vector<SideFileDraft> files;
  for (const std::string &module : program.definedModules) {
    const fs::path modFile = fs::path(request.moduleFolder) / store::modFileName(module);
    const fs::path flangFile = fs::path(request.frontend.workFolder) / (module + ".mod");
    SideFileDraft &file = files.emplace_back(SideFileDraft{"", store::sideFilePath(modFile)});
    if (!fs::exists(modFile) || !fs::exists(flangFile)) continue;
    file.draft = fs::path(request.outputFolder) / (module + ".side");
    support::writeFile(file.draft, store::makeSideFile(program, module, support::readFile(flangFile),
                                                       support::readFile(modFile)));
  }
  return files;
}

void generate(const Request &request, ir::Program &program, const facts::Threading &threading, Reply &reply,
              support::Timings &timings) {
  const GeneratedFiles names(request);
  const auto write = [&](const std::string &name, const std::string &text) {
    support::writeFile(fs::path(request.outputFolder) / name, text);
  };
  if (request.writeIr) write(names.ir, ir::toString(program));
  if (!request.passFolder.empty())
    support::writeFile(fs::path(request.passFolder) / (request.stem + ".00-source.txt"),
                       ir::toString(program));

  const Offload offloaded = timings.time("regions", [&] {
    return offload(program,
                   {reply.unit, request.stem, request.strictFp, request.cuda, request.passFolder, timings});
  });
  const host::HostCode hostCode = timings.time(
      "host code", [&] { return host::generateHostCode(program, offloaded.regions, reply.unit, threading); });

  reply.hasRegions = !offloaded.cpp.empty();
  reply.hasWaitingLoops = !offloaded.stored.loops.empty();
  reply.privateSymbols = privateSymbolsOf(program);
  reply.outsideCalls = outsideCallsOf(program);
  if (!offloaded.stored.procedures.empty())
    write(names.stored, timings.time("store procedures", [&] { return store::encode(offloaded.stored); }));
  write(names.host, hostCode.fortran);
  write(names.linkage, hostCode.linkage);
  if (reply.hasRegions) {
    write(names.cpp, offloaded.cpp);
    write(names.cuda, offloaded.cuda);
  }
  std::ranges::copy(offloaded.remarks, std::back_inserter(reply.remarks));
  std::ranges::copy(hostCode.remarks, std::back_inserter(reply.remarks));
  reply.generated = true;
}

void translateFile(Request request, const std::string &replyPath) {
  Reply reply;
  support::Timings timings(request.timePasses);
  store::ModuleSearch modules(request.moduleSearch);
  request.frontend.findModule = [&](const std::string &name) {
    return timings.time("read modules", [&] { return modules.findModule(name); });
  };
  const auto lowered = timings.time("front end", [&] { return frontend::lower(request.frontend); });

  if (const auto *refusal = std::get_if<ir::Remark>(&lowered)) {
    reply.remarks.push_back(*refusal);
  } else {
    ir::Program &program = *std::get<0>(lowered);
    const facts::Threading threading =
        facts::settleDirectives(program, request.frontend.directives, reply.remarks);
    timings.time("verify source", [&] { ir::verify(program); });
    reply.lowered = true;
    reply.unit = unitOf(request, program);
    reply.hasLocalitySpecifiers = hasLocalitySpecifiers(program);
    reply.usesMatmul = usesMatmul(program);
    reply.hostCodeWritesModules =
        program.definesBindings || (!program.definedModules.empty() && program.usesCompilerOptions);
    timings.time("import bodies", [&] { modules.importBodies(program); });
    reply.sideFiles = timings.time("side files", [&] { return draftSideFiles(request, program); });
    // The side files are of use even if the rest crashes.
    support::replaceFile(replyPath, encode(reply));
    if (request.generate) generate(request, program, threading, reply, timings);
  }
  // What is wrong with a module matters only if the file failed for it.
  for (const std::string &problem : reply.lowered ? std::vector<std::string>() : modules.problems())
    reply.remarks.push_back({{request.source, 1, 1}, ir::Outcome::Untranslated, problem});
  reply.timings = timings.entries();
  support::replaceFile(replyPath, encode(reply));
}

} // namespace
} // namespace f90cuda::translate

int main(int argc, char **argv) {
  using namespace f90cuda;
  const bool isLink = argc == 4 && std::string_view(argv[1]) == "--link";
  if (argc != 3 && !isLink) {
    std::cerr << "usage: f90cuda-translate [--link] REQUEST REPLY\nThis program is a part of f90cuda, which "
                 "runs it.\n";
    return 2;
  }
  // A thread's own arena grows a page at a time, by a system call each.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 16 << 20);
  int status = 0;
  // Long expressions and ELSE IF chains make deep trees.
  constexpr std::optional<unsigned> stackBytes = 512U << 20;
  llvm::thread(stackBytes, [&] {
    try {
      const std::string request = support::readFile(argv[argc - 2]);
      if (isLink)
        support::writeFile(argv[3],
                           encode(translate::finishWaitingLoops(translate::decodeLinkRequest(request))));
      else
        translate::translateFile(translate::decodeRequest(request), argv[2]);
    } catch (const std::exception &error) {
      std::cerr << error.what() << '\n';
      status = 1;
    }
  }).join();
  return status;
}
