// The module at the top of a translated file, with the runtime's interfaces and flags.
#pragma once

#include "host/editor.h"
#include "host/linkage.h"

namespace f90cuda::host {

class Support {
public:
  explicit Support(const std::string &unit);

  const std::string &moduleName() const { return moduleName_; }

  /// Puts the entity into the module: one of those in support.cpp, named without its prefix. Returns its full
  /// name.
  std::string require(const std::string &entity);
  void requireIntrinsic(const std::string &name) { intrinsics_.insert(name); }
  /// Returns the Fortran name of a launcher.
  std::string requireLauncher(const std::string &symbol);
  /// Where in `f90cuda_markers` a procedure's marker is, counting from 1.
  int markerIndex(const std::string &symbol);

  /// Empty if nothing was required.
  Lines module() const;
  LinkageNeeds linkageNeeds() const { return {moduleName_, tableSymbol(), callees_, entities_}; }

private:
  std::string tableSymbol() const { return "f90cuda1_markers_" + unit_; }

  std::string unit_;
  std::string moduleName_;
  std::set<std::string> entities_;
  std::set<std::string> intrinsics_;
  std::vector<std::string> launchers_;
  std::vector<std::string> callees_;
};

} // namespace f90cuda::host
