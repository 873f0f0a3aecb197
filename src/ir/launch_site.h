// What the host program needs to know to call a region's launcher.
#pragma once

#include "ir/program.h"

#include <optional>

namespace f90cuda::ir {

/// Something of the host program's that a region uses, described to the launcher as 64-bit words.
struct Operand {
  /// What must exist (be present, allocated, associated, within bounds) for `words` to be evaluated. If it
  /// does not, they are all zero. Its subscripts are made of constants and scalars that always exist.
  ExprPtr object;
  /// Integer expressions: Address of a scalar or an element, LowerBound, UpperBound. An Address may name an
  /// element outside the bounds, which is how strides are measured.
  std::vector<ExprPtr> words;
  bool mayMove = false; ///< The original code may reallocate it.
  /// A local scalar, of which the launcher gets a copy. Once its address is taken, gfortran keeps a variable
  /// in memory, and makes no tail call.
  bool isCopied = false;
  bool isWritten = false;
};

/// After the launcher has run, two words for each of these say whether it is to be aimed, and at which
/// element.
struct AimedPointer {
  ExprPtr pointer;
  ExprPtr array;
};

/// A call that the host makes before the launch, into an allocatable array that the region reads in its
/// place.
struct KeptCall {
  Subexpression call;
  const Variable *result = nullptr;
};

/// Statements, or one reduction in a statement, that a launcher can run in place of the original code.
/// It is plain data: it points at no statement, and at nothing but what the Program owns.
struct LaunchSite {
  std::string launcher; ///< `void launcher(std::int64_t *words, std::int32_t *status)`, with C linkage.
  const Procedure *procedure = nullptr;
  /// The `id`s of two of the procedure's statements. first..last are neighbours in one Body, which no jump
  /// enters or leaves when the launcher runs them; only `first` may have a label.
  int first = 0;
  int last = 0;
  /// If set, the region only computes this part of `first`, into `result`, which the host program declares (a
  /// scalar, or an array of constant bounds) and puts in its place.
  std::optional<Subexpression> reduction;
  const Variable *result = nullptr;
  /// Keeping a result costs a copy, so a site with these is tried only while a device is in use.
  std::vector<KeptCall> kept;
  std::vector<Operand> operands;
  std::vector<AimedPointer> aimedPointers;
  ExprPtr reallocated; ///< The allocatable left side of an assignment, if the launcher may ask to reshape it.
  /// An integer estimate of the operations, cheap and safe to evaluate at the site. The launcher is called
  /// only if this reaches f90cuda2_least_work. Null if it is to be called only while data is on the device.
  ExprPtr work;
  bool workIsGuessed = false; ///< The trips of some of its loops are not known beforehand.
  /// Its launcher declines, unless the link replaces it. `work` then counts iterations, which the link
  /// weighs.
  bool waitsForLink = false;
};

} // namespace f90cuda::ir
