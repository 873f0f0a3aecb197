// Writes the declaration of one of gfortran's symbols.
#pragma once

#include "modules/expression_writer.h"

namespace f90cuda::modules {

/// As it would stand in the module that defines it, apart from PUBLIC and PRIVATE.
Declaration declare(const Symbol &symbol, const SymbolTable &symbols);

/// In gfortran's numbering of operators.
constexpr std::size_t definedOperator = 25;

/// "operator(+)" or "assignment(=)", from gfortran's number.
std::string operatorSpec(std::size_t number);
/// The name itself, or "read(formatted)" and its like for gfortran's names of defined input and output.
std::string genericSpec(const std::string &name);
std::string bindSpec(const std::string &label);

} // namespace f90cuda::modules
