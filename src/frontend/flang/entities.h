// Flang's symbols as the IR's variables, types and procedures, each made once, when it is first needed.
#pragma once

#include "frontend/flang/flang.h"
#include "ir/program.h"

namespace f90cuda::frontend {

/// The symbol that a name stands for, through USE and host association but not through LOCAL.
const Symbol &entityOf(const Symbol &symbol);
/// A data object, a dummy procedure or a procedure pointer.
bool isVariable(const Symbol &symbol);
/// The module that a scope is in or, for a submodule, its ancestor; empty if there is none.
std::string moduleOf(const Scope &scope);

class Entities {
public:
  explicit Entities(ir::Program &program) : program_(program) {}

  ir::Type typeOf(const std::optional<evaluate::DynamicType> &type);
  ir::Variable *variableOf(const Symbol &symbol);
  const ir::Variable *componentOf(const Symbol &symbol);
  /// The index of an implied DO in an array constructor.
  const ir::Variable *indexOf(parser::CharBlock name, const ir::Procedure *owner);
  /// Its address is taken, so pointers may reach it although it is no TARGET.
  void noteEscape(const ir::Variable *variable) { escaped_.insert(variable); }

  /// Every procedure that the file defines is declared before anything else is asked for.
  ir::Procedure &declare(const Scope &scope);
  void describeInterface(ir::Procedure &procedure, const Symbol &symbol);
  /// For a dummy procedure or a procedure pointer, its interface.
  const ir::Procedure *procedureOf(const Symbol &symbol);
  bool isDefinedHere(const ir::Procedure &procedure) const { return definitions_.contains(procedure.symbol); }

  /// Sets what is known only once the whole file has been seen.
  void finish();

private:
  const ir::DerivedType *derivedTypeOf(const Scope &scope);
  const ir::Procedure *ownerOf(const Scope &scope);
  void describeObject(ir::Variable &variable, const Symbol &symbol);
  void describeShape(ir::Variable &variable, const Symbol &symbol);

  ir::Program &program_;
  std::map<const Symbol *, ir::Variable *> variables_;
  std::map<const char *, const ir::Variable *> indices_;
  std::map<const Scope *, const ir::DerivedType *> types_;
  std::map<const Symbol *, const ir::Procedure *> procedures_;
  std::map<const Scope *, const ir::Procedure *> owners_;
  std::map<std::string, const ir::Procedure *> definitions_;  ///< By linker symbol.
  std::map<std::string, const ir::Procedure *> declarations_; ///< By linker symbol and signature.
  std::set<const ir::Variable *> escaped_;
};

} // namespace f90cuda::frontend
