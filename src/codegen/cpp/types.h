// Types, constants and declarations as C++.
#pragma once

#include "codegen/cpp/code_writer.h"
#include "loops/host_view.h"
#include "loops/plan.h"

namespace f90cuda::codegen {

std::string typeName(const ir::Type &type);
/// `double x`, for a scalar.
inline std::string declared(const ir::Variable &scalar) { return typeName(scalar.type) + " " + scalar.name; }
/// `exact` gives an integer its own type, for overloads and templates.
std::string literal(const ir::Expr &constant, bool exact);

struct Packing {
  loops::FirstStride first;
  bool isPacked = true; ///< Its other strides follow from the first and its extents.
};

/// `Array<double, 2>`, for `kind` "Array". `offsetType` is for the kinds that take one.
std::string arrayType(const std::string &kind, const ir::Variable &array, const Packing &packing,
                      const std::string &offsetType = "");
std::string localArrayType(const ir::Variable &array);
/// The declaration of a constant array, with its values.
std::string tableDeclaration(const ir::Variable &table);
/// Of an array that all iterations share.
Packing packingOf(const ir::Variable &array, const loops::HostView &host);

} // namespace f90cuda::codegen
