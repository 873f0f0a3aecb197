// The C++ that goes into a translated file's object: the markers of its procedures, and the tables from which
// the runtime finds out about the procedures of others. f90cuda/abi/units.h defines them.
#pragma once

#include "f90cuda/abi/symbols.h"
#include "host/plan/file_summary.h"

namespace f90cuda::host {

/// A callee in another file, with the letters of some calls' arguments.
struct MarkerKey {
  std::string symbol;
  std::string actuals;
  bool asksIfQuiet = false;
  bool operator==(const MarkerKey &) const = default;
};

/// What the Fortran side of a file has asked of its linkage.
struct LinkageNeeds {
  std::string module; ///< The interface module, whose separate procedures are defined here.
  std::string unit;
  std::vector<MarkerKey> callees;   ///< Those whose markers `f90cuda_markers` holds.
  std::vector<std::string> actuals; ///< Of the calls whose callees are chosen at run time.
  int flags = 0;                    ///< The size of `f90cuda_declared`.
  std::set<std::string> entities;   ///< Of the interface module.
  std::vector<std::string> waitingLaunchers;
  bool hidesCalls = false; ///< It has calls around which nothing could be added.

  std::string markersSymbol() const { return runtimeSymbol("markers_" + unit); }
  std::string flagsSymbol() const { return runtimeSymbol("declared_" + unit); }
};

/// Empty if the file needs none.
std::string makeLinkage(const ir::Program &program, const FileSummary &file, const LinkageNeeds &needs);

} // namespace f90cuda::host
