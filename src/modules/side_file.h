// Reading the file that makeSideFile wrote beside one of gfortran's module files.
#pragma once

#include <llvm/Support/JSON.h>

#include <optional>
#include <string>

namespace f90cuda::modules {

struct SideFile {
  std::string flangModuleText;
  llvm::json::Object procedures; ///< By name: {"fingerprint", "unit"}.
};

/// Nothing unless `bytes` are intact, of this compiler's format, and made for these `modFileBytes`.
std::optional<SideFile> parseSideFile(std::string_view bytes, std::string_view modFileBytes);

} // namespace f90cuda::modules
