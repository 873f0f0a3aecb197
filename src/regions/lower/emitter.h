// Makes lowered statements and temporaries, at the current source line and in the current loops and calls.
#pragma once

#include "loops/symbols.h"
#include "regions/lower/scoped.h"

#include <functional>

namespace f90cuda::regions {

class Emitter {
public:
  struct Scope {
    int id = 0;
    bool isLoop = false;
  };

  explicit Emitter(loops::Symbols &symbols) : symbols_(symbols) {}

  /// Of the statement being lowered. A refusal leaves it at the statement that was refused.
  ir::Location location;

  /// ` (line N)`
  std::string line() const { return " (line " + std::to_string(location.line) + ")"; }

  /// Converts the value.
  loops::Stmt set(const ir::ExprPtr &target, const ir::ExprPtr &value) const;
  loops::Stmt when(ir::ExprPtr condition, loops::Body taken = {}, loops::Body otherwise = {}) const;
  loops::Stmt abandonIf(ir::ExprPtr condition, std::optional<loops::Refusal> refusal = std::nullopt) const;
  loops::Stmt loop(ir::Range range, const std::function<void(loops::Body &)> &fill);

  /// It is local to all the scopes that are open.
  ir::Variable &newTemporary(const std::string &name, ir::Type type);
  /// A new temporary that holds the value.
  ir::ExprPtr saved(const ir::ExprPtr &lowered, const std::string &name, loops::Body &out);

  [[nodiscard]] Pushed<std::vector<Scope>> enter(Scope scope) { return {scopes_, scope}; }
  bool isInLoop() const { return std::ranges::any_of(scopes_, &Scope::isLoop); }

private:
  loops::Symbols &symbols_;
  std::vector<Scope> scopes_;
};

} // namespace f90cuda::regions
