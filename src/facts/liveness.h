// Whether the host program can still use the value that a statement leaves in a variable. Dead loop indices
// and temporaries need not come back from a device, so a launch need not wait.
#pragma once

#include "ir/program.h"

#include <span>
#include <unordered_set>

namespace f90cuda::facts {

class Liveness {
public:
  Liveness(const ir::Program &program, const ir::Procedure &procedure);

  /// `stmt` is one of the procedure's own statements.
  bool isLiveAfter(const ir::Stmt &stmt, const ir::Variable *variable);
  /// The same after some neighbours, supposing that they never read a value from before them.
  bool isLiveElsewhere(std::span<const ir::Stmt> statements, const ir::Variable *variable);

private:
  using Statements = std::unordered_set<const ir::Stmt *>;
  struct Known {
    Statements readers;
    bool isKept = false; ///< It has its value still when the procedure is entered again.
    Statements liveAfter;
  };

  bool isVisibleOutside(const ir::Variable *variable) const;
  bool hasLeaked(const ir::Variable *variable) const;
  const Known &knownOf(const ir::Variable *variable);

  const ir::Procedure &procedure_;
  std::vector<const ir::Procedure *> contained_;
  std::map<const ir::Variable *, Known> known_;
  mutable std::map<const ir::Variable *, bool> leaked_;
};

/// Whether only the statements of its owner can reach a saved local, and only one call at a time.
bool isOwnersAlone(const ir::Variable &saved);
/// For such a local: whether a call may read it before assigning all of it.
bool isLiveOnEntry(const ir::Variable &saved);

} // namespace f90cuda::facts
