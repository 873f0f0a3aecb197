#include "store/module_search.h"

#include "modfile/expression_writer.h"
#include "modfile/flang_module.h"
#include "modfile/synthesis.h"
#include "store/importer.h"
#include "store/paths.h"
#include "store/side_file.h"
#include "support/files.h"

#include <algorithm>
#include <filesystem>

namespace f90cuda::store {
using namespace modfile;
namespace {

/// gfortran keeps its IEEE modules as files, but the front end has to see Flang's, which it recognises.
bool isIntrinsicModuleFile(const std::string &module, const std::string &folder) {
  return Entity{.module = module}.isOfIntrinsicModule() &&
         llvm::StringRef(folder).rtrim('/').ends_with("finclude");
}

/// What is on disk for one module.
struct ModuleFiles {
  std::string path; ///< Of gfortran's module file; empty if there is none.
  std::string bytes;
  std::optional<SideFile> sideFile;
};

/// NAME.smod is what the submodules of a module see of it: the private entities too.
std::string submoduleViewPath(const ModuleFiles &files) {
  return std::filesystem::path(files.path).replace_extension("smod");
}

/// The side file's hash covers NAME.mod, which a change to a private constant leaves as it was.
bool hasChangedPrivately(const ModuleFiles &files) {
  std::error_code absent;
  const auto changed = std::filesystem::last_write_time(submoduleViewPath(files), absent);
  return !absent && files.path.ends_with(".mod") &&
         changed > std::filesystem::last_write_time(sideFilePath(files.path), absent);
}

std::set<std::string> namesSeenBySubmodules(const ModuleFiles &files) {
  const std::optional<std::string> bytes =
      files.path.empty() ? std::nullopt : support::tryReadFile(submoduleViewPath(files));
  if (!bytes) return {};
  const Contents contents = readContents(decompress(*bytes));
  std::set<std::string> names;
  for (const auto &[name, entity] : contents.exports) names.insert(name);
  for (const auto &[name, generic] : contents.generics)
    if (isIdentifier(name)) names.insert(name);
  return names;
}

} // namespace

struct ModuleSearch::State {
  std::vector<std::string> folders;
  std::vector<std::string> problems;
  std::map<std::string, ModuleFiles> files;
  std::map<std::string, std::optional<Contents>> contents;
  std::map<std::string, std::optional<std::string>> texts;
  std::set<std::string> takenFromSideFiles;

  const ModuleFiles &filesOf(const std::string &module) {
    const auto [entry, isNew] = files.try_emplace(module);
    if (!isNew) return entry->second;
    for (const std::string &folder : folders) {
      const std::string path = (folder.empty() ? "" : folder + "/") + modFileName(module);
      const std::optional<std::string> bytes = support::tryReadFile(path);
      if (!bytes || isIntrinsicModuleFile(module, folder)) continue;
      entry->second = {path, *bytes,
                       parseSideFile(support::tryReadFile(sideFilePath(path)).value_or(""), *bytes)};
      break;
    }
    return entry->second;
  }

  void report(const std::string &module, const BadModuleFile &fault) {
    const std::string &path = filesOf(module).path;
    problems.push_back((path.empty() ? "module '" + module : "'" + path) + "' " + fault.what());
  }

  /// All that the files in reach say of a module whose own file was not installed. Flang reads a module only
  /// once, so this cannot wait to see which of those files the source uses.
  std::optional<Contents> gatherMissing(const std::string &module) {
    std::set<std::string> others;
    for (const std::string &folder : folders) {
      std::error_code error;
      for (std::filesystem::directory_iterator file(folder.empty() ? "." : folder, error), end; file != end;
           file.increment(error))
        if (file->path().extension() == ".mod") others.insert(file->path().stem());
    }
    std::optional<Contents> gathered;
    for (const std::string &other : others) {
      if (!mentions(filesOf(other), module)) continue;
      if (const Contents *known = contentsOf(other))
        gather(module, *known, gathered ? *gathered : gathered.emplace());
    }
    return gathered;
  }

  static bool mentions(const ModuleFiles &other, const std::string &module) {
    try {
      return decompress(other.bytes).find("'" + module + "'") != std::string::npos;
    } catch (const BadModuleFile &) {
      return false;
    }
  }

