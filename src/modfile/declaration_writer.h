// Writes the declaration of one of gfortran's symbols.
#pragma once

#include "modfile/expression_writer.h"

namespace f90cuda::modfile {

/// As it would stand in the module that defines it, apart from PUBLIC and PRIVATE.
Declaration declare(const Symbol &symbol, const SymbolTable &symbols);

std::string bindSpec(const std::string &label);

} // namespace f90cuda::modfile
