// What the functions that lower a region share. Each takes it as its first parameter and, as its last, the
// body to which it adds statements.
#pragma once

#include "regions/lower/emitter.h"
#include "regions/lower/flatten.h"
#include "regions/lower/lower.h"
#include "regions/lower/scopes.h"
#include "regions/lower/side_effects.h"

namespace f90cuda::regions {

struct Lowering {
  Lowering(const SourceCode &code, loops::Region &result)
      : source(code), region(result), emit(result.symbols), flattener(code, result) {}

  const SourceCode &source;
  loops::Region &region;
  Emitter emit;
  Flattener flattener;
  Scopes scopes;
  SideEffects effects;

  /// The variable that the current array assignment stores into. Its elements are read before any is stored.
  const ir::Variable *beingAssigned = nullptr;
  /// Whether subscripts must keep the values that they have now, because a name is being bound.
  bool isBinding = false;
  /// That of the innermost CALL statement.
  const ir::Expr *subroutineCall = nullptr;
  /// Whether a branch is being lowered, which a refusal would turn into an Abandon.
  bool isInBranch = false;
  /// A limit on the time to compile, which counts callees' statements too.
  int statementsLeft = 4000;

  /// By callee. The lowerings that work it out share it.
  using SavedScratch = std::map<const ir::Procedure *, loops::VariableSet>;
  std::shared_ptr<SavedScratch> savedScratch = std::make_shared<SavedScratch>();
  /// The temporaries that hold the bounds of sections. Each is assigned once.
  loops::VariableSet savedBounds;

  /// The region's statement, if it has just one.
  const ir::Stmt *onlyStatement() const {
    return source.statements.size() == 1 ? source.statements.data() : nullptr;
  }
};

} // namespace f90cuda::regions
