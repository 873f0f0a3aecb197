// Which loops of a nest can run in parallel, and what that asks of its scalars and arrays.
#pragma once

#include "analysis/live_out.h"
#include "analysis/scalars.h"

namespace f90cuda::analysis {

/// It points into the nest.
struct NestAnalysis {
  /// The perfectly nested loops, down to the last parallel one. Empty if none is.
  std::vector<loops::Loop> band;
  std::vector<bool> parallel;
  ScalarRoles scalars;
  loops::VariableList privateArrays;
  loops::VariableSet keepLast;         ///< Private host arrays that must get the last iteration's values.
  loops::VariableList inspected;       ///< Host arrays that are private only if an inspection agrees.
  loops::VariableList scattered;       ///< Only ever added to, at elements that iterations may share.
  ir::ExprPtr draws;                   ///< The random numbers that an iteration takes, if any.
  std::vector<ir::ExprPtr> conditions; ///< Precomputable, and needed for all this to hold.
  bool mayFail = false;                ///< Those may well be false.
  loops::VariableList conflicting;     ///< The arrays that keep the outermost loop serial.
  loops::VariableList mayConflict;     ///< Those that do so unless a test holds.
  /// Why the outermost loop is not parallel. Always set if the band is empty.
  std::optional<loops::Refusal> obstacle;
  std::optional<loops::Refusal> doubt; ///< A conflict that only the conditions rule out.

  const loops::Body &body() const { return band.back()->body; }
  bool isAllParallel() const { return std::ranges::count(parallel, false) == 0; }
  /// Whether the outermost loop is serial, and any parallel ones make few iterations.
  bool lacksParallelism() const;
  /// The band's loops around other statements.
  loops::Stmt around(loops::Body statements) const;
};

enum class Privatize : std::uint8_t { TemporariesOnly, HostArraysToo, EvenByInspection };

/// `loop` is one of the region's statements, or was made from one. If it was, `scattered` are the arrays that
/// the older nest only added to, which then keep none of its loops serial.
NestAnalysis analyzeNest(const loops::Region &region, loops::Loop loop, const LiveTest &isLive,
                         Privatize privatize, const loops::VariableList &scattered = {});

/// All the scalars and arrays that keep the loop itself serial.
std::vector<loops::Refusal> obstaclesTo(const loops::Region &region, loops::Loop loop,
                                        const LiveTest &isLive);

/// The bounds that an iteration's own copy of `array` needs in `loop`. The last is null if that is not known.
std::vector<ir::Bounds> privateBounds(const loops::Region &region, const ir::Variable *array,
                                      loops::Loop loop);

/// Whether its band is parallel only in the order of a wavefront, or of levels.
inline bool isOrdered(loops::Loop loop) { return loop->wavefront || !loop->readByLevels.empty(); }

/// For a loop under `!f90cuda serial`.
loops::Refusal markedSerial(const ir::Location &location);
/// For a DO WHILE, or a loop that is made of jumps.
loops::Refusal unknownTrips(const ir::Location &location);

} // namespace f90cuda::analysis
