// Writes gfortran's expressions, types and shapes as Fortran, and notes the entities that they name.
#pragma once

#include "modfile/contents.h"
#include "modfile/literals.h"
#include "modfile/symbols.h"

namespace f90cuda::modfile {

bool isIdentifier(std::string_view name);
/// Whether it belongs to a procedure and not to a module.
bool isLocal(const Symbol &symbol);
Entity entityOf(const Symbol &symbol);

/// The methods throw Inexpressible.
class ExpressionWriter {
public:
  /// The text is to stand in `module`.
  ExpressionWriter(const SymbolTable &symbols, std::string module)
      : symbols_(symbols), module_(std::move(module)) {}

  std::string name(const Symbol &symbol, bool mayBeDeclaredLater = false);
  std::string expression(const Sexpr &expr);
  std::string type(const TypeSpec &spec, bool mayBeDeclaredLater = false);
  /// With its parentheses; empty for a scalar.
  std::string shape(const Sexpr &spec);
  /// gfortran wraps a polymorphic object in a structure. This is the component that holds its declared type,
  /// shape and attributes, or else `object` itself.
  const Object &dataOf(const Object &object) const;
  const Object &dataOf(Object &&) const = delete;

  std::set<Reference> references;
  std::vector<SymbolId> namedLocals; ///< In the order in which they were named.

private:
  std::string operation(const Sexpr &expr);
  std::string call(const Sexpr &expr);
  std::string designator(const Sexpr &expr);
  std::string subscripts(const Sexpr &list);
  std::string componentName(std::int64_t id);
  std::string array(const Sexpr &expr);
  std::string structure(const Sexpr &expr);

  const SymbolTable &symbols_;
  std::string module_;
};

} // namespace f90cuda::modfile
