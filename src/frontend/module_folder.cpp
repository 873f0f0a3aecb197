#include "frontend/module_folder.h"

#include "frontend/unsupported.h"
#include "modfile/flang_module.h"
#include "support/files.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace f90cuda::frontend {
namespace {

bool consume(std::string_view &text, std::string_view prefix) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool isNameCharacter(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '$'; }

std::string consumeName(std::string_view &text) {
  consume(text, "");
  std::string name{text.begin(), std::ranges::find_if_not(text, isNameCharacter)};
  text.remove_prefix(name.size());
  return name;
}

} // namespace

ModuleFolder::ModuleFolder(const Options &options)
    : options_(options), folder_(options.workFolder + "/used"), intrinsicFolder_(folder_ + "/intrinsic") {
  std::error_code error;
  std::filesystem::create_directories(intrinsicFolder_, error);
  if (error) throw UnsupportedFile{{}, "cannot create '" + intrinsicFolder_ + "': " + error.message()};
  require("__fortran_builtins", ModuleNature::Intrinsic, {});
}

void ModuleFolder::require(const std::string &name, ModuleNature nature, const ir::Location &where) {
  const bool mustBeIntrinsic = nature == ModuleNature::Intrinsic;
  if (!mustBeIntrinsic && (defined_.contains(name) || provided_.contains(name))) return;
  if (nature != ModuleNature::NonIntrinsic && providedAsIntrinsic_.contains(name)) return;

  std::optional<std::string> text;
  if (nature != ModuleNature::NonIntrinsic)
    text = support::tryReadFile(options_.intrinsicModuleFolder + "/" + name + ".mod");
  const bool isOurs = text.has_value();
  if (!isOurs && options_.findModule && !name.starts_with("__")) text = options_.findModule(name);
  if (!text) throw UnsupportedFile{where, "no interface was found for module '" + name + "'"};

  // OMP_LIB and its like are intrinsic to gfortran, but come as ordinary module files.
  const bool isIntrinsic = isOurs || mustBeIntrinsic || name.starts_with("omp_lib");
  (isIntrinsic ? providedAsIntrinsic_ : provided_).insert(name);
  // This drops the checksums of the modules that it uses: findModule has decided what is current, and the
  // text that it gives for one of them need not be the text that Flang wrote.
  const std::string body = modfile::sourceOf(*text);
  const std::string path = (isIntrinsic ? intrinsicFolder_ : folder_) + "/" + name + suffix;
  if (!(std::ofstream{path, std::ios::binary} << modfile::withHeader(body, {}) << std::flush))
    throw UnsupportedFile{{}, "cannot write '" + path + "'"};
  requireUsedBy(body, where);
}

/// A module file has one statement a line, in lower case.
void ModuleFolder::requireUsedBy(const std::string &text, const ir::Location &where) {
  std::istringstream lines{text};
  for (std::string line; std::getline(lines, line);) {
    std::string_view rest = line;
    const std::string keyword = consumeName(rest);
    if (keyword == "use") {
      ModuleNature nature = ModuleNature::Unspecified;
      if (consume(rest, ","))
        nature = consumeName(rest) == "intrinsic" ? ModuleNature::Intrinsic : ModuleNature::NonIntrinsic;
      consume(rest, "::");
      if (const std::string name = consumeName(rest); !name.empty()) require(name, nature, where);
    } else if (keyword == "submodule" && consume(rest, "(")) {
      const std::string ancestor = consumeName(rest);
      require(ancestor, ModuleNature::NonIntrinsic, where);
      if (consume(rest, ":")) require(ancestor + "-" + consumeName(rest), ModuleNature::NonIntrinsic, where);
    }
  }
}

void ModuleFolder::define(const std::string &name, const ir::Location &where) {
  if (provided_.contains(name))
    throw UnsupportedFile{where, "module '" + name + "' is used before it is defined"};
  defined_.insert(name);
}

void ModuleFolder::publish() const {
  for (const std::string &name : defined_) {
    const std::string path = options_.workFolder + "/" + name + ".mod";
    std::error_code error;
    std::filesystem::rename(folder_ + "/" + name + suffix, path, error);
    if (error) throw UnsupportedFile{{}, "cannot write '" + path + "': " + error.message()};
  }
}

} // namespace f90cuda::frontend
