// Statements that allocate arrays. What has no value yet need not be uploaded, and a copy can be made where
// the original is.
#pragma once

#include "host/plan/file_summary.h"
#include "host/plan/notice.h"

namespace f90cuda::host {

/// A statement that copies arrays into new ones, spelled out so that the runtime can move their elements:
///
///     t = u  ->  t%n = u%n;  deallocate (t%a);  allocate (t%a(...));  call f90cuda_copy(u%a, t%a)
struct DeepCopy {
  struct Part {
    ir::ExprPtr target;
    ir::ExprPtr source;
  };
  Part whole;
  std::vector<Part> components; ///< Of intrinsic types. None if it is an ALLOCATE with SOURCE=.

  /// Whether the runtime copies this designator's elements.
  bool moves(const ir::ExprPtr &source) const;
};

std::optional<DeepCopy> planDeepCopy(const ir::Stmt &stmt, const ir::Procedure &procedure,
                                     const FileSummary &file);

/// The arrays that an ALLOCATE leaves without values.
std::vector<Notice> undefinedAfter(const ir::Stmt &stmt, const FileSummary &file);
/// Whether a local array has none on entry, and is large enough for that to matter.
bool startsUndefined(const ir::Variable &local);

} // namespace f90cuda::host
