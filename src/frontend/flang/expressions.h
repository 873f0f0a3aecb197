// Flang's typed expressions as the IR's. Flang has a C++ type for each operation on each Fortran type, so
// the templates here only take nodes apart, and ordinary functions do the work.
#pragma once

#include "frontend/flang/entities.h"

namespace f90cuda::frontend {

/// Holds the designators that are in `parts`.
ir::ExprPtr unknown(ir::Type type, int rank, const std::vector<ir::ExprPtr> &parts);

class Expressions {
public:
  /// For declarations, whose names no statement has to spell.
  explicit Expressions(Entities &entities) : entities_(entities) {}
  /// For the statements of a procedure, whose spellings it records.
  Expressions(Entities &entities, ir::Procedure &procedure, const Scope &scope)
      : entities_(entities), procedure_(&procedure), scope_(&scope) {}

  const Scope &scope() const { return *scope_; }
  /// Makes `scope` the current one while the result lives.
  [[nodiscard]] common::Restorer<const Scope *> enter(const Scope &scope) {
    return common::Restorer<const Scope *>{scope_, std::exchange(scope_, &scope)};
  }

  template <typename T> ir::ExprPtr lower(const evaluate::Expr<T> &expr);
  template <typename T> ir::ExprPtr lower(const std::optional<evaluate::Expr<T>> &expr) {
    return expr ? lower(*expr) : nullptr;
  }
  template <typename T> ir::ExprPtr lower(const evaluate::Expr<T> *expr) {
    return expr ? lower(*expr) : nullptr;
  }
  ir::ExprPtr reference(const Symbol &symbol);
  ir::ExprPtr call(const evaluate::ProcedureRef &call);

  void noteIntrinsicReference(parser::CharBlock source) { intrinsicReferences_.insert(source.begin()); }
  void noteFunctionReference(parser::CharBlock source) {
    functionReferences_.emplace(source.begin(), source.size());
  }
  /// Flang folds `real(x)` to `x`. As an argument or a selector it has to remain a value, and no alias. So
  /// has `1*f(x)`, for which gfortran may copy the result.
  ir::ExprPtr keepValue(const ir::ExprPtr &lowered, parser::CharBlock source) const;

private:
  using Values = std::vector<ir::ExprPtr>;

  template <typename T> ir::ExprPtr node(const evaluate::Expr<T> &expr) { return lower(expr); }
  template <typename T> ir::ExprPtr node(const evaluate::Constant<T> &constant);
  template <typename T> ir::ExprPtr node(const evaluate::ArrayConstructor<T> &constructor);
  template <typename T> ir::ExprPtr node(const evaluate::Designator<T> &designator);
  template <typename T> ir::ExprPtr node(const evaluate::FunctionRef<T> &function);
  template <typename Derived, typename T, typename... Operands>
  ir::ExprPtr node(const evaluate::Operation<Derived, T, Operands...> &operation);
  template <typename T> Values values(const evaluate::ArrayConstructorValues<T> &list, ir::Type type);
  template <typename Variant> ir::ExprPtr alternative(const Variant &choice);

  ir::ExprPtr node(const evaluate::Relational<evaluate::SomeType> &relation);
  ir::ExprPtr node(const evaluate::StructureConstructor &constructor);
  ir::ExprPtr node(const evaluate::BOZLiteralConstant &bits);
  ir::ExprPtr node(const evaluate::NullPointer &null);
  ir::ExprPtr node(const evaluate::ImpliedDoIndex &index);
  ir::ExprPtr structure(ir::Type type, const evaluate::StructureConstructorValues &values);

  // In designators.inc.
  ir::ExprPtr node(const evaluate::SymbolRef &symbol) { return reference(*symbol); }
  ir::ExprPtr node(const evaluate::DataRef &data);
  ir::ExprPtr node(const evaluate::NamedEntity &entity);
  ir::ExprPtr node(const evaluate::Component &component);
  ir::ExprPtr node(const evaluate::ArrayRef &element);
  ir::ExprPtr node(const evaluate::CoarrayRef &remote);
  ir::ExprPtr node(const evaluate::Substring &substring);
  ir::ExprPtr node(const evaluate::ComplexPart &part);
  ir::ExprPtr node(const evaluate::DescriptorInquiry &inquiry);
  ir::ExprPtr node(const evaluate::TypeParamInquiry &inquiry);
  bool spell(const Symbol &symbol, const ir::Variable &variable);

  // In calls.inc.
  ir::ExprPtr node(const evaluate::ProcedureRef &reference) { return call(reference); }
  ir::ExprPtr node(const evaluate::ProcedureDesignator &procedure);
  ir::ExprPtr call(const evaluate::ProcedureRef &call, ir::Type type);
  ir::ExprPtr intrinsic(const std::string &name, const evaluate::ProcedureRef &call, ir::Type type);
  Values arguments(const evaluate::ProcedureRef &call);
  void resolveCallee(ir::Expr &result, const evaluate::ProcedureRef &call);

  Entities &entities_;
  ir::Procedure *procedure_ = nullptr;
  const Scope *scope_ = nullptr;
  std::set<const char *> intrinsicReferences_;                        ///< Where their text starts.
  std::set<std::pair<const char *, std::size_t>> functionReferences_; ///< Those of the user's functions.
  std::vector<const ir::Variable *> indices_;                         ///< Of the enclosing implied DOs.
};

} // namespace f90cuda::frontend
