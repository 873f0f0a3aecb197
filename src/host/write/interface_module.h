// The module at the top of a translated file, with the runtime's interfaces and flags.
#pragma once

#include "host/write/lines.h"
#include "host/write/linkage.h"

namespace f90cuda::host {

class InterfaceModule {
public:
  explicit InterfaceModule(const std::string &unit);

  const std::string &moduleName() const { return needs_.module; }

  /// Puts the entity into the module: one of those in interface_module.cpp, named without its prefix. Returns
  /// its full name.
  std::string require(const std::string &entity);
  void requireIntrinsic(const std::string &name) { intrinsics_.insert(name); }
  /// Returns the Fortran name of a launcher.
  std::string requireLauncher(const std::string &symbol);
  /// Returns the Fortran name of the weight of a launcher that waits for the link.
  std::string requireWeight(const std::string &launcher);
  /// Returns the name of a subroutine that copies its second array to its first, wherever the data is
  /// current. "copy" takes a new array, and "keep" allocates one.
  std::string requireArrayRoutine(const std::string &name, const std::string &type, int rank);
  /// Where in `f90cuda_markers` a procedure's marker is, counting from 1.
  int markerIndex(const MarkerKey &callee);
  /// What `f90cuda_is_aware` takes for the letters of a call's arguments.
  int actualsIndex(const std::string &letters);
  /// An element of `f90cuda_declared`.
  int newFlag() { return ++needs_.flags; }

  /// Empty if nothing was required.
  Lines module() const;
  const LinkageNeeds &linkageNeeds() const { return needs_; }

private:
  LinkageNeeds needs_;
  std::set<std::string> intrinsics_;
  std::vector<std::string> launchers_;
  std::vector<std::pair<std::string, int>> arrayTypes_; ///< With their ranks.
};

} // namespace f90cuda::host
