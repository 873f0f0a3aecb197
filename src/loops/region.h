// Statements of the user's, lowered. A region is plain data: it refers to the program's variables and types,
// but to none of its statements, and it holds no closures.
#pragma once

#include "loops/changes.h"
#include "loops/host_view.h"
#include "loops/symbols.h"

namespace f90cuda::loops {

/// An element that the launcher reads on the host before anything else.
struct HostRead {
  const Variable *scalar = nullptr;
  ExprPtr element;
};

/// A nest's subscripts and control flow without its data, which the launcher runs on the host to see that
/// work arrays are stored before they are read. Its arrays hold no values: using an element only records
/// that.
struct Inspection {
  Body code;
  VariableList inputs;
  const Variable *iteration = nullptr; ///< The code counts the nest's iterations in it.
  VariableList scratch;
  VariableList keptLast; ///< Those of them in which the last iteration must store all that any other does.
  VariableList bounded;  ///< Arrays whose subscripts must only keep within their bounds.
  bool isCheap = false;  ///< It leaves out a loop of the nest, whose iterations are all alike.
};

struct Preconditions {
  std::vector<HostRead> reads;
  /// What the launcher tests first. If one is false, the original code runs.
  std::vector<ExprPtr> requirements;
  std::vector<Inspection> inspections;
  /// Whether those may well fail, so that the original code deserves regions of its own.
  bool mayFail = false;
  /// For the profile: what in the source would make it decline.
  std::vector<Refusal> doubts;

  void require(const ExprPtr &condition);
  void require(std::span<const ExprPtr> conditions);
};

struct Region {
  std::string procedure;
  Location location;
  int endLine = 0;
  bool strictFp = false;

  Symbols symbols;
  HostView host;
  Preconditions preconditions;
  Body body;

  /// Temporaries that stand for locals which gfortran keeps from one call to the next.
  VariableList staticLocals;
  /// The results of ANY, ALL and FINDLOC, which the first element that changes them decides.
  VariableSet searches;
  /// Reductions that only watch the order of others.
  VariableSet watchers;
  /// The temporaries of prefix sums, which the original code does without.
  VariableSet scanned;
  /// Whether the original code may leave a loop, so that kernels run iterations that it does not.
  bool speculates = false;
  /// Of a statement or a callee that holds an OpenACC directive, which its kernels would skip.
  std::optional<Location> skippedOpenACC;
  bool deviceMayAbandon = false; ///< A kernel for a device has checks that `body` has not.
};

} // namespace f90cuda::loops
