// Decides which loops of a nest can run in parallel, and what that asks of its scalars and arrays.
#pragma once

#include "analysis/scalars.h"
#include "transform/draft.h"

namespace f90cuda::transform {

/// The variables whose values something after a nest may use.
using LiveTest = std::function<bool(const ir::Variable *)>;

struct Verdict {
  /// The perfectly nested loops, down to the last parallel one. Empty if none is.
  std::vector<const ir::Stmt *> band;
  std::vector<bool> parallel;
  analysis::ScalarRoles scalars;
  analysis::VariableList privateArrays;
  analysis::VariableList scattered; ///< Only ever added to, at elements that iterations may share.
  ir::ExprPtr draws;                ///< The random numbers that an iteration takes, if any.
  std::vector<ir::ExprPtr> conditions;
  bool doubtful = false;
  /// Private host arrays that must get the last iteration's values.
  analysis::VariableSet keepLast;
  analysis::VariableList conflicting; ///< The arrays that keep the outermost loop serial.
  std::string obstacle;               ///< Of the outermost loop, if that is not parallel.

  const ir::Body &body() const { return band.back()->body; }
  /// Whether the outermost loop is serial, and any parallel ones make few iterations.
  bool isPoor() const;
};

constexpr const char *markedSerial = "a directive asks for that";

enum class Privatize : std::uint8_t { TemporariesOnly, HostArraysToo };

Verdict judge(const Draft &draft, const ir::Stmt &loop, const LiveTest &isLive, Privatize privatize);

/// The bounds that an iteration's own copy of `array` needs in `loop`. The last is null if that is not known.
std::vector<ir::Bounds> privateBounds(const Draft &draft, const ir::Variable &array, const ir::Stmt &loop);

/// The number of elements.
ir::ExprPtr sizeOf(const ir::Variable &array);

} // namespace f90cuda::transform
