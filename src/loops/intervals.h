// Expressions over intervals, with which a launcher bounds subscripts and trips before it runs anything.
#pragma once

#include "loops/expr.h"

namespace f90cuda::loops {

/// The values that an integer may take.
struct IntervalExpr {
  enum class Op : std::uint8_t {
    Anything,
    Exactly, ///< `value`, which is precomputable.
    Named,   ///< `name`, which an enclosing part of the footprints defines.
    Loop,    ///< Those of the index of a loop with the first, last and step in `args`.
    Wrapped, ///< What is left of args[0] after an overflow of `type`.
    Negate,
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Mod,
    Modulo,
    Abs,
    Either,
  };

  Op op = Op::Anything;
  std::vector<IntervalExpr> args;
  ExprPtr value;
  std::string name;
  Type type;
};

struct IntervalRange {
  IntervalExpr first;
  IntervalExpr last;
  IntervalExpr step;
};

/// A precomputable part plus a multiple of each of some named intervals. Both its ends are reached.
struct AffineInterval {
  struct Term {
    std::string name;
    ExprPtr factor;
  };
  std::vector<Term> terms;
  ExprPtr rest;
};

} // namespace f90cuda::loops
