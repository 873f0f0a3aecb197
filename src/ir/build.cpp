#include "ir/build.h"

#include "ir/intrinsics.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::ir {
namespace {

bool isComparison(Op op) { return op >= Op::Less && op <= Op::Greater; }

int highestRank(const std::vector<ExprPtr> &args) {
  int rank = 0;
  for (const ExprPtr &arg : args) rank = std::max(rank, arg ? arg->rank : 0);
  return rank;
}

bool fits(std::int64_t value, Type type) {
  if (type.kind >= 8) return true;
  const std::int64_t limit = std::int64_t{1} << (8 * type.kind - 1);
  return value >= -limit && value < limit;
}

ExprPtr foldConstants(Op op, std::int64_t left, std::int64_t right, Type type) {
  std::int64_t result = 0;
  bool overflow = false;
  switch (op) {
  case Op::Add: overflow = __builtin_add_overflow(left, right, &result); break;
  case Op::Subtract: overflow = __builtin_sub_overflow(left, right, &result); break;
  case Op::Multiply: overflow = __builtin_mul_overflow(left, right, &result); break;
  case Op::Divide:
    overflow = right == 0 || (right == -1 && left == INT64_MIN);
    result = overflow ? 0 : left / right;
    break;
  case Op::Less: return logical(left < right);
  case Op::LessEqual: return logical(left <= right);
  case Op::Equal: return logical(left == right);
  case Op::NotEqual: return logical(left != right);
  case Op::GreaterEqual: return logical(left >= right);
  case Op::Greater: return logical(left > right);
  default: return nullptr;
  }
  return overflow || !fits(result, type) ? nullptr : integer(result, type);
}

/// `expr` as a variable part plus a small constant.
std::pair<ExprPtr, std::int64_t> splitOffset(const ExprPtr &expr) {
  constexpr std::int64_t small = 1 << 30;
  if (expr->op == Op::Add || expr->op == Op::Subtract)
    if (const auto offset = constantOf(expr->args[1]); offset && *offset > -small && *offset < small)
      return {expr->args[0], expr->op == Op::Add ? *offset : -*offset};
  return {expr, 0};
}

ExprPtr addOffset(const ExprPtr &base, std::int64_t offset) {
  if (offset == 0) return base;
  if (const auto value = constantOf(base)) return integer(*value + offset, base->type);
  return makeExpr({.op = offset > 0 ? Op::Add : Op::Subtract,
                   .type = base->type,
                   .rank = base->rank,
                   .args = {base, integer(std::abs(offset), base->type)}});
}

/// Gathers the constants of a sum on its right, so that `(i + 1) - 1` is `i`.
ExprPtr foldSum(Op op, const ExprPtr &left, const ExprPtr &right) {
  if (left->type.kind < 4) return nullptr;
  const std::int64_t sign = op == Op::Add ? 1 : -1;
  const auto [leftBase, leftOffset] = splitOffset(left);
  if (const auto value = constantOf(right))
    return std::abs(*value) < (1 << 30) ? addOffset(leftBase, leftOffset + sign * *value) : nullptr;
  if (op == Op::Add && constantOf(left)) return foldSum(op, right, left);
  const auto [rightBase, rightOffset] = splitOffset(right);
  const std::int64_t offset = leftOffset + sign * rightOffset;
  if (op == Op::Subtract && left->rank == 0 && equal(leftBase, rightBase) && !hasCall(left))
    return integer(offset, left->type);
  if (leftOffset == 0 && rightOffset == 0) return nullptr;
  return addOffset(binary(op, leftBase, rightBase), offset);
}

ExprPtr foldIntegers(Op op, const ExprPtr &left, const ExprPtr &right) {
  const auto a = constantOf(left);
  const auto b = constantOf(right);
  if (a && b) return foldConstants(op, *a, *b, left->type);
  if (op == Op::Add || op == Op::Subtract) return foldSum(op, left, right);
  if ((op == Op::Multiply || op == Op::Divide) && b == 1) return left;
  if (op == Op::Multiply && a == 1) return right;
  if (isComparison(op) && left->rank == 0 && equal(left, right) && !hasCall(left))
    return foldConstants(op, 0, 0, left->type);
  return nullptr;
}

ExprPtr foldLogicals(Op op, const ExprPtr &left, const ExprPtr &right) {
  if ((op != Op::And && op != Op::Or) || left->rank + right->rank > 0) return nullptr;
  const bool neutral = op == Op::And;
  if (const auto value = constantOf(left)) return (*value != 0) == neutral ? right : left;
  if (const auto value = constantOf(right)) return (*value != 0) == neutral ? left : right;
  return nullptr;
}

ExprPtr extremum(bool largest, const ExprPtr &left, const ExprPtr &right) {
  const Type type = left->type.kind >= right->type.kind ? left->type : right->type;
  const auto a = constantOf(left);
  const auto b = constantOf(right);
  if (a && b) return integer(largest ? std::max(*a, *b) : std::min(*a, *b), type);
  if (equal(left, right)) return left;
  return intrinsic(largest ? Intrinsic::Max : Intrinsic::Min, type,
                   {convert(left, type), convert(right, type)});
}

} // namespace

ExprPtr makeExpr(Expr expr) { return std::make_shared<const Expr>(std::move(expr)); }

ExprPtr integer(std::int64_t value, Type type) {
  return makeExpr({.op = Op::Constant, .type = type, .value = value});
}

ExprPtr logical(bool value) { return integer(value ? 1 : 0, logicalType); }

