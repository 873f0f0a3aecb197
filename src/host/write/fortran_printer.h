// The IR's scalar expressions and designators as Fortran that gfortran gives the same meaning.
#pragma once

#include "facts/designators.h"
#include "host/write/fortran_names.h"

namespace f90cuda::host {

class FortranPrinter {
public:
  explicit FortranPrinter(FortranNames &names) : names_(names) {}

  /// Where only PURE functions may be called, addresses are not taken with LOC.
  void setPure(bool pure) { pure_ = pure; }
  bool isPure() const { return pure_; }

  /// Of exactly the expression's type. Throws std::logic_error for what a notice or an operand may not hold.
  std::string print(const ir::ExprPtr &expr);
  /// An integer of whichever kind is shortest to write.
  std::string anyKind(const ir::ExprPtr &expr);
  std::string address(const ir::ExprPtr &designator);
  /// Of a number that the added code has declared.
  std::string addressOfName(const std::string &name);
  /// The size in bytes of one element, of kind 8.
  std::string sizeOf(const ir::ExprPtr &element);
  /// What must hold for the designator to exist, each safe to evaluate if those before it are true.
  /// Subscripts are checked in the first `checkedParts` parts.
  /// With `probes`, a pointer that would be followed may also dangle.
  std::vector<std::string> guardsOf(const facts::Path &path, std::size_t checkedParts, bool probes = false);

private:
  std::string constant(const ir::Expr &expr);
  std::string designator(const ir::Expr &expr);
  std::string inquiry(const ir::Expr &expr, bool exactKind);
  std::string conversion(const ir::Expr &expr);
  std::string evenlySpaced(const ir::ExprPtr &first);
  std::string intrinsic(const ir::Expr &expr);
  std::string operand(const ir::ExprPtr &expr, int precedence, bool exactKind);
  std::string operation(const ir::Expr &expr, bool exactKind);

  FortranNames &names_;
  bool pure_ = false;
};

/// `real(8)` or `type(name)`, without any length.
std::string typeName(const ir::Type &type);

} // namespace f90cuda::host
