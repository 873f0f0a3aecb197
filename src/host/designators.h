// Designators as lists of named parts, and what their types hold.
#pragma once

#include "ir/program.h"

namespace f90cuda::host {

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
/// Whether its last declared bound means nothing.
bool isOpenEnded(const ir::Variable &array);
/// Whether it is a scalar variable that lies in no array, unless it is a dummy.
bool isLoneScalar(const ir::ExprPtr &designator);
/// In the standard's sense.
bool isSimplyContiguous(const Path &path);

/// Whether an object of this type has a component, at any depth within its own storage, that `matches`.
bool holds(const ir::Type &type, bool (*matches)(const ir::Variable &));
bool holdsArrays(const ir::Type &type);
bool holdsDescriptors(const ir::Type &type);
/// Whether it has so few numbers that a caller gives the notice for it, as for a scalar.
bool isSmall(const ir::Type &type);
constexpr std::int64_t smallCount = 32;
constexpr std::int64_t largestSmallBytes = smallCount * 16;
/// The bytes of the numbers in a variable of constant shape, without padding; else 0.
double bytesOf(const ir::Variable &variable);
/// Whether destroying an object of this type may call a FINAL procedure.
bool mayFinalize(const ir::Type &type);

} // namespace f90cuda::host