ExprPtr number(int value, Type type) {
  if (!type.isFloating()) return integer(value, type);
  Expr result{.op = Op::Constant, .type = type};
  if (type.category == Category::Real)
    result.value.emplace<double>(value);
  else
    result.value.emplace<std::complex<double>>(value);
  return makeExpr(std::move(result));
}

ExprPtr reference(const Variable *variable) {
  return makeExpr(
      {.op = Op::Variable, .type = variable->type, .rank = variable->rank(), .variable = variable});
}

ExprPtr component(const ExprPtr &parent, const Variable *member) {
  return makeExpr({.op = Op::Component,
                   .type = member->type,
                   .rank = std::max(parent->rank, member->rank()),
                   .args = {parent},
                   .variable = member});
}

ExprPtr element(const ExprPtr &array, const std::vector<ExprPtr> &subscripts) {
  Expr result{.op = Op::Index, .type = array->type, .args = {array}};
  if (array->op == Op::Component) result.rank = array->args[0]->rank;
  for (const ExprPtr &subscript : subscripts) {
    result.rank += subscript->rank;
    result.args.push_back(subscript);
  }
  return makeExpr(std::move(result));
}

ExprPtr triplet(ExprPtr first, ExprPtr last, ExprPtr step) {
  return makeExpr({.op = Op::Triplet,
                   .type = indexType,
                   .rank = 1,
                   .args = {std::move(first), std::move(last), std::move(step)}});
}

ExprPtr inquiry(Op op, ExprPtr designator, int dimension) {
  return makeExpr({.op = op, .type = indexType, .args = {std::move(designator)}, .dimension = dimension});
}

ExprPtr intrinsic(std::string name, Type type, std::vector<ExprPtr> args) {
  const int rank = highestRank(args);
  return makeExpr(
      {.op = Op::Intrinsic, .type = type, .rank = rank, .args = std::move(args), .name = std::move(name)});
}

ExprPtr convert(const ExprPtr &value, Type type) {
  if (value->type == type) return value;
  if (type.isInteger() && value->type.isInteger()) {
    if (const auto known = constantOf(value); known && fits(*known, type)) return integer(*known, type);
    const bool widened = value->op == Op::Convert && value->args[0]->type.isInteger() &&
                         value->args[0]->type.kind <= value->type.kind;
    if (widened) return convert(value->args[0], type);
    // A small constant can leave a widened sum, where it folds with others. A hash must wrap first.
    constexpr std::int64_t small = 1024;
    const auto [base, offset] = splitOffset(value);
    if (offset != 0 && std::abs(offset) < small && value->type.kind >= 4 && type.kind > value->type.kind &&
        !contains(base, [](const Expr &node) { return node.op == Op::Multiply; }))
      return addOffset(convert(base, type), offset);
  }
  return makeExpr({.op = Op::Convert, .type = type, .rank = value->rank, .args = {value}});
}

ExprPtr binary(Op op, ExprPtr left, ExprPtr right) {
  if (left->type.isInteger() && right->type.isInteger() && op != Op::Power) {
    const Type wider = left->type.kind >= right->type.kind ? left->type : right->type;
    left = convert(left, wider);
    right = convert(right, wider);
    if (ExprPtr folded = foldIntegers(op, left, right)) return folded;
  }
  if (ExprPtr folded = foldLogicals(op, left, right)) return folded;
  const Type type = isComparison(op) ? logicalType : left->type;
  const int rank = std::max(left->rank, right->rank);
  return makeExpr({.op = op, .type = type, .rank = rank, .args = {std::move(left), std::move(right)}});
}

ExprPtr logicalNot(const ExprPtr &condition) {
  if (const auto value = constantOf(condition)) return logical(*value == 0);
  if (condition->op == Op::Not) return condition->args[0];
  return makeExpr({.op = Op::Not, .type = condition->type, .rank = condition->rank, .args = {condition}});
}

ExprPtr minimum(const ExprPtr &left, const ExprPtr &right) { return extremum(false, left, right); }
ExprPtr maximum(const ExprPtr &left, const ExprPtr &right) { return extremum(true, left, right); }

ExprPtr select(const ExprPtr &condition, ExprPtr ifTrue, ExprPtr ifFalse) {
  if (const auto value = constantOf(condition)) return *value != 0 ? ifTrue : ifFalse;
  const Type type = ifTrue->type;
  return intrinsic(Intrinsic::Merge, type, {std::move(ifTrue), std::move(ifFalse), condition});
}

ExprPtr tripCount(const Range &range) {
  const ExprPtr first = convert(range.first, indexType);
  const ExprPtr last = convert(range.last, indexType);
  const ExprPtr step = convert(range.step, indexType);
  if (constantOf(step) == -1) return maximum(first - last + integer(1), integer(0));
  return maximum(binary(Op::Divide, last - first + step, step), integer(0));
}

ExprPtr withArgs(const Expr &expr, std::vector<ExprPtr> args) {
  Expr result = expr;
  result.args = std::move(args);
  return makeExpr(std::move(result));
}

std::optional<std::int64_t> constantOf(const ExprPtr &expr) {
  if (!expr || expr->op != Op::Constant) return std::nullopt;
  if (const auto *value = std::get_if<std::int64_t>(&expr->value)) return *value;
  return std::nullopt;
}

Stmt assignment(const Location &location, ExprPtr target, ExprPtr value) {
  return {.kind = Kind::Assign, .location = location, .target = std::move(target), .value = std::move(value)};
}

} // namespace f90cuda::ir
