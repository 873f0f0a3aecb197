// The host program: the user's source with guards around regions and notices before host accesses.
#pragma once

#include "facts/threading.h"
#include "ir/launch_site.h"
#include "ir/remark.h"

namespace f90cuda::host {

struct HostCode {
  std::string fortran; ///< In the source's own form.
  /// C++ that stands alone, for the same object file: the markers of this file's procedures, and the weak
  /// references to those of its callees.
  std::string linkage;
  std::vector<ir::Remark> remarks;
};

/// `unit` is an identifier that no other object file of a program has. Of the `regions` that start at
/// one statement, an outer one comes before those in its original code.
HostCode generateHostCode(const ir::Program &program, const std::vector<ir::LaunchSite> &regions,
                          const std::string &unit, const facts::Threading &threading = {});

} // namespace f90cuda::host
