// What the statements of an OpenMP or OpenACC construct do with the variables that its clauses name.
#pragma once

#include "facts/thread_adoption.h"

namespace f90cuda::facts {

using Variables = std::set<const ir::Variable *>;

struct VariableUse {
  Variables mentioned;
  Variables modified;
  Variables indices; ///< Of DO loops, which are private without a clause.
  bool hasCalls = false;
  /// It may depend on which thread runs it, or on how often it is run.
  bool seesThreads = false;

  /// Of the statement's head alone, or of all of a WHERE or FORALL.
  void addHead(const ir::Stmt &stmt, const AdoptionContext &context);
  void add(std::span<const ir::Stmt> statements, const AdoptionContext &context);
};

/// Null if no statement of the procedure uses the name. This and the next three throw a ThreadingObstacle.
const ir::Variable *variableNamed(const ir::Procedure &procedure, const std::string &name);
/// Those that the directive lists in clauses of these names.
Variables listedIn(const ThreadDirective &directive, std::initializer_list<std::string_view> clauses,
                   const ir::Procedure &procedure);
/// The whole variables that its data clauses share with the host.
Variables mappedScalars(const ThreadDirective &directive, const ir::Procedure &procedure);
/// The scalars in the expression of a clause.
Variables readBy(const Clause &clause, const ir::Procedure &procedure);

/// Whether no statement uses it but those of loops whose own directives make it private.
bool isOnlyPrivate(const ir::Variable &variable, const AdoptionContext &context);

} // namespace f90cuda::facts
