// The symbol table of one of gfortran's module files, with names for the positions in its lists.
// gfortran's gcc/fortran/module.cc defines the format.
#pragma once

#include "modfile/sexpr.h"

#include <map>

namespace f90cuda::modfile {

/// Zero stands for none.
using SymbolId = std::int64_t;

/// (flavor intent procedure-class interface-source save extensions extension-depth FLAG...)
class Attributes {
public:
  explicit Attributes(const Sexpr &list) : list_(&list) {}

  std::string_view flavor() const { return (*list_)[0].name(); }
  std::string_view intent() const { return (*list_)[1].name(); }
  bool isClassifiedProcedure() const { return (*list_)[2].name() != "UNKNOWN-PROC"; }
  bool hasInterfaceBody() const { return (*list_)[3].name() == "BODY"; }
  bool hasDefinition() const { return (*list_)[3].name() == "DECL"; }
  bool skipsArgumentCheck() const { return ((*list_)[5].integer() & 32) != 0; }
  bool extendsType() const { return (*list_)[6].integer() > 0; }
  bool has(std::string_view flag) const;

private:
  const Sexpr *list_;
};

/// (category kind-or-type interface interoperable of-iso-c category (length) [DEFERRED_CL])
class TypeSpec {
public:
  explicit TypeSpec(const Sexpr &list) : list_(&list) {}

  std::string_view category() const { return (*list_)[0].name(); }
  std::int64_t kind() const { return (*list_)[1].integer(); }
  SymbolId derived() const { return (*list_)[1].integer(); }
  SymbolId interface() const { return (*list_)[2].integer(); }
  /// Null unless the length is an expression.
  const Sexpr *length() const;
  bool hasDeferredLength() const { return list_->size() > 7; }

private:
  const Sexpr *list_;
};

/// What symbols and components have in common.
struct Object {
  std::string name; ///< In lower case.
  Attributes attributes;
  TypeSpec type;
  const Sexpr *shape = nullptr; ///< (rank corank form lower upper...), or ().
  const Sexpr *value = nullptr; ///< A constant's value or a component's default; null if there is none.
};

struct Component : Object {
  std::int64_t id = 0;
  bool isPrivate = false;
  const Sexpr *binding = nullptr; ///< Of a procedure pointer.

  /// Such as the length of a deferred-length string.
  bool isHidden() const { return name.starts_with('_'); }
};

struct Symbol : Object {
  SymbolId id = 0;
  std::string module; ///< That defines it; empty for what belongs to a procedure.
  std::string bindingLabel;
  std::vector<Component> components;
  SymbolId nextInCommon = 0;
  std::vector<SymbolId> dummies;
  SymbolId result = 0;
  const Sexpr *typeBound = nullptr; ///< (finals bindings defined-operators intrinsic-operators), or ().
  std::vector<SymbolId> namelist;

  bool isType() const { return attributes.flavor() == "DERIVED"; }
  bool isProcedure() const { return attributes.flavor() == "PROCEDURE"; }
};

class SymbolTable {
public:
  /// `list` repeats: id name module binding-label namespace (details).
  explicit SymbolTable(const Sexpr &list);

  const Symbol &operator[](SymbolId id) const;
  const std::map<SymbolId, Symbol> &all() const { return symbols_; }

private:
  std::map<SymbolId, Symbol> symbols_;
};

std::vector<SymbolId> symbolIds(const Sexpr &list, std::size_t first = 0);

} // namespace f90cuda::modfile
