// The file that f90cuda keeps beside each of gfortran's module files.
#pragma once

#include "ir/program.h"

#include <llvm/Support/JSON.h>

#include <optional>
#include <string>

namespace f90cuda::store {

struct SideFile {
  std::string flangModuleText;
  /// By name: {"fingerprint", "unit"}. A unit is JSON within a string, because few are ever needed.
  llvm::json::Object procedures;
};

/// The contents of the side file of a module that `program` defines.
std::string makeSideFile(const ir::Program &program, const std::string &module,
                         const std::string &flangModuleText, const std::string &modFileBytes);

/// A hash, in hexadecimal, of a procedure's IR and that of the internal procedures that it uses. It ignores
/// source positions, and is the same after importBodies.
std::string fingerprintOf(const ir::Procedure &procedure);

/// Nothing unless `bytes` are intact, of this compiler's format, and made for these `modFileBytes`.
std::optional<SideFile> parseSideFile(std::string_view bytes, std::string_view modFileBytes);

} // namespace f90cuda::store
