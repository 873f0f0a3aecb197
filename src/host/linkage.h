// The C++ that goes into a translated file's object: what says that its procedures are aware, and what finds
// that out about the procedures of others.
#pragma once

#include "host/survey.h"

namespace f90cuda::host {

/// The byte at a marker symbol. The first three are those of f90cuda::Marker. A routine of the library table
/// has no such symbol: its callers put Library in their own tables.
enum class Marker : std::uint8_t { Aware = 1, Sealed = 2, ReadsLeadingElements = 3, Library = 4 };

/// What the Fortran side of a file has asked of its linkage.
struct LinkageNeeds {
  std::string module;               ///< The support module, whose separate procedures are defined here.
  std::string table;                ///< The symbol of `f90cuda_markers`.
  std::vector<std::string> callees; ///< The symbols whose markers it holds.
  std::set<std::string> entities;   ///< Of the support module.
};

/// Empty if the file needs none.
std::string makeLinkage(const ir::Program &program, const Survey &survey, const LinkageNeeds &needs);

} // namespace f90cuda::host
