// What a piece of code may change, as far as that decides whether a notice can be given before it.
#pragma once

#include "facts/statement_effects.h"

namespace f90cuda::facts {

/// Storage is known by the last name of its designator, so `a%n` and `b%n` count as one, and `a%n` and `a%m`
/// as two.
class Modifications {
public:
  void add(const StatementEffects &effects);
  void add(const Modifications &other);

  /// Whether a store may change the value of this designator.
  bool stores(const Path &path) const;
  /// Whether the pointers and allocatables on this path may come to name other storage.
  bool rebinds(const Path &path) const;
  /// Whether the expression may have another value afterwards.
  bool affects(const ir::ExprPtr &expr) const;

private:
  void addComponents(const ir::Type &type);

  std::set<const ir::Variable *> stored_;
  std::set<const ir::Variable *> rebound_;
  std::set<const ir::DerivedType *> storedTypes_;
  /// Of the stores to storage that may have another name; Other if that name may have any type.
  std::set<ir::Category> aliasedCategories_;
  std::set<ir::Category> categories_;
  std::set<ir::Category> associatedCategories_; ///< Of the stores through ASSOCIATE names.
  bool anything_ = false;
};

} // namespace f90cuda::facts
