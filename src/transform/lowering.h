// The state shared by the files that implement lower.h.
#pragma once

#include "ir/build.h"
#include "ir/walk.h"
#include "transform/flatten.h"
#include "transform/lower.h"

#include <span>
#include <utility>

namespace f90cuda::transform {

using Subscripts = std::vector<ir::ExprPtr>;

/// A scalar or an array whose elements are worked out on demand, so that expressions need no temporaries.
struct Value {
  ir::Type type;
  std::vector<ir::ExprPtr> lowers;
  std::vector<ir::ExprPtr> extents; ///< The last is null for an assumed-size array.
  /// An element: a path if `isVariable`, or else a lowered expression. It may first add statements to the
  /// body.
  std::function<ir::ExprPtr(const Subscripts &, ir::Body &)> at;
  bool isVariable = false;
  bool strided = false; ///< Its elements lie at even steps in memory.
  bool costly = false;  ///< Each element takes a loop.
  /// For an element or a section passed to a dummy of another shape: its array, and where in that it starts.
  std::shared_ptr<const Value> parent;
  Subscripts start;
  ir::ExprPtr whole;  ///< The path, if it is all of a variable or component.
  ir::ExprPtr origin; ///< The path of what it stands for, if that may be absent or unallocated.
  const ir::Procedure *procedure = nullptr; ///< For a procedure that is passed as an argument.

  int rank() const { return static_cast<int>(extents.size()); }
};

/// Whether its value may change with a store to an array, or each time that it is evaluated.
bool isUnstable(const ir::ExprPtr &lowered);

/// Whether it may stand for a whole array whose lower bounds are not 1: a named constant that was folded, or
/// an array that an assignment converts.
bool mayHideBounds(const ir::ExprPtr &expr);

/// The extents of two arrays of one shape, or of an array and a scalar. Either may show that one is short.
std::vector<ir::ExprPtr> conformed(std::vector<ir::ExprPtr> extents, const std::vector<ir::ExprPtr> &others);

/// Null if the reference has none there.
ir::ExprPtr argument(const ir::Expr &call, std::size_t position);

class Lowering {
public:
  explicit Lowering(Draft &draft) : draft_(draft), flattener_(draft) {}
  void run(const std::vector<const ir::Stmt *> &statements);

private:
  using Fill = std::function<void(const Subscripts &offsets, ir::Body &)>;
  /// Gives an element's mask, or null.
  using Mask = std::function<ir::ExprPtr(const Subscripts &offsets, ir::Body &)>;

  /// The names and labels of the region itself, or of one inlined call.
  struct Frame {
    const ir::Procedure *procedure = nullptr;
    std::map<const ir::Variable *, std::optional<Value>> bindings; ///< No value for an absent argument.
    std::map<int, int> labels;
    std::map<int, int> exits;
    std::map<int, int> cycles;
    int returnLabel = 0;
    analysis::VariableSet pinned; ///< Scalars that bindings were made from, and which must then not change.
  };

  /// An allocatable or a pointer that the region itself allocates or associates. It is known from there to
  /// the end of the enclosing construct.
  struct Held {
    std::optional<Value> value;
    int depth = -1;
    bool isUnallocated = false;
    analysis::VariableSet pinned;
  };

  // lower_statements.cpp
  void scope(const ir::Body &body, ir::Body &out);
  void statements(const ir::Body &body, ir::Body &out);
  void statement(const ir::Stmt &stmt, ir::Body &out);
  void declareLabels(const ir::Stmt &stmt);
  void jumpTo(const std::map<int, int> &labels, int key, ir::Body &out);
  ir::Body branch(const ir::Body &body);
  ir::Body iteration(const ir::Stmt &loop);
  void ifConstruct(const ir::Stmt &stmt, ir::Body &out);
  void doConstruct(const ir::Stmt &stmt, ir::Body &out);
  void whileConstruct(const ir::Stmt &stmt, ir::Body &out);
  void selectConstruct(const ir::Stmt &stmt, ir::Body &out);
  void blockConstruct(const ir::Stmt &stmt, ir::Body &out);
  void computedJump(const ir::Stmt &stmt, ir::Body &out);
  void intrinsicCall(const ir::Expr &call, ir::Body &out);
  ir::Stmt loop(ir::Range range, const std::function<void(ir::Body &)> &fill);

