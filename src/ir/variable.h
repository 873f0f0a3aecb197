// Types and the things that have them.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace f90cuda::ir {

struct Expr;
struct DerivedType;
struct Procedure;
using ExprPtr = std::shared_ptr<const Expr>;

/// Other covers CLASS(*), TYPE(*), procedures and whatever has no type.
enum class Category : std::uint8_t { Integer, Real, Complex, Logical, Character, Derived, Other };

struct Type {
  Category category = Category::Other;
  int kind = 0;
  const DerivedType *derived = nullptr;
  bool polymorphic = false;

  bool operator==(const Type &) const = default;
  bool isInteger() const { return category == Category::Integer; }
  bool isFloating() const { return category == Category::Real || category == Category::Complex; }
  bool isArithmeticOrLogical() const { return category <= Category::Logical; }
  /// For arithmetic and logical types.
  int bytes() const { return category == Category::Complex ? 2 * kind : kind; }
};

constexpr Type indexType{Category::Integer, 8};
constexpr Type logicalType{Category::Logical, 4};

enum class Storage : std::uint8_t {
  Local, ///< Of a procedure, a BLOCK or the main program, and not saved explicitly or by initialisation.
  Saved,
  Dummy,
  Result,
  Module,
  Common,
  Constant,  ///< A named constant that was not folded away: an array with a variable subscript.
  Associate, ///< Bound by a Block or SelectType statement.
  Index,     ///< Of a FORALL, DO CONCURRENT or array constructor.
  Component,
  Temporary, ///< Made by a pass.
};

enum class Shape : std::uint8_t { Scalar, Explicit, AssumedShape, AssumedSize, Deferred, AssumedRank };
enum class Intent : std::uint8_t { Unspecified, In, Out, InOut };

/// Declared bounds, as evaluated on entry to the scope. Null where the declaration gives none, except that a
/// default lower bound is the constant 1 (null still for Deferred).
struct Bounds {
  ExprPtr lower;
  ExprPtr upper;
};

/// A data object or a component. There is one Variable for each, whatever names USE gives it.
struct Variable {
  std::string name;
  Type type;
  Storage storage = Storage::Local;
  Shape shape = Shape::Scalar;
  std::vector<Bounds> bounds;
  Intent intent = Intent::Unspecified;
  bool allocatable = false;
  bool pointer = false; ///< Cray pointees too.
  bool isCrayPointee = false;
  bool target = false;
  bool optional = false;
  bool value = false;
  bool contiguous = false;
  bool isVolatile = false; ///< VOLATILE, ASYNCHRONOUS or THREADPRIVATE.
  bool equivalenced = false;
  bool isPrivate = false;
  bool inNamelist = false;
  bool isCoarray = false;
  bool hasAssumedLength = false;
  std::int64_t opaqueBytes = 0;     ///< Of one element, if it is text of a constant length, or a C pointer.
  const Procedure *owner = nullptr; ///< Null for module variables and components.
  std::string module;               ///< That declares it, or its type; for Common, only if declared there.
  std::string commonSymbol;         ///< The linker's name of its COMMON block.
  std::int64_t commonOffset = 0;
  ExprPtr initial; ///< The value of a Constant; a component's default; a small saved local's first value.

  int rank() const { return static_cast<int>(bounds.size()); }
  bool isIndirect() const { return allocatable || pointer; }
};

struct DerivedType {
  std::string name;
  std::string module;
  std::vector<const Variable *> components; ///< The parent component first, in an extended type.
  bool extends = false;
  bool finalizable = false;       ///< It, or a component at any depth, has a FINAL procedure.
  bool definedAssignment = false; ///< It, or a component at any depth, has a type-bound assignment.
  bool parameterized = false;
};

} // namespace f90cuda::ir
