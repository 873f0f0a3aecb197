// Fortran source to IR, by Flang's parser and semantics. Nothing outside this folder sees Flang.
#pragma once

#include "ir/directive_lines.h"
#include "ir/program.h"
#include "ir/remark.h"

#include <functional>
#include <optional>
#include <variant>

namespace f90cuda::frontend {

struct Options {
  std::string path; ///< Already preprocessed if it needs to be; line markers are honoured.
  bool fixedForm = false;
  int lineLength = 132; ///< 0 when unlimited.
  int defaultRealKind = 4;
  int doublePrecisionKind = 8;
  int defaultIntegerKind = 4;
  bool openMP = false; ///< Lines that start with "!$ " are code.
  ir::DirectiveDialect directives;
  bool reallocates = true; ///< An assignment may allocate its left side.
  bool inlinesMatmul = false;
  bool backslashEscapes = false;
  bool allSaved = false;       ///< -fno-automatic
  std::string compilerOptions; ///< What COMPILER_OPTIONS() gives under the user's own command.
  /// For INCLUDE files, in gfortran's order of search.
  std::vector<std::string> searchFolders;
  std::string intrinsicModuleFolder;
  /// An existing, empty folder of this compilation's own. Flang's module files for the modules that the
  /// source defines are left in it, as NAME.mod.
  std::string workFolder;
  /// Flang's module file for a module of another source, from its side file; nothing if there is no current
  /// one.
  std::function<std::optional<std::string>(const std::string &module)> findModule;
};

/// The program, or why the file has to go to gfortran as it is.
std::variant<std::unique_ptr<ir::Program>, ir::Remark> lower(const Options &options);

} // namespace f90cuda::frontend
