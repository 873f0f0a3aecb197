// What the compiler knows of intrinsics. The table is intrinsics.def. The file that includes Flang's headers
// does not include this one, so a new row does not rebuild it.
#pragma once

#include "ir/expr.h"

#include <concepts>
#include <string_view>

namespace f90cuda::ir {

enum class Intrinsic : std::uint8_t {
#define INTRINSIC(id, ...) id,
#include "ir/intrinsics.def"
#undef INTRINSIC
  Unlisted, ///< Also stands for an expression that is no intrinsic.
};

/// What a region makes of it.
enum class IntrinsicFamily : std::uint8_t {
  Exact,   ///< Elemental. Every target gives gfortran's bits, if the arguments are not complex.
  Rounded, ///< Elemental. A target may round differently.
  Existence,
  ShapeInquiry,
  Rearranging,
  Shifting,
  Packing,
  MatrixProduct,
  Reduction,
  HostOnly,    ///< No kernel evaluates it.
  LoweredOnly, ///< Passes make it, and Fortran has no name for it.
  SpeculationCheck,
};

/// What it does to its arguments, when the host evaluates it.
enum class ArgumentEffect : std::uint8_t {
  Reads,
  Inquires,    ///< It uses only the descriptor or the address of the first, and reads the others.
  InquiresAll, ///< It uses only their descriptors or addresses.
  Rebinds,     ///< It changes which storage the first two name, and touches none of it.
  Writes,      ///< It may read and write them. So may any subroutine that is listed as Reads, or not at all.
  Times,       ///< Likewise, and it reads a clock.
};

struct IntrinsicInfo {
  Intrinsic id = Intrinsic::Unlisted;
  std::string_view name;
  IntrinsicFamily family = IntrinsicFamily::HostOnly;

  bool isCheap = false;         ///< It costs no more than an addition.
  bool evaluatesAll = false;    ///< gfortran evaluates each scalar argument exactly once.
  bool hasOneType = false;      ///< Its arguments are converted to the type of its result.
  bool takesKind = false;       ///< Its arguments after the first only give the type of its result.
  bool mayOmitLater = false;    ///< Its arguments after the second may be absent at run time.
  bool isRemainder = false;     ///< It divides by its second argument, and so may trap.
  bool isTypedByResult = false; ///< The runtime's function takes the result's type as a template argument.
  bool returnsInt = false;      ///< The runtime's function returns an int, whatever the default kind is.

  // The positions of optional arguments, or -1.
  int dim = -1;
  int mask = -1;
  int back = -1;

  // For host code.
  ArgumentEffect effect = ArgumentEffect::Reads;
  bool isRepeatable = false; ///< A notice's subscript may evaluate it a second time.
  bool mayBeOwnRegion =
      false; ///< A reduction that a region may compute for any statement: see Subexpression.
};

const IntrinsicInfo &infoOf(Intrinsic id);
const IntrinsicInfo &infoOf(std::string_view name);
const IntrinsicInfo &infoOf(const Expr &expr);
inline Intrinsic intrinsicOf(const Expr &expr) { return infoOf(expr).id; }

/// Whether the node itself is a reference to one of them.
bool calls(const Expr &expr, std::same_as<Intrinsic> auto... ids) {
  return expr.op == Op::Intrinsic && ((expr.name == infoOf(ids).name) || ...);
}

ExprPtr intrinsic(Intrinsic id, Type type, std::vector<ExprPtr> args);

} // namespace f90cuda::ir
