// What one compilation knows of the modules that other compilations made. See docs/modules.md.
#pragma once

#include "ir/program.h"

#include <optional>

namespace f90cuda::modules {

/// The modules in reach of one compilation. Each file is read at most once.
class Library {
public:
  /// The folders that may hold gfortran's .mod files, in gfortran's order of search.
  explicit Library(std::vector<std::string> searchFolders);

  /// The text of Flang's module file, for frontend::Options::findModule. A submodule is "ancestor-name".
  std::optional<std::string> findModule(const std::string &name);

  /// Gives the called module procedures of other files their bodies, and likewise those that they call.
  void importBodies(ir::Program &program);

  /// Why modules that exist could not be used: one sentence each, for remarks.
  const std::vector<std::string> &problems() const;

private:
  struct State;
  std::shared_ptr<State> state_;
};

/// DIR/name.mod gives DIR/.f90cuda/name.json, and DIR/ancestor@name.smod DIR/.f90cuda/ancestor@name.json.
std::string sideFilePath(const std::string &modFilePath);

/// The contents of the side file of a module that `program` defines.
std::string makeSideFile(const ir::Program &program, const std::string &module,
                         const std::string &flangModuleText, const std::string &modFileBytes);

/// A hash, in hexadecimal, of a procedure's IR and that of the internal procedures that it uses. It ignores
/// source positions, and is the same after importBodies.
std::string fingerprintOf(const ir::Procedure &procedure);

} // namespace f90cuda::modules
