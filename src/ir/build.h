// Making expressions and statements. Integer arithmetic on constants is folded as it is built.
#pragma once

#include "ir/stmt.h"

#include <optional>

namespace f90cuda::ir {

ExprPtr makeExpr(Expr expr);
ExprPtr integer(std::int64_t value, Type type = indexType);
ExprPtr logical(bool value);
/// A small whole number in any arithmetic type.
ExprPtr number(int value, Type type);
ExprPtr reference(const Variable *variable);
ExprPtr component(const ExprPtr &parent, const Variable *member);
ExprPtr element(const ExprPtr &array, const std::vector<ExprPtr> &subscripts);
ExprPtr triplet(ExprPtr first, ExprPtr last, ExprPtr step = nullptr);
/// LowerBound, UpperBound, Extent or Address.
ExprPtr inquiry(Op op, ExprPtr designator, int dimension = 0);
ExprPtr intrinsic(std::string name, Type type, std::vector<ExprPtr> args);
ExprPtr convert(const ExprPtr &value, Type type);
/// Integer operands of different kinds are widened.
ExprPtr binary(Op op, ExprPtr left, ExprPtr right);
ExprPtr logicalNot(const ExprPtr &condition);
ExprPtr minimum(const ExprPtr &left, const ExprPtr &right);
ExprPtr maximum(const ExprPtr &left, const ExprPtr &right);
/// Evaluates only the alternative that it picks.
ExprPtr select(const ExprPtr &condition, ExprPtr ifTrue, ExprPtr ifFalse);
/// How often a DO loop runs: never negative, of indexType.
ExprPtr tripCount(const Range &range);
ExprPtr withArgs(const Expr &expr, std::vector<ExprPtr> args);

inline ExprPtr operator+(const ExprPtr &left, const ExprPtr &right) { return binary(Op::Add, left, right); }
inline ExprPtr operator-(const ExprPtr &left, const ExprPtr &right) {
  return binary(Op::Subtract, left, right);
}
inline ExprPtr operator*(const ExprPtr &left, const ExprPtr &right) {
  return binary(Op::Multiply, left, right);
}

/// The value of an integer or logical constant.
std::optional<std::int64_t> constantOf(const ExprPtr &expr);

Stmt assignment(const Location &location, ExprPtr target, ExprPtr value);

} // namespace f90cuda::ir
