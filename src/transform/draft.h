// A region on its way from the user's statements to kernels.
#pragma once

#include "analysis/effects.h"
#include "facts/declarations.h"
#include "ir/program.h"
#include "transform/directives.h"

#include <exception>

namespace f90cuda::transform {

using facts::isPlain;
using facts::trustOf;

/// Why some statements cannot be a region. This is no error: they run as written.
struct Refusal : std::exception {
  explicit Refusal(std::string why) : reason(std::move(why)) {}
  const char *what() const noexcept override { return reason.c_str(); }
  std::string reason;
};

/// Data of the host program's. Kernels know no derived types: `bodies(i)%position(k)` is element (k, i) of an
/// array of its own, with strides that the launcher measures.
struct HostData {
  const ir::Variable *variable = nullptr; ///< What lowered code calls it.
  ir::ExprPtr designator;                 ///< A scalar, or the array's first element.
  std::vector<ir::ExprPtr> parts;         ///< The arrays that give the dimensions, the fastest first.
  Trust trust = Trust::True;
  bool contiguous = false;
  bool dense = false;     ///< Its first stride is one element.
  bool reshaped = false;  ///< A callee sees it in another shape.
  bool byAddress = false; ///< In a callee's COMMON block, which the host procedure has no name for.

  bool isAllocatable() const { return !parts.empty() && parts.back()->variable->allocatable; }
};

/// A bound of a host array, or whether a host object exists.
struct HostFact {
  const ir::Variable *variable = nullptr;
  ir::ExprPtr object;
  ir::ExprPtr inquiry; ///< The constant 1 for existence.
};

/// Scalars in which a CPU kernel counts how often a loop starts, and its trips.
struct TripCounters {
  const ir::Variable *starts = nullptr;
  const ir::Variable *trips = nullptr;
};

struct DraftOptions {
  bool strictFp = false;
  const Directives *directives = nullptr;
  /// Where a reduction's value goes. Even if it is an array, the launcher stores it on the host.
  const ir::Variable *result = nullptr;
  /// Whether the host procedure can name a designator.
  std::function<bool(const ir::ExprPtr &)> canName;
  /// Whether the host may use a variable's value after the region.
  std::function<bool(const ir::Variable *)> isLive;
  /// The same, if the region does not read what it left there on an earlier run.
  std::function<bool(const ir::Variable *)> isLiveElsewhere;
};

class Draft {
public:
  Draft(const ir::Procedure &host, DraftOptions settings) : procedure(host), options(std::move(settings)) {}

  const ir::Procedure &procedure;
  const DraftOptions options;
  ir::Body body;
  std::deque<HostData> data;
  std::vector<HostFact> facts;
  /// Elements that the launcher reads on the host before anything else, each as an assignment to a scalar.
  ir::Body peeks;
  /// What the launcher tests first. If one is false, the original code runs.
  std::vector<ir::ExprPtr> requirements;
  /// Whether those may well fail, so that the original code deserves regions of its own.
  bool doubtful = false;
  ir::ExprPtr reallocated;
  std::set<std::string> requiredSymbols; ///< Markers of the bodies that were taken from side files.
  /// For a temporary, the loops in each of whose iterations it starts undefined.
  std::map<const ir::Variable *, std::set<int>> freshIn;
  /// Temporaries that stand for locals which gfortran keeps from one call to the next.
  analysis::VariableList staticLocals;
  /// Whether the original code may leave a loop, so that kernels run iterations that it does not.
  bool speculates = false;
  /// Reductions that only watch others; see reordering.h.
  analysis::VariableSet watchingTotals;
  /// The results of ANY, ALL and FINDLOC, which the first element that changes them decides.
  analysis::VariableSet searches;
  /// For inner loops that may end early.
  std::map<int, TripCounters> tripCounters;
  /// Loops that the language, or the pass that made them, says are independent.
  std::set<int> independentLoops;
  /// What the user says of loops.
  std::map<int, Directive> directives;
  /// Inner loops whose stores no other iteration uses, though their scalars may be carried.
  std::set<int> vectorLoops;
  /// How many times nvcc must unroll a loop.
  std::map<int, int> unrolling;
  /// Arrays of which each iteration of some loop stores different elements, though no subscript shows it.
  std::set<std::pair<int, const ir::Variable *>> distinctStores;

  /// Named after `hint`, and unlike any other or any word of the generated code.
  ir::Variable &newVariable(const std::string &hint, ir::Type type,
                            ir::Storage storage = ir::Storage::Temporary);
  /// An array with bounds from 1.
  ir::Variable &newArray(const std::string &hint, ir::Type type, const std::vector<ir::ExprPtr> &extents);
  bool isFresh(const ir::Variable *variable, const ir::Stmt &loop) const;
  bool isMarked(const ir::Stmt &loop, Directive directive) const;
  /// A loop id or a label.
  int newId() { return ++lastId_; }
  ir::Stmt newLoop(const ir::Location &location, ir::Range range, ir::Body statements);
  void require(const ir::ExprPtr &condition);
  HostData *hostData(const ir::Variable *variable);
  const HostData *hostData(const ir::Variable *variable) const;
  /// Whether the host program may use a scalar's final value.
  bool isLiveAfter(const ir::Variable *variable) const;
  /// The variable as the user would write it.
  std::string describe(const ir::Variable *variable) const;

private:
  std::deque<ir::Variable> variables_;
  std::set<std::string> names_;
  int lastId_ = 0;
};

ir::Stmt jump(int label);
ir::Stmt landing(int label);
/// Leaves the region to the original code. `why` is empty for a branch that is surely rare; otherwise the
/// region is refused for that reason, unless the launcher can test for the branch.
ir::Stmt abandon(const std::string &why);

} // namespace f90cuda::transform
