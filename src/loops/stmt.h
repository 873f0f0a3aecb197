// The statements of lowered code: scalar assignments, loops, branches and jumps, with no calls and no array
// expressions.
#pragma once

#include "loops/expr.h"
#include "loops/match.h"
#include "loops/refusal.h"

#include <array>
#include <optional>

namespace f90cuda::loops {

struct Stmt;
using Body = std::vector<Stmt>;

struct Assign {
  ExprPtr target; ///< A scalar or an element.
  ExprPtr value;
};

/// Adds to an element to which other iterations may be adding. Only in finished kernels.
struct Accumulate {
  ExprPtr element;
  ExprPtr increment;
};

/// What a `!f90cuda` comment says of a loop; or that it only copies a work array for the last iteration, and
/// so is no reason to split a nest.
enum class Mark : std::uint8_t { None, Serial, Parallel, Incidental };

/// The first `depth` loops of a perfect nest, skewed so that no dependence points backwards along any of
/// them.
struct Wavefront {
  int depth = 0;
  int skew = 0;        ///< Each skewed loop counts its own trips, plus this much of each one around it.
  VariableList arrays; ///< Those whose dependences it keeps.
};

/// The first `depth` loops of a perfect nest, whose iterations a team's threads share between two barriers.
struct Sharing {
  int depth = 1;
  ExprPtr condition; ///< On the nest's own invariants. If it is false, one thread runs the nest in order.
};

struct Do {
  Range range;
  Body body;
  int id = 0; ///< Names its scope in Symbols. Loops that were made from one share it.
  Mark mark = Mark::None;
  /// The language, or the pass that made it, says that its iterations are independent.
  bool isIndependent = false;
  /// Arrays of which each iteration stores different elements, though no subscript shows it.
  VariableList distinctStores;
  /// Arrays of which each iteration stores its own element, and reads others at places that it looks up.
  VariableList readByLevels;
  std::optional<Wavefront> wavefront;
  std::optional<Sharing> sharing; ///< Only in a kernel for teams.
  /// No iteration uses what another stores, though scalars may be carried.
  bool isVectorizable = false;
  /// It only tests or copies for the sake of other loops, and the original code has nothing like it.
  bool isPreparation = false;
  bool addsMatmulTerms = false;    ///< Which gfortran does far more quickly.
  std::vector<ExprPtr> prefetches; ///< Elements that each trip asks for, which need not exist.
  int unroll = 0;                  ///< How many times nvcc must unroll it, or 0 to let it choose.
};

struct While {
  ExprPtr condition; ///< Null if only a jump ends it.
  Body body;
  int id = 0;
  int unroll = 0;
};

struct If {
  ExprPtr condition;
  std::array<Body, 2> branches;

  Body &branch(bool holds) { return branches[holds ? 0 : 1]; }
  const Body &branch(bool holds) const { return branches[holds ? 0 : 1]; }
  Body &taken() { return branches[0]; }
  const Body &taken() const { return branches[0]; }
  Body &otherwise() { return branches[1]; }
  const Body &otherwise() const { return branches[1]; }
};

struct Label {
  int id = 0;
};

struct Goto {
  int label = 0;
};

/// Undoes the region, and leaves it to the original code.
struct Abandon {
  /// Unless the branch is surely rare: why the region is refused if the launcher cannot test for the branch
  /// beforehand. Simplification resolves these.
  std::optional<Refusal> refusal;
  bool isWarning = false;   ///< The branch prints a message. It is taken to be rare if data decides it.
  bool onlyWatches = false; ///< The original code goes on from here, so later iterations are no speculation.
};

/// The extents of a temporary, which are final only once scalars have been substituted. Simplification moves
/// them into the array's bounds.
struct DeclareTemporary {
  const Variable *array = nullptr;
  std::vector<ExprPtr> extents;
};

/// Asks the host to give the left side of the region's assignment new bounds, and to call again.
struct Reallocate {
  std::vector<Bounds> bounds;
};

/// The three elements give its address and its strides.
struct Matrix {
  ExprPtr rows;
  ExprPtr columns;
  ExprPtr corner;
  ExprPtr below;
  ExprPtr beside;
};

struct Matmul {
  Matrix product;
  Matrix left;
  Matrix right;
  bool mayAbandon = false; ///< Where the order of its sums could decide whether they overflow.
};

struct RandomFill {
  ExprPtr first; ///< An element of a contiguous array.
  ExprPtr count;
};

/// Replaces `count` elements of a temporary, and one more, by the sum of those before each.
struct ExclusiveScan {
  ExprPtr first;
  ExprPtr count;
};

using Routine = Choice<Matmul, RandomFill, ExclusiveScan>;

/// Work for one of the runtime's own kernels. Never in a loop.
struct LibraryCall {
  Routine routine;
  /// The same work as plain loops, from which the analyses learn what it reads and writes. A scan has none,
  /// for the loops before and after it use all of its array.
  Body loops;
};

struct Stmt : Choice<Assign, Accumulate, Do, While, If, Label, Goto, Abandon, DeclareTemporary, Reallocate,
                     LibraryCall> {
  Location location;
};

/// A statement that is known to be a Do.
class Loop {
public:
  explicit Loop(const Stmt &stmt) : stmt_(&stmt), node_(&stmt.get<Do>()) {}
  explicit Loop(Stmt &&) = delete;

  const Do *operator->() const { return node_; }
  const Stmt &stmt() const { return *stmt_; }
  const Location &location() const { return stmt_->location; }
  const Variable *index() const { return node_->range.index; }
  bool operator==(const Loop &) const = default;

private:
  const Stmt *stmt_;
  const Do *node_;
};

/// A view of a body, of neighbours in one, or of a single statement.
class Statements : public std::span<const Stmt> {
public:
  Statements() = default;
  Statements(const Body &body) : span(body) {}
  Statements(const Stmt &stmt) : span(&stmt, 1) {}
  Statements(Loop loop) : Statements(loop.stmt()) {}
  Statements(std::span<const Stmt> statements) : span(statements) {}
  template <class Iterator> explicit Statements(Iterator first, Iterator last) : span(first, last) {}
};

Stmt makeAssign(const Location &location, ExprPtr target, ExprPtr value);
Stmt makeDo(const Location &location, Range range, Body body, int id = 0);
Stmt makeIf(const Location &location, ExprPtr condition, Body taken, Body otherwise = {});
Stmt makeLabel(int id);
Stmt makeGoto(int label);
Stmt makeAbandon(std::optional<Refusal> refusal = std::nullopt);
/// `if (condition) abandon`
Stmt makeAbandonIf(const Location &location, ExprPtr condition,
                   std::optional<Refusal> refusal = std::nullopt);
/// A copy of `loop`, with its id and its marks, around other statements.
Stmt withBody(Loop loop, Body body);
void append(Body &body, Body more);

/// Null unless it assigns a scalar.
const Assign *asScalarAssign(const Stmt &stmt);
/// The id of a Do or a While; 0 for other statements.
int loopIdOf(const Stmt &stmt);

} // namespace f90cuda::loops
