#include "loops/magnitudes.h"

namespace f90cuda::loops {

Type partType(Type type) { return {Category::Real, type.kind}; }

ExprPtr magnitude(const ExprPtr &value) {
  if (value->type.category == Category::Real) return intrinsic(Intrinsic::Abs, value->type, {value});
  const ExprPtr x = intrinsic(Intrinsic::Real, partType(value->type), {value});
  const ExprPtr y = intrinsic(Intrinsic::Aimag, partType(value->type), {value});
  return x * x + y * y;
}

ExprPtr sizeIn(Type type, const ExprPtr &value) {
  if (value->type.category != Category::Complex) return magnitude(convert(value, type));
  const auto part = [&](Intrinsic which) {
    return magnitude(convert(intrinsic(which, partType(value->type), {value}), type));
  };
  return part(Intrinsic::Real) + part(Intrinsic::Aimag);
}

ExprPtr isFinite(const ExprPtr &value) {
  if (value->type.category == Category::Real) return intrinsic(Intrinsic::IeeeIsFinite, logicalType, {value});
  return binary(Op::And, isFinite(intrinsic(Intrinsic::Real, partType(value->type), {value})),
                isFinite(intrinsic(Intrinsic::Aimag, partType(value->type), {value})));
}

} // namespace f90cuda::loops