  const Contents *contentsOf(const std::string &module) {
    const auto [entry, isNew] = contents.try_emplace(module);
    try {
      if (isNew && filesOf(module).path.empty())
        entry->second = gatherMissing(module);
      else if (isNew)
        entry->second = readContents(decompress(filesOf(module).bytes));
    } catch (const BadModuleFile &fault) {
      report(module, fault);
    }
    return entry->second ? &*entry->second : nullptr;
  }

  bool isMet(const Need &need) {
    if (checksumOf(textOf(need.module).value_or("")) == need.checksum) return true;
    // If one source defined both modules, Flang knew the other by the checksum that it gave it itself.
    const std::optional<SideFile> &sideFile = filesOf(need.module).sideFile;
    return takenFromSideFiles.contains(need.module) && checksumOf(sideFile->flangModuleText) == need.checksum;
  }

  /// Flang's text only names what it takes from other modules, so it holds while their texts are unchanged.
  std::optional<std::string> textFromSideFile(const std::string &module) {
    const std::optional<SideFile> &sideFile = filesOf(module).sideFile;
    if (!sideFile || hasChangedPrivately(filesOf(module))) return std::nullopt;
    const std::vector<Need> needs = needsOf(sideFile->flangModuleText);
    if (!std::ranges::all_of(needs, [&](const Need &need) { return isMet(need); })) return std::nullopt;
    takenFromSideFiles.insert(module);
    return withHeader(sourceOf(sideFile->flangModuleText), needs);
  }

  std::optional<std::string> textFromGfortran(const std::string &module) {
    try {
      if (isSubmodule(module)) throw BadModuleFile("is a submodule without a current side file");
      const Contents *own = contentsOf(module);
      if (!own) return std::nullopt;
      const Synthesis synthesis = synthesize(module, *own, namesSeenBySubmodules(filesOf(module)),
                                             [&](const std::string &other) { return contentsOf(other); });
      std::vector<Need> needs;
      for (const std::string &used : synthesis.usedModules) {
        if (!textOf(used)) throw BadModuleFile("needs module '" + used + "', which cannot be read");
        needs.push_back({used, checksumOf(*textOf(used))});
      }
      problems.insert(problems.end(), synthesis.problems.begin(), synthesis.problems.end());
      return withHeader(synthesis.source, needs);
    } catch (const BadModuleFile &fault) {
      report(module, fault);
      return std::nullopt;
    }
  }

  const std::optional<std::string> &textOf(const std::string &module) {
    // The entry is empty while it is being made, which ends a circle of stale modules.
    const auto [entry, isNew] = texts.try_emplace(module);
    if (!isNew) return entry->second;
    entry->second = textFromSideFile(module);
    if (!entry->second) entry->second = textFromGfortran(module);
    return entry->second;
  }
};

ModuleSearch::ModuleSearch(std::vector<std::string> searchFolders)
    : state_(std::make_shared<State>(State{.folders = std::move(searchFolders)})) {}

std::optional<std::string> ModuleSearch::findModule(const std::string &name) {
  // A module without a file exists only if one that was found needs it.
  if (state_->filesOf(name).path.empty() && !state_->texts.contains(name)) return std::nullopt;
  return state_->textOf(name);
}

void ModuleSearch::importBodies(ir::Program &program) {
  Importer importer(program);
  // Importing appends the callees, which this loop then reaches.
  for (std::size_t i = 0; i < program.procedures.size(); ++i) {
    ir::Procedure &procedure = program.procedures[i];
    if (procedure.kind != ir::ProcedureKind::Module || procedure.hasBody || !procedure.obstacle.empty() ||
        std::ranges::count(program.definedModules, procedure.module) != 0)
      continue;
    const std::optional<SideFile> &sideFile = state_->filesOf(procedure.module).sideFile;
    const llvm::json::Object *entry = sideFile ? sideFile->procedures.getObject(procedure.name) : nullptr;
    if (!entry || !entry->getString("unit") || !entry->getString("fingerprint")) continue;
    try {
      auto unit = llvm::expectedToOptional(llvm::json::parse(*entry->getString("unit")));
      importer.import(std::move(unit).value_or(nullptr), entry->getString("fingerprint")->str(), procedure);
    } catch (const std::exception &error) {
      state_->problems.push_back("'" + procedure.name + "' of module '" + procedure.module +
                                 "' cannot be inlined: " + error.what());
    }
  }
}

const std::vector<std::string> &ModuleSearch::problems() const { return state_->problems; }

} // namespace f90cuda::store
