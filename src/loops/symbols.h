// A region's variables, its labels, and the scopes that its temporaries live in.
#pragma once

#include "loops/stmt.h"

#include <map>
#include <unordered_set>

namespace f90cuda::loops {

/// Expressions point at its variables, so it can be moved but not copied.
class Symbols {
public:
  Symbols() = default;
  Symbols(Symbols &&) = default;
  Symbols &operator=(Symbols &&) = default;
  Symbols(const Symbols &) = delete;
  Symbols &operator=(const Symbols &) = delete;
  ~Symbols() = default;

  /// Named after `hint`, and unlike any other or any word of the generated code.
  Variable &newVariable(const std::string &hint, Type type, Storage storage = Storage::Temporary);
  Variable &newArray(const std::string &hint, Type type, std::vector<Bounds> bounds);
  /// A reference to a new variable.
  ExprPtr newScalar(const std::string &hint, Type type) { return reference(&newVariable(hint, type)); }
  bool owns(const Variable *variable) const { return addresses_.contains(variable); }
  Variable &edit(const Variable *variable) { return variables_.at(variable->name); }

  /// For a label, or for a scope: a loop or an inlined call.
  int newId() { return ++lastId_; }

  /// The scopes on each entry to which a temporary is undefined. For a loop, each iteration is an entry.
  std::set<int> &scopesOf(const Variable *variable) { return scopes_[variable]; }
  bool isLocalTo(const Variable *variable, int scope) const;
  /// False for what passes made, unless they gave it scopes.
  bool hasScopes(const Variable *variable) const { return scopes_.contains(variable); }
  /// Whether it is local to any scope, and so does not last throughout the region.
  bool isLocal(const Variable *variable) const {
    return hasScopes(variable) && !scopes_.at(variable).empty();
  }
  /// Whatever is local to `old` becomes local to `scope` too.
  void mergeScope(int old, int scope);

private:
  std::map<std::string, Variable> variables_;
  std::unordered_set<const Variable *> addresses_;
  std::map<const Variable *, std::set<int>> scopes_;
  int lastId_ = 0;
};

} // namespace f90cuda::loops
