// Designators as lists of named parts.
#pragma once

#include "ir/program.h"

namespace f90cuda::facts {

/// One name of a designator, with its subscripts: `a(i)%b` has the parts `a(i)` and `b`.
struct Part {
  const ir::Variable *variable = nullptr;
  std::vector<ir::ExprPtr> subscripts; ///< Empty for a scalar or a whole array.

  bool isArray() const { return variable->rank() > 0 || variable->shape == ir::Shape::AssumedRank; }
  /// Whether it stands for more than one element.
  bool hasRank() const;
};
using Path = std::vector<Part>;

/// A substring or a part of a complex number stands for the whole of its parent.
Path pathOf(const ir::ExprPtr &designator);
ir::ExprPtr designatorOf(const Path &path);
/// The first `count` parts, the last of them without its subscripts.
ir::ExprPtr wholeOf(const Path &path, std::size_t count);
/// The last pointer or allocatable part, or else the first. The parts from there on share one piece of
/// storage.
std::size_t storageStart(const Path &path);

bool hasVectorSubscript(const Path &path);
/// Whether the elements of this array may be spaced out, or run backwards.
bool mayBeStrided(const ir::Variable &array);
/// Whether its columns may be, although it is CONTIGUOUS: gfortran passes an associate name without a copy.
bool mayHaveStridedColumns(const ir::Variable &array);
/// Whether its last declared bound means nothing.
bool isOpenEnded(const ir::Variable &array);
/// Whether it is a scalar variable that lies in no array, unless it is a dummy.
bool isLoneScalar(const ir::ExprPtr &designator);
/// In the standard's sense.
bool isSimplyContiguous(const Path &path);

} // namespace f90cuda::facts
