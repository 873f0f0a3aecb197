#include "codegen/cpp/types.h"

#include <charconv>
#include <cmath>

namespace f90cuda::codegen {

using namespace loops;

namespace {

std::string realLiteral(double value, int kind) {
  const std::string type = kind == 4 ? "float" : "double";
  if (std::isnan(value)) return type + "(__builtin_nan(\"\"))";
  if (std::isinf(value)) return (value > 0 ? "highest<" : "lowest<") + type + ">()";
  char digits[32];
  char *end = kind == 4 ? std::to_chars(digits, std::end(digits), static_cast<float>(value)).ptr
                        : std::to_chars(digits, std::end(digits), value).ptr;
  std::string text(digits, end);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return kind == 4 ? text + "f" : text;
}

} // namespace

std::string literal(const Expr &constant, bool exact) {
  const Type type = constant.type;
  if (const auto *real = std::get_if<double>(&constant.value)) return realLiteral(*real, type.kind);
  if (const auto *z = std::get_if<std::complex<double>>(&constant.value))
    return typeName(type) + "{" + realLiteral(z->real(), type.kind) + ", " +
           realLiteral(z->imag(), type.kind) + "}";
  const std::int64_t value = std::get<std::int64_t>(constant.value);
  if (type.category == Category::Logical) return value != 0 ? "true" : "false";
  if (value == INT64_MIN || (type.kind == 4 && value == INT32_MIN)) return "lowest<" + typeName(type) + ">()";
  if (!exact || type.kind == 4) return std::to_string(value);
  return type.kind == 8 ? std::to_string(value) + "L" : typeName(type) + "(" + std::to_string(value) + ")";
}

std::string typeName(const Type &type) {
  const char *real = type.kind == 4 ? "float" : "double";
  if (type.category == Category::Real) return real;
  if (type.category == Category::Complex) return std::string("fortran::Complex<") + real + ">";
  return type.kind == 8   ? "Index"
         : type.kind == 4 ? "int"
                          : "std::int" + std::to_string(8 * type.kind) + "_t";
}

std::string arrayType(const std::string &kind, const Variable &array, const Packing &packing,
                      const std::string &offsetType) {
  static const char *const strides[] = {"1", "anyStep", "interleavedCopies"};
  std::vector<std::string> extents;
  for (int dimension = 0; packing.isPacked && dimension + 1 < array.rank(); ++dimension) {
    const auto lower = constantOf(array.bounds[dimension].lower);
    const auto upper = constantOf(array.bounds[dimension].upper);
    if (!lower || !upper || *upper < *lower) break;
    extents.push_back(std::to_string(*upper - *lower + 1));
  }
  const bool namesOffset = !offsetType.empty() && (offsetType != "Index" || !extents.empty());
  std::vector<std::string> parameters{typeName(array.type), std::to_string(array.rank())};
  if (packing.first != FirstStride::One || namesOffset || !extents.empty())
    parameters.emplace_back(strides[static_cast<int>(packing.first)]);
  if (namesOffset) parameters.push_back(offsetType);
  parameters.insert(parameters.end(), extents.begin(), extents.end());
  return kind + "<" + joined(parameters) + ">";
}

std::string localArrayType(const Variable &array) {
  std::string type = "LocalArray<" + typeName(array.type);
  for (const Bounds &bounds : array.bounds) {
    const std::int64_t lower = *constantOf(bounds.lower);
    type += ", Dimension{" + std::to_string(lower) + ", " +
            std::to_string(*constantOf(bounds.upper) - lower + 1) + "}";
  }
  return type + ">";
}

std::string tableDeclaration(const Variable &table) {
  std::vector<std::string> values;
  for (const ExprPtr &value : table.initial->args) values.push_back(literal(*value, false));
  return "static const " + localArrayType(table) + " " + table.name + "{{" + joined(values) + "}};";
}

Packing packingOf(const Variable &array, const HostView &host) {
  const HostData *data = host.find(&array);
  return {!data || data->dense ? FirstStride::One : FirstStride::Any, !data || data->contiguous};
}

} // namespace f90cuda::codegen
