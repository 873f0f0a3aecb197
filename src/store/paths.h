// Where a module's files are. The driver uses this too, without the rest of the folder.
#pragma once

#include <filesystem>
#include <string>

namespace f90cuda::store {

/// Flang calls a submodule "ancestor-name".
inline bool isSubmodule(const std::string &module) { return module.find('-') != std::string::npos; }

/// gfortran's name.mod, or ancestor@name.smod.
inline std::string modFileName(std::string module) {
  return isSubmodule(module) ? module.replace(module.find('-'), 1, "@") + ".smod" : module + ".mod";
}

inline std::filesystem::path sideFolder(const std::filesystem::path &moduleFolder) {
  return moduleFolder / ".f90cuda";
}

/// DIR/name.mod gives DIR/.f90cuda/name.json, and DIR/ancestor@name.smod DIR/.f90cuda/ancestor@name.json.
inline std::string sideFilePath(const std::filesystem::path &modFile) {
  return sideFolder(modFile.parent_path()) / modFile.filename().replace_extension(".json");
}

} // namespace f90cuda::store
