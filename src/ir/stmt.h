// The source's statements, one to one. Lowered code has its own, in loops/stmt.h.
#pragma once

#include "ir/expr.h"
#include "ir/source.h"

namespace f90cuda::ir {

struct Stmt;
using Body = std::vector<Stmt>;

enum class Kind : std::uint8_t {
  Assign,        ///< `target` = `value`, intrinsic. A defined assignment is a Call.
  PointerAssign, ///< `target` => `value`; `reads` holds any bounds.
  Call,          ///< `value` is a Call or an Intrinsic; `jumps` holds alternate returns.
  Do,            ///< `body` over ranges[0].
  While,         ///< `body` while `condition`, or for ever if that is null.
  Concurrent,    ///< `body` over `ranges`, where `condition` holds. `locals` has the LOCAL variables.
  Forall,        ///< Likewise, with FORALL's order of evaluation.
  If,            ///< `condition`, `body`, `otherwise`. ELSE IF is an If alone in `otherwise`.
  Where,         ///< The same shape as If.
  Select,        ///< SELECT CASE on `value`; `body` holds Cases.
  Case,          ///< `body`, if one of `reads` matches: values and Triplets. None for the default.
  SelectType,    ///< SELECT TYPE or RANK on `value`; `body` holds a Block for each alternative.
  Block,         ///< BLOCK (`locals`; `reads` for specification expressions) or ASSOCIATE (`associations`).
  Exit,          ///< Leaves the construct whose `id` is `construct`.
  Cycle,         ///< Goes to that loop's next iteration.
  Goto,          ///< To jumps[0]; or, with a `value`, to jumps[value - 1] if there is one.
  ArithmeticIf,  ///< To one of three `jumps`, by the sign of `value`.
  Return,        ///< `value` selects an alternate return.
  Stop,          ///< STOP or ERROR STOP; `reads`.
  Continue,      ///< Does nothing: CONTINUE, FORMAT, DATA.
  Io,            ///< Evaluates `reads`, may define `writes`, may take `jumps`. Lists may hold ImpliedDos.
  Allocate,      ///< Allocates `objects`; `reads` has bounds and SOURCE=, `writes` has STAT= and ERRMSG=.
  Deallocate,    ///< Of `objects`; `writes`.
  Nullify,       ///< Of `objects`.
  Unknown, ///< Not understood, and may do anything. `reads` has the designators seen, `jumps` the labels.
};

/// How a statement is written, where that matters for splicing code around it.
enum class Form : std::uint8_t {
  Plain,
  OneLine,     ///< An IF, WHERE or FORALL statement: the body shares its head. `part` is the body's text.
  ElseIf,      ///< Its tail is that of the whole construct.
  LabelledDo,  ///< `part` is the label in the head. Its tail is the terminal statement, perhaps a shared one.
  Declaration, ///< A FORMAT, DATA or NAMELIST statement, which is a Continue.
};

struct Range {
  const Variable *index = nullptr;
  ExprPtr first;
  ExprPtr last;
  ExprPtr step; ///< Never null.
};

struct Association {
  const Variable *name = nullptr;
  ExprPtr selector;
};

/// An expression that the statement's head evaluates once, unconditionally, so that a variable could stand
/// for it. `value` equals a subtree of the statement's expressions.
struct Subexpression {
  ExprPtr value;
  TextRange text;
};

struct Stmt {
  Kind kind = Kind::Unknown;
  Location location;
  int id = 0;    ///< Unique in the procedure, and positive.
  int label = 0; ///< A label on END DO or END SELECT, for one, becomes a Continue where control arrives.
  ExprPtr target;
  ExprPtr value;
  ExprPtr condition;
  std::vector<Range> ranges;
  Body body;
  Body otherwise;
  std::vector<ExprPtr> reads;
  std::vector<ExprPtr> writes;
  std::vector<ExprPtr> objects;
  std::vector<int> jumps;
  int construct = 0;
  std::vector<const Variable *> locals;
  std::vector<Association> associations;
  bool holdsOpenACC = false; ///< A directive inside it may be the first: see facts::startsOpenACCDevice.

  // The source text. A Continue that stands for a label on an END statement has no head.
  Form form = Form::Plain;
  StatementId head = noStatement;
  StatementId middle = noStatement; ///< ELSE or ELSEWHERE.
  StatementId tail = noStatement;   ///< The last source statement, which is the head if there is only one.
  TextRange part;
  TextRange conditionText; ///< Of an If or a While, without the parentheses.
  TextRange controlText;   ///< Of a While, all of `while (...)`; of a Concurrent, its locality specifiers.
  bool isNamed = false;    ///< A construct with a name.
  bool hasUse = false;     ///< A BLOCK with a USE statement.
  bool hasMold = false;    ///< An Allocate whose last `reads` is its MOLD=.
  std::vector<const Variable *> initializedLocals; ///< Those of a Concurrent's `locals` that are LOCAL_INIT.
  /// References to reduction intrinsics, and array expressions that are actual arguments. None holds another.
  std::vector<Subexpression> reductions;
  /// References to PURE functions with array results, in those or in an array assignment, from left to right.
  std::vector<Subexpression> arrayCalls;
};

} // namespace f90cuda::ir