  // lower_arrays.cpp
  void assign(const ir::Stmt &stmt, ir::Body &out);
  void store(const Value &target, const Value &value, const Mask &mask, ir::Body &out);
  void copyElement(const Value &target, const Value &value, const Subscripts &offsets, ir::Body &out);
  void copyScalar(const ir::ExprPtr &target, const ir::ExprPtr &source, ir::Body &out);
  void copyComponents(const ir::ExprPtr &target, const ir::ExprPtr &source, ir::Body &out);
  void storeScalar(const ir::ExprPtr &target, const ir::ExprPtr &lowered, ir::Body &out);
  void reallocate(const ir::ExprPtr &target, const Value &value, ir::Body &out);
  void forEachElement(const std::vector<ir::ExprPtr> &extents, bool independent, ir::Body &out,
                      const Fill &fill);
  bool readsOtherIterations(const ir::Body &nest, std::size_t depth) const;

  // lower_where.cpp
  void whereConstruct(const ir::Stmt &stmt, const Value *outerMask, ir::Body &out);
  bool fusedWhere(const ir::Stmt &stmt, ir::Body &out);
  Fill maskedStatements(const ir::Body &body, ir::Body &out);

  // lower_forall.cpp
  void concurrentNest(const ir::Stmt &stmt, ir::Body &out, const Fill &fill);
  void concurrentConstruct(const ir::Stmt &stmt, ir::Body &out);
  void forallConstruct(const ir::Stmt &stmt, ir::Body &out);

  // lower_values.cpp
  Value value(const ir::ExprPtr &expr, ir::Body &out);
  ir::ExprPtr scalar(const ir::ExprPtr &expr, ir::Body &out);
  ir::ExprPtr subscript(const ir::ExprPtr &expr, ir::Body &out);
  ir::ExprPtr read(const Value &value, const Subscripts &subscripts, ir::Body &out);
  /// Offsets count from 0. A scalar ignores them.
  ir::ExprPtr readAt(const Value &value, const Subscripts &offsets, ir::Body &out);
  static Subscripts subscriptsAt(const Value &value, const Subscripts &offsets);
  static Value fromScalar(const ir::ExprPtr &lowered);
  static Value fromOffsets(ir::Type type, std::vector<ir::ExprPtr> extents,
                           std::function<ir::ExprPtr(const Subscripts &, ir::Body &)> element);
  static Value rebased(Value value, const std::vector<ir::ExprPtr> &lowers);
  static ir::ExprPtr sizeOf(const Value &value);
  static Subscripts unravel(ir::ExprPtr position, const std::vector<ir::ExprPtr> &extents);
  static ir::ExprPtr ravel(const Subscripts &offsets, const std::vector<ir::ExprPtr> &extents);
  Value elementwise(const ir::ExprPtr &expr, ir::Body &out);
  Value operand(const ir::ExprPtr &expr, bool ofArray, ir::Body &out);
  ir::ExprPtr saved(const ir::ExprPtr &lowered, const std::string &name, ir::Body &out);
  ir::ExprPtr stable(const ir::ExprPtr &lowered, ir::Body &out);
  ir::Variable &newTemporary(const std::string &name, ir::Type type);
  Value temporary(const std::string &name, ir::Type type, const std::vector<ir::ExprPtr> &extents,
                  ir::Body &out);
  Value materialized(const Value &value, ir::Body &out);

  // lower_designators.cpp
  const std::optional<Value> *binding(const ir::Variable *variable) const;
  Value fromPath(const ir::ExprPtr &path);
  Value variableValue(const ir::Variable *variable, ir::Body &out);
  Value componentOf(const Value &parent, const ir::Variable *member);
  Value section(const ir::Expr &expr, ir::Body &out);
  Value complexPart(const ir::ExprPtr &expr, ir::Body &out);

  // lower_constructors.cpp
  Value literal(const ir::ExprPtr &expr, ir::Body &out);
  Value literalItems(const ir::Type &type, std::span<const ir::ExprPtr> items, ir::Body &out);
  Value structure(const ir::Expr &expr, ir::Body &out);
  Value impliedDo(const ir::Type &type, const ir::ExprPtr &implied, ir::Body &out);
  Value constant(const ir::Variable &variable, ir::Body &out);

  // lower_texts.cpp
  /// Has a shape but no elements. Its `whole`, if any, is a constant or a path.
  Value text(const ir::ExprPtr &expr, ir::Body &out);
  ir::ExprPtr textsMatch(const ir::ExprPtr &left, const ir::ExprPtr &right, ir::Body &out);

  // lower_intrinsics.cpp
  Value intrinsicValue(const ir::ExprPtr &expr, ir::Body &out);
  ir::ExprPtr elementalIntrinsic(const ir::Expr &call, std::vector<ir::ExprPtr> args) const;
  Value existence(const ir::Expr &call, ir::Body &out);
  Value shapeInquiry(const ir::Expr &call, ir::Body &out);
  ir::ExprPtr optionalArgument(const ir::Expr &call, int position, ir::Body &out);
  Value matrixProduct(const ir::Expr &call, ir::Body &out);
  void randomNumber(const ir::ExprPtr &harvest, ir::Body &out);
  static int dimensionOf(const ir::ExprPtr &dim, int otherwise);
  static Value listOf(ir::Type type, const std::vector<ir::ExprPtr> &items);

