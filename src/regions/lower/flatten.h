// Turns designators into the plain scalars and arrays of lowered code.
//
// A *path* is a designator whose subscripts are lowered already, and whose root is a variable of the host
// program's or a temporary. Subscripts that come before a descriptor, as `t` does in `tiles(t)%u(i,j)`, are
// *fixed*: the host evaluates them, so the region must not change them. The others become the dimensions of
// an array. So does the subscript in `views(b)%p(i,j)`, where the pointers' targets are evenly spaced,
// or where `p` is allocatable and always has the same bounds.
#pragma once

#include "regions/lower/lower.h"

namespace f90cuda::regions {

bool isKernelType(const ir::Type &type);

class Flattener {
public:
  /// What the paths need is added to the region's symbols and host data.
  Flattener(const SourceCode &source, loops::Region &region);

  /// The variable or element that stands for a scalar path of intrinsic type.
  ir::ExprPtr flatten(const ir::ExprPtr &path);
  /// The lower bound and the extent of a path to a whole array.
  std::pair<ir::ExprPtr, ir::ExprPtr> boundsOf(const ir::ExprPtr &array, int dimension);
  /// PRESENT, ALLOCATED or ASSOCIATED.
  ir::ExprPtr exists(const ir::ExprPtr &path);
  /// Whether a polymorphic scalar's dynamic type is its declared one.
  ir::ExprPtr hasDeclaredType(const ir::ExprPtr &path);
  /// ASSOCIATED, for two whole variables.
  ir::ExprPtr isAimedAt(const ir::ExprPtr &pointer, const ir::ExprPtr &target);
  /// Whether a procedure pointer or a dummy procedure is the procedure with that symbol.
  ir::ExprPtr isProcedure(const ir::ExprPtr &callee, const std::string &symbol);
  /// Whether a CHARACTER scalar equals a constant.
  ir::ExprPtr holdsText(const ir::ExprPtr &path, const ir::ExprPtr &constant);
  /// The address and the length of a CHARACTER variable.
  std::pair<ir::ExprPtr, ir::ExprPtr> placeOfText(const ir::ExprPtr &path);
  /// The variables that hold the numbers of a temporary, one for each component at any depth.
  loops::VariableList leavesOf(const ir::ExprPtr &path);
  /// The path in the host's terms. All its subscripts are fixed.
  ir::ExprPtr toHost(const ir::ExprPtr &path);
  /// A constant array, from a literal whose elements are constants.
  const ir::Variable *table(const std::string &name, const ir::ExprPtr &literal,
                            std::vector<ir::Bounds> bounds);
  /// The scalars that fixed subscripts are made of.
  const loops::VariableSet &fixedScalars() const { return fixedScalars_; }
  /// For each `a(i)%p` whose subscript moves: an inquiry that must not be zero, for all the targets to make
  /// one array.
  const loops::VariableList &viewTests() const { return viewTests_; }

private:
  bool isMovingView(const ir::Expr &path) const;
  ir::ExprPtr firstView(const ir::Expr &path);
  ir::ExprPtr firstSubscript(const ir::ExprPtr &array, int dimension);
  /// `key` stands for it in an Offer.
  bool guardCanPass(const ir::ExprPtr &designator, const std::string &key) const;
  ir::ExprPtr anchorOf(const ir::ExprPtr &designator) const;
  void findRoute(loops::HostData &data) const;
  void findRoute(loops::HostInquiry &asked) const;
  ir::ExprPtr hostSubscript(const ir::ExprPtr &subscript);
  ir::ExprPtr hostRoot(const ir::ExprPtr &root);
  ir::ExprPtr ask(const ir::ExprPtr &object, const ir::ExprPtr &inquiry, const std::string &suffix,
                  const std::string &procedureSymbol = "");
  ir::ExprPtr flattenTemporary(const ir::ExprPtr &path);
  const ir::Variable *addHostData(loops::HostData data);

  const ir::Procedure &procedure_;
  loops::Symbols &symbols_;
  loops::HostView &host_;
  bool commonBySymbol_;         ///< The guard passes nothing that is in COMMON.
  loops::VariableSet assigned_; ///< By the region's own statements.
  loops::VariableList viewTests_;
  loops::VariableList commonRoots_; ///< One for each piece of storage, whichever procedures declare it.
  loops::VariableSet fixedScalars_;
  std::map<std::vector<const ir::Variable *>, const ir::Variable *> temporaryLeaves_;
  std::vector<const ir::Variable *> tables_;
};

} // namespace f90cuda::regions
