// What one compilation knows of the modules that other compilations made. See docs/internals/modules.md.
#pragma once

#include "ir/program.h"

#include <optional>

namespace f90cuda::store {

/// The modules in reach of one compilation. Each file is read at most once.
class ModuleSearch {
public:
  /// The folders that may hold gfortran's .mod files, in gfortran's order of search.
  explicit ModuleSearch(std::vector<std::string> searchFolders);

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

} // namespace f90cuda::store