  // lower_rearranging.cpp
  Value rearranged(const ir::Expr &call, ir::Body &out);
  Value shifted(const ir::Expr &call, ir::Body &out);
  Value shiftedAlongAny(const ir::Expr &call, std::size_t dimPosition, ir::Body &out);
  Value packed(const ir::Expr &call, ir::Body &out);

  // lower_reductions.cpp
  struct Reduced;
  Value reduction(const ir::Expr &call, ir::Body &out);
  ir::ExprPtr reduce(const ir::Expr &call, const Reduced &over, ir::Body &out);
  ir::ExprPtr extremeValue(const ir::Expr &call, const Reduced &over, ir::Body &out);
  ir::ExprPtr position(const ir::Expr &call, const Reduced &over, ir::Body &out);
  ir::ExprPtr norm(const ir::Expr &call, const Reduced &over, ir::Body &out);
  void visitReduced(const Reduced &over, ir::Body &out,
                    const std::function<void(const ir::ExprPtr &, const Subscripts &, ir::Body &)> &visit);

  // lower_calls.cpp
  Value call(const ir::Expr &expr, ir::Body &out);
  const ir::Procedure &calleeOf(const ir::Expr &call, ir::Body &out);
  Value inlineCall(const ir::Procedure &callee, int id, const std::vector<std::optional<Value>> &actuals,
                   ir::Body &out);
  void noteEffects(const ir::Expr &call, int id, const ir::Body &code);
  /// Runs `lower`, which lowers `head` and may return a condition. One function in it may change a variable,
  /// or draw random numbers, if nothing else there does the same or uses that variable.
  ir::ExprPtr allowingEffects(const ir::ExprPtr &head, ir::Body &out,
                              const std::function<ir::ExprPtr(ir::Body &)> &lower);
  void checkPins(const analysis::VariableSet &pinned, const ir::Body &body) const;

  // lower_arguments.cpp
  std::optional<Value> actual(const ir::ExprPtr &arg, ir::Body &out);
  void bindDummies(const std::vector<std::optional<Value>> &actuals, ir::Body &out);
  Value asType(Value actual, const ir::Variable &dummy);
  Value bindArray(const ir::Variable &dummy, const Value &actual, ir::Body &out);
  Value bindSequence(const Value &actual, const std::vector<ir::ExprPtr> &extents, ir::Body &out);
  bool mayRunOn(const Value &array);

  // lower_locals.cpp
  void declare(const ir::Variable &local, ir::Body &out);
  void initialize(const Value &object, ir::Body &out);
  void hold(const ir::ExprPtr &object, const std::function<std::optional<Value>()> &make);
  void allocation(const ir::Stmt &stmt, ir::Body &out);
  void allocate(const ir::ExprPtr &object, const Value &shape, ir::Body &out);
  void releaseHeld();
  bool keepsInitialValue(const ir::Variable &variable) const;

  Frame &frame() { return frames_.back(); }
  /// An argument that was left out of an inlined call.
  bool isAbsent(const ir::ExprPtr &expr) const;
  /// Whether it is present, allocated or associated.
  ir::ExprPtr exists(const Value &value);
  ir::Stmt set(const ir::ExprPtr &target, const ir::ExprPtr &value) const;

  Draft &draft_;
  Flattener flattener_;
  std::deque<Frame> frames_;
  std::vector<int> loops_; ///< The ids of the loops being filled.
  ir::Location location_;
  const ir::Stmt *only_ = nullptr; ///< The region's statement, if it has just one.
  /// The variable that the current array assignment stores into. Its elements are read before any is stored.
  const ir::Variable *beingAssigned_ = nullptr;
  /// Whether subscripts must keep the values that they have now, because a name is being bound.
  bool binding_ = false;
  int statementsLeft_ = 4000;
  int depth_ = 0; ///< The constructs and calls around the current statement.
  std::map<const ir::Variable *, Held> held_;
  std::set<const ir::Expr *> sureCalls_; ///< Those that the current statement makes exactly once.
  /// How often the function that changes a variable uses it. Null stands for the random numbers.
  std::map<const ir::Variable *, int> effects_;
};

/// Gives a variable a value for the length of a scope.
template <class T> class Scoped {
public:
  Scoped(T &variable, T value) : variable_(variable), old_(std::exchange(variable, std::move(value))) {}
  Scoped(const Scoped &) = delete;
  Scoped &operator=(const Scoped &) = delete;
  ~Scoped() { variable_ = std::move(old_); }

private:
  T &variable_;
  T old_;
};

} // namespace f90cuda::transform
