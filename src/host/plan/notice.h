// A notice as a designator with ranges for subscripts, and how one is moved, widened and merged.
#pragma once

#include "facts/modifications.h"

#include <optional>

namespace f90cuda::host {

struct Notice {
  /// Up to its storageStart, the subscripts are scalars. From there on every array has subscripts, each a
  /// scalar or a Triplet that is a hull: lowest, highest, no stride, and null for as far as the array goes.
  facts::Path path;
  facts::AccessMode mode = facts::AccessMode::Read;
  bool isSpeculative = false; ///< The program may never make the access, so subscripts have to be checked.
  std::vector<ir::ExprPtr>
      conditions;             ///< Give it only if these hold. They are safe to evaluate in this order.
  ir::ExprPtr ifScattered;    ///< Give it only if this designator is not contiguous.
  bool toEndOfObject = false; ///< It goes on beyond the array's declaration.
  bool around = false;        ///< A dummy's subscript is not known, and may reach all of its actual argument.
};

/// The notice to give just before the statement, which may change `modified` while it runs. Nothing if the
/// bytes cannot be named there.
std::optional<Notice> noticeFor(const facts::SourceAccess &access, const facts::Modifications &modified);
/// For all of a designator whose subscripts are safe to evaluate.
std::optional<Notice> noticeFor(const ir::ExprPtr &designator, facts::AccessMode mode);

/// The notice to give before a loop, in place of one in each iteration; `ranges` is empty for a DO WHILE.
/// `certain` says that the first iteration, if there is one, reaches the notice.
std::optional<Notice> hoisted(Notice notice, const std::vector<ir::Range> &ranges,
                              const facts::Modifications &modified, bool certain, bool mayEndEarly = false);

/// Whether the notice may mean other bytes once those have changed.
bool isAffected(const Notice &notice, const facts::Modifications &modified);
bool mentions(const Notice &notice, const ir::Variable *variable);
/// Whether giving `given` makes `wanted` needless.
bool covers(const Notice &given, const Notice &wanted);
/// Joins notices of the same or neighbouring elements, and puts them in an order in which they can be given.
std::vector<Notice> merged(const std::vector<Notice> &notices);

} // namespace f90cuda::host
