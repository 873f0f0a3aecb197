// Expressions: immutable, shared, typed trees in which every conversion is explicit.
#pragma once

#include "ir/variable.h"

#include <complex>
#include <variant>

namespace f90cuda::ir {

enum class Op : std::uint8_t {
  Constant, ///< Scalar `value`.

  // Designators. `a(i)%b(2:n)` is Index(Component(Index(Variable a, i), b), Triplet(2, n, null)).
  Variable,  ///< `variable`.
  Component, ///< `variable` of args[0]. An inherited one is reached through its parent component.
  Index,     ///< args[0] with subscripts args[1...]: scalars, vectors or Triplets.
  Triplet,   ///< Lower, upper, stride; each may be null.
  Substring, ///< Parent, first, last; the last two may be null.
  RealPart,  ///< `z%re`.
  ImaginaryPart,

  // Inquiries about designator args[0], of indexType, which read none of its data. `dimension` counts from 0.
  LowerBound, ///< What the array is subscripted from: 1 unless args[0] is a whole array or component.
  UpperBound,
  Extent,
  Address, ///< Only in a region's operands.

  // Elemental operations. The operands have one type, except for an integer exponent.
  Convert,
  Parentheses,
  Negate,
  Not,
  Add,
  Subtract,
  Multiply,
  Divide,
  Power,
  Less,
  LessEqual,
  Equal,
  NotEqual,
  GreaterEqual,
  Greater,
  And,
  Or,
  Equivalent,
  NotEquivalent,

  /// Generic intrinsic `name`, in lower case; args in the standard's order, null where absent. Also "max" and
  /// "min" (any number of args), "cmplx" (two real parts), "real" and "aimag" (of a complex value), "concat".
  /// A procedure of an intrinsic module goes by its public name.
  Intrinsic,
  /// `procedure` with args in the order of its dummies, null where absent; the passed object is one of them.
  /// `callee` is null for a direct call. Otherwise `procedure` is only the interface, and `callee` designates
  /// the procedure pointer, the dummy procedure or, when `name` holds a binding's name, the polymorphic
  /// object.
  Call,
  ArrayLiteral,     ///< args, which may be arrays or ImpliedDos; `extents` if the rank is over 1.
  ImpliedDo,        ///< `variable` runs over args[0], args[1], args[2]; the values are args[3...].
  StructureLiteral, ///< One arg for each component of the type, null where there is none.
  ProcedureName,    ///< A procedure as an argument or a pointer's target: `procedure`, if it is known.
  Unknown,          ///< Not understood, and may do anything. args are the designators seen in it.
};

/// Integers and logicals use the first alternative. REAL(4) values are held exactly.
using Value = std::variant<std::int64_t, double, std::complex<double>, std::string>;

struct Expr {
  Op op = Op::Unknown;
  Type type;
  int rank = 0;
  std::vector<ExprPtr> args;
  const Variable *variable = nullptr;
  Value value;
  std::string name;
  int dimension = 0;
  std::vector<std::int64_t> extents;
  const Procedure *procedure = nullptr;
  ExprPtr callee;
};

} // namespace f90cuda::ir
