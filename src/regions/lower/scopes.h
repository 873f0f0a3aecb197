// What the source's names and labels stand for, in the region itself and in each call that is being inlined.
#pragma once

#include "ir/program.h"
#include "loops/region.h"
#include "regions/lower/scoped.h"
#include "regions/lower/value.h"

namespace f90cuda::regions {

struct Frame {
  const ir::Procedure *procedure = nullptr;                      ///< Null for the region itself.
  std::map<const ir::Variable *, std::optional<Value>> bindings; ///< No value for an absent argument.
  std::map<int, int> labels;
  std::map<int, int> exits; ///< By the id of the source's construct.
  std::map<int, int> cycles;
  int returnLabel = 0;
  loops::VariableSet invariants; ///< Scalars that bindings were made from, and which must then not change.
};

/// What an allocatable or a pointer refers to, if the region itself allocates or associates it. That is known
/// from there to the end of the enclosing construct.
struct LocalTarget {
  std::optional<Value> value;
  int depth = -1;
  bool isUnallocated = false;
  loops::VariableSet invariants;
};

class Scopes {
public:
  std::map<const ir::Variable *, LocalTarget> targets;
  int depth = 0; ///< The constructs and calls around the current statement.

  Frame &frame() { return frames_.back(); }
  [[nodiscard]] Pushed<std::deque<Frame>> enterCall(const ir::Procedure &callee, int returnLabel);
  [[nodiscard]] Scoped<int> enterConstruct() { return {depth, depth + 1}; }
  std::size_t callDepth() const { return frames_.size() - 1; }
  bool isInlining(const ir::Procedure *procedure) const;

  /// Null if the variable is not bound.
  const std::optional<Value> *binding(const ir::Variable *variable) const;
  /// Whether it is an argument that was left out of an inlined call.
  bool isAbsent(const ir::ExprPtr &expr) const;
  /// Null unless the region has allocated or associated it, or a callee declares it.
  const LocalTarget *targetOf(const ir::Variable *variable) const;
  /// Forgets what the current construct has allocated or associated. `host` holds the region.
  void releaseTargets(const ir::Procedure &host);

private:
  std::deque<Frame> frames_ = std::deque<Frame>(1);
};

/// Throws a Refusal if `code` changes one of them.
void checkInvariants(const loops::VariableSet &invariants, const loops::Body &code,
                     const loops::HostView &host);

} // namespace f90cuda::regions
