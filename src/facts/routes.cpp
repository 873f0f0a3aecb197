#include "facts/routes.h"

#include "facts/layout.h"
#include "ir/build.h"
#include "ir/walk.h"

namespace f90cuda::facts {
using namespace ir;
namespace {

std::optional<std::int64_t> offsetOfElement(const Expr &element) {
  const ExprPtr &whole = element.args[0];
  const Variable &array = *whole->variable;
  std::int64_t offset = 0;
  for (int dimension = 0; dimension < array.rank(); ++dimension) {
    const ExprPtr &subscript = element.args[dimension + 1];
    if (equal(subscript, inquiry(Op::LowerBound, whole, dimension))) continue;
    const auto value = constantOf(subscript);
    const auto lower = constantOf(array.bounds[dimension].lower);
    const auto stride = strideOf(array, dimension);
    if (array.isIndirect() || !value || !lower || !stride) return std::nullopt;
    offset += (*value - *lower) * *stride;
  }
  return offset;
}

/// For an allocatable or a pointer, to its address or descriptor.
std::optional<Route> routeToHolder(const Expr &designator, const ExprPtr &anchor) {
  if (designator.op == Op::Variable) {
    const Variable &root = *designator.variable;
    const std::string symbol = storageSymbolOf(root);
    if (symbol.empty() || anchor) return std::nullopt;
    return Route{.symbol = symbol, .offsets = {root.commonOffset}};
  }
  if (designator.op != Op::Index && designator.op != Op::Component) return std::nullopt;
  const ExprPtr &parent = designator.args[0];
  std::optional<Route> route = routeTo(parent, anchor);
  const auto offset = designator.op == Op::Index ? offsetOfElement(designator)
                                                 : offsetOf(*parent->type.derived, *designator.variable);
  if (!route || !offset) return std::nullopt;
  route->offsets.back() += *offset;
  return route;
}

} // namespace

std::string storageSymbolOf(const Variable &variable) {
  const Type &type = variable.type;
  if (variable.storage == Storage::Common)
    return type.isArithmeticOrLogical() && !variable.pointer ? variable.commonSymbol : "";
  const bool hasSymbol = variable.storage == Storage::Module && !variable.module.empty() &&
                         !variable.equivalenced && !variable.isCrayPointee &&
                         (type.isArithmeticOrLogical() || type.derived);
  return hasSymbol ? "__" + variable.module + "_MOD_" + variable.name : "";
}

// A descriptor, and what holds a CLASS, start with the address of the data.
std::optional<Route> routeTo(const ExprPtr &designator, const ExprPtr &anchor) {
  if (anchor && equal(designator, anchor)) return Route{.anchor = anchor};
  std::optional<Route> route = routeToHolder(*designator, anchor);
  if (route && designator->op != Op::Index && designator->variable->isIndirect()) route->offsets.push_back(0);
  return route;
}

std::optional<RoutedDimension> routeToDimension(const ExprPtr &array, int dimension, const ExprPtr &anchor) {
  const Variable &declared = *array->variable;
  const auto bytes = declared.isIndirect() ? elementBytesOf(declared) : strideOf(declared, dimension);
  const std::optional<Route> holder = routeToHolder(*array, anchor);
  if (!bytes || !holder) return std::nullopt;
  if (!declared.isIndirect()) return RoutedDimension{{}, dimension, *bytes};
  // A pointer may be aimed at one component of each structure in an array.
  return RoutedDimension{holder->offsets, dimension, declared.pointer && !declared.contiguous ? 0 : *bytes};
}

} // namespace f90cuda::facts
