// One source file, lowered.
#pragma once

#include "ir/stmt.h"

#include <deque>
#include <map>
#include <set>

namespace f90cuda::ir {

enum class ProcedureKind : std::uint8_t { Main, External, Module, Internal, StatementFunction, Interface };

/// A procedure defined in this file, or what is known of one that it calls. All direct calls of one procedure
/// point at the same object, which is the definition if this file has it.
struct Procedure {
  std::string name;
  ProcedureKind kind = ProcedureKind::External;
  std::string module;
  std::string symbol; ///< gfortran's name for the linker; empty if it has none.
  const Procedure *host = nullptr;
  Location location;
  bool explicitInterface = false; ///< Whether `dummies` and `result` are known.
  bool pure = false;
  bool elemental = false;
  bool recursive = false;
  std::vector<const Variable *> dummies; ///< Null for an alternate return.
  const Variable *result = nullptr;

  bool hasBody = false;
  /// Why the body was not lowered (ENTRY, OpenMP constructs...). Such a procedure is left as it is: foreign.
  std::string obstacle;
  Body body;                            ///< A statement function's is one assignment to `result`.
  std::vector<const Variable *> locals; ///< All that it declares outside BLOCKs, but for dummies and result.
  std::vector<ExprPtr> specifications;  ///< Bounds and lengths that are evaluated on entry.
  bool holdsOpenACC = false;            ///< As for a statement.
  std::string
      fingerprint; ///< Set when the body came from a side file: a hash that the linked code must match.

  std::map<const Variable *, std::string> spellings; ///< Its names for the variables that it references.
  std::set<std::string> declaredNames; ///< Every name that it or a construct in it declares or gets by USE.
  /// Those of its own names that its specification part mentions, outside statement functions.
  std::set<std::string> specifiedNames;
  std::set<std::string> externalNames; ///< Those that it declares by EXTERNAL or PROCEDURE.
  bool inlinesMatmul = false;          ///< Its file lets gfortran write MATMUL out as loops.
  bool savesAll = false;               ///< It has a SAVE statement without a list.

  StatementId header = noStatement;          ///< None for a main program without a PROGRAM statement.
  StatementId first = noStatement;           ///< The statement after the header.
  StatementId firstExecutable = noStatement; ///< Equal to `end` if there is none.
  StatementId end = noStatement;             ///< CONTAINS if there is one, or else END.
  int endLabel = 0;                          ///< The label on END. `body` ends with a Continue that has it.
};

/// Owns the nodes. Deques keep their addresses stable.
struct Program {
  Source source;
  std::deque<Procedure> procedures;
  std::deque<Variable> variables;
  std::deque<DerivedType> types;
  std::vector<std::string> definedModules;
  bool definesBindings = false;     ///< A type that it defines has a CONTAINS part.
  bool usesCompilerOptions = false; ///< The text has the value of COMPILER_OPTIONS() in its place.

  Variable &addVariable(Variable variable) { return variables.emplace_back(std::move(variable)); }
};

} // namespace f90cuda::ir
