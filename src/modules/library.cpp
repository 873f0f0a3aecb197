#include "modules/flang_module.h"
#include "modules/importer.h"
#include "modules/modules.h"
#include "modules/side_file.h"

#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>

namespace f90cuda::modules {
namespace {

std::optional<std::string> readFile(const std::string &path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer) return std::nullopt;
  return (*buffer)->getBuffer().str();
}

std::string fileNameOf(std::string module) {
  const std::size_t dash = module.find('-');
  return dash == std::string::npos ? module + ".mod" : module.replace(dash, 1, "@") + ".smod";
}

/// The files of one module.
struct Files {
  std::string path; ///< Of gfortran's module file; empty if there is none.
  std::optional<SideFile> sideFile;
};

} // namespace

struct Library::State {
  std::vector<std::string> folders;
  std::vector<std::string> problems;
  std::map<std::string, Files> files;
  std::map<std::string, std::optional<std::string>> texts;

  const Files &filesOf(const std::string &module) {
    const auto [entry, isNew] = files.try_emplace(module);
    if (!isNew) return entry->second;
    for (const std::string &folder : folders) {
      const std::string path = (folder.empty() ? "" : folder + "/") + fileNameOf(module);
      const std::optional<std::string> bytes = readFile(path);
      if (!bytes) continue;
      entry->second = {path, parseSideFile(readFile(sideFilePath(path)).value_or(""), *bytes)};
      break;
    }
    return entry->second;
  }

  bool isCurrent(const std::string &text) {
    return !checksumOf(text).empty() && std::ranges::all_of(needsOf(text), [&](const Need &need) {
      return checksumOf(textOf(need.module).value_or("")) == need.checksum;
    });
  }

  const std::optional<std::string> &textOf(const std::string &module) {
    // The entry is empty while it is being made, which ends a circle of stale modules.
    const auto [entry, isNew] = texts.try_emplace(module);
    if (!isNew) return entry->second;
    const Files &found = filesOf(module);
    if (found.sideFile && isCurrent(found.sideFile->flangModuleText))
      entry->second = found.sideFile->flangModuleText;
    else if (!found.path.empty())
      problems.push_back("'" + found.path + "' has no current side file");
    return entry->second;
  }
};

Library::Library(std::vector<std::string> searchFolders)
    : state_(std::make_shared<State>(State{.folders = std::move(searchFolders)})) {}

std::optional<std::string> Library::findModule(const std::string &name) { return state_->textOf(name); }

void Library::importBodies(ir::Program &program) {
  Importer importer(program);
  // Importing appends the callees, which this loop then reaches.
  for (std::size_t i = 0; i < program.procedures.size(); ++i) {
    ir::Procedure &procedure = program.procedures[i];
    if (procedure.kind != ir::ProcedureKind::Module || procedure.hasBody || !procedure.obstacle.empty() ||
        std::ranges::count(program.definedModules, procedure.module) != 0)
      continue;
    const std::optional<SideFile> &sideFile = state_->filesOf(procedure.module).sideFile;
    const llvm::json::Object *entry = sideFile ? sideFile->procedures.getObject(procedure.name) : nullptr;
    if (!entry || !entry->get("unit") || !entry->getString("fingerprint")) continue;
    try {
      importer.import(*entry->get("unit"), entry->getString("fingerprint")->str(), procedure);
    } catch (const std::exception &error) {
      state_->problems.push_back("'" + procedure.name + "' of module '" + procedure.module +
                                 "' cannot be inlined: " + error.what());
    }
  }
}

const std::vector<std::string> &Library::problems() const { return state_->problems; }

} // namespace f90cuda::modules
