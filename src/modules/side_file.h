// Reading the file that makeSideFile wrote beside one of gfortran's module files.
#pragma once

#include <llvm/Support/JSON.h>

#include <optional>
#include <string>

namespace f90cuda::modules {

struct SideFile {
  std::string flangModuleText;
  /// By name: {"fingerprint", "unit"}. A unit is JSON within a string, because few are ever needed.
  llvm::json::Object procedures;
};

/// Nothing unless `bytes` are intact, of this compiler's format, and made for these `modFileBytes`.
std::optional<SideFile> parseSideFile(std::string_view bytes, std::string_view modFileBytes);

} // namespace f90cuda::modules
