// What the user's flags mean for the Fortran in a file.
#pragma once

#include "driver/command_line.h"
#include "frontend/frontend.h"

namespace f90cuda::driver {

/// Which of -fNAME and -fno-NAME comes last.
bool isEnabled(const Flags &flags, const std::string &name, bool byDefault = false);
/// The last -std=, if it forbids GNU extensions.
std::optional<std::string> strictStandard(const Flags &flags);
/// Whether gfortran runs OpenACC and TARGET constructs on the host. It does not tell f951, so these must be
/// the user's own flags.
bool offloadsNothing(const Flags &given);

bool needsPreprocessing(const Flags &flags, const Input &source);
/// The options that change a program's meaning. Paths and folders are left empty.
frontend::Options dialectOf(const Flags &flags, const Input &source, int gfortranVersion);

/// The folder that gfortran searches first: that of the source, or of the one that it was preprocessed from.
std::string ownFolder(const Flags &flags, const Input &source);
/// Where gfortran looks for INCLUDE files, in order, given f951's flags.
std::vector<std::string> includeFolders(const Flags &flags, const Input &source);
/// Where it looks for the user's modules, after the current folder.
std::vector<std::string> moduleFolders(const Flags &flags, const Input &source);
/// The values of a flag, in order.
std::vector<std::string> valuesOf(const Flags &flags, std::initializer_list<std::string_view> names);
/// Where gfortran writes .mod files.
std::string moduleFolder(const Flags &flags);

} // namespace f90cuda::driver
