// Takes some of the source's statements through all the passes, to a region that is ready to be printed.
#pragma once

#include "facts/liveness.h"
#include "regions/launch/host_estimate.h"
#include "regions/lower/lower.h"
#include "regions/pass_log.h"

namespace f90cuda::regions {

enum class Goal : std::uint8_t {
  Parallel,
  Fused,     ///< Neighbouring statements, as one parallel nest, or as several that pass on their sums.
  OneThread, ///< A little work, on one thread of the device that has its data.
  Waiting,   ///< Only a guard, for a loop that the link will compile.
};

/// As in "in parallel".
const char *nameOf(Goal goal);

struct Candidate {
  Goal goal;
  SourceCode source;
  /// The procedure's own statements, which `source` stands for.
  std::span<const ir::Stmt> original;
  int endLine = 0;
  /// If set, it is called when the region may well decline. It looks for regions in the original code, and
  /// returns whether it found any.
  std::function<bool()> searchInside;
  loops::VariableSet indicesAround; ///< For a waiting loop.
};

/// A region of one kernel, in which every loop is parallel and every iteration is alike.
struct SimpleNest {
  std::size_t depth = 0;
  int operations = 0;
};

struct CompiledRegion {
  loops::PlannedRegion planned;
  HostEstimate estimate;   ///< None for one thread.
  std::string description; ///< Continues "loop runs in parallel".
  std::optional<SimpleNest> simpleNest;
  ir::Offer offer; ///< For a waiting loop.
};

/// Throws a Refusal.
CompiledRegion compile(const Candidate &candidate, facts::Liveness &liveness, PassLog &log);

} // namespace f90cuda::regions
