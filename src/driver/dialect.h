// What the user's flags mean for the Fortran in a file.
#pragma once

#include "driver/command_line.h"
#include "frontend/frontend.h"

namespace f90cuda::driver {

/// Which of -fNAME and -fno-NAME comes last.
bool isEnabled(const Flags &flags, const std::string &name, bool byDefault = false);
/// The last -std=, if it forbids GNU extensions.
std::optional<std::string> strictStandard(const Flags &flags);

bool needsPreprocessing(const Flags &flags, const Input &source);
/// The options that change a program's meaning. Paths and folders are left empty.
frontend::Options dialectOf(const Flags &flags, const Input &source, int gfortranVersion);

/// Where gfortran looks for INCLUDE files, in order. For modules it tries the current folder before these.
std::vector<std::string> searchFolders(const Flags &flags, const Input &source);
/// Where gfortran writes .mod files.
std::string moduleFolder(const Flags &flags);

/// A flag whose effect a kernel would not have.
struct Obstacle {
  std::string flag;
  /// Whether the front end still reads declarations as gfortran does, so that it can describe the modules.
  bool keepsInterfaces = false;
};

/// Of several, one that does not keep interfaces.
std::optional<Obstacle> findObstacle(const Flags &flags);

} // namespace f90cuda::driver
