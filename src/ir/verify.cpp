#include "ir/verify.h"

#include "ir/print.h"
#include "ir/walk.h"

#include <algorithm>
#include <stdexcept>

namespace f90cuda::ir {
namespace {

[[noreturn]] void reject(const Stmt &stmt, const std::string &rule) {
  const std::string text = toString(Body{stmt});
  throw std::logic_error(stmt.location.file + ":" + std::to_string(stmt.location.line) + ": invalid IR in '" +
                         text.substr(0, text.find('\n')) + "': " + rule);
}

bool isLoop(Kind kind) { return kind == Kind::Do || kind == Kind::While || kind == Kind::Concurrent; }

bool isConstruct(Kind kind) { return kind >= Kind::Do && kind <= Kind::Block; }

/// Nothing is known about the type or rank of what was not understood.
bool isOpaque(const ExprPtr &expr) { return expr->op == Op::Unknown; }

/// Logical values of any kinds mix freely, since a comparison always has the default one.
bool haveOneType(const Type &left, const Type &right) {
  if (!left.isArithmeticOrLogical() || !right.isArithmeticOrLogical()) return true;
  return left.category == right.category && (left.kind == right.kind || left.category == Category::Logical);
}

bool isInteger(const ExprPtr &expr) { return isOpaque(expr) || expr->type.isInteger(); }
bool isLogical(const ExprPtr &expr) { return isOpaque(expr) || expr->type.category == Category::Logical; }
bool isScalar(const ExprPtr &expr) { return isOpaque(expr) || expr->rank == 0; }

bool hasArgs(const Expr &expr, std::size_t count) {
  return expr.args.size() == count && std::ranges::find(expr.args, nullptr) == expr.args.end();
}

// Each of these returns the rule that the node breaks, or null.

const char *checkConstant(const Expr &expr) {
  if (expr.rank != 0) return "a constant is a scalar";
  bool matches = true;
  switch (expr.type.category) {
  case Category::Integer:
  case Category::Logical: matches = std::holds_alternative<std::int64_t>(expr.value); break;
  case Category::Real: matches = std::holds_alternative<double>(expr.value); break;
  case Category::Complex: matches = std::holds_alternative<std::complex<double>>(expr.value); break;
  case Category::Character: matches = std::holds_alternative<std::string>(expr.value); break;
  default: break;
  }
  return matches ? nullptr : "a constant holds a value of its type";
}

const char *checkName(const Expr &expr) {
  if (!expr.variable) return "a name has a variable";
  if (!haveOneType(expr.type, expr.variable->type)) return "a name has its variable's type";
  if (expr.op == Op::Component) return hasArgs(expr, 1) ? nullptr : "a component has one parent";
  const bool matches = expr.variable->shape == Shape::AssumedRank || expr.rank == expr.variable->rank();
  return matches ? nullptr : "a name has its variable's rank";
}

const char *checkIndex(const Expr &expr) {
  if (expr.args.size() < 2 || !hasArgs(expr, expr.args.size()))
    return "an element has an array and subscripts";
  const Expr &array = *expr.args[0];
  const bool isNamed = (array.op == Op::Variable || array.op == Op::Component) && array.variable;
  if (isNamed && array.variable->shape != Shape::AssumedRank &&
      array.variable->bounds.size() != expr.args.size() - 1)
    return "there is one subscript for each dimension";
  int rank = array.op == Op::Component && hasArgs(array, 1) ? array.args[0]->rank : 0;
  for (auto subscript = expr.args.begin() + 1; subscript != expr.args.end(); ++subscript) {
    if (isOpaque(*subscript)) return nullptr;
    const bool isTriplet = (*subscript)->op == Op::Triplet;
    if (!isTriplet && (!isInteger(*subscript) || (*subscript)->rank > 1))
      return "a subscript is an integer scalar, a vector or a triplet";
    rank += isTriplet ? 1 : (*subscript)->rank;
  }
  return rank == expr.rank ? nullptr : "a section has the rank of its subscripts";
}

const char *checkUnary(const Expr &expr) {
  if (!hasArgs(expr, 1)) return "the operation has one operand";
  if (isOpaque(expr.args[0])) return nullptr;
  if (expr.rank != expr.args[0]->rank) return "an elemental operation has its operand's rank";
  if (expr.op == Op::Not && !isLogical(expr.args[0])) return "the operand is logical";
  const bool matches = expr.op == Op::Convert || haveOneType(expr.type, expr.args[0]->type);
  return matches ? nullptr : "the result has the operand's type";
}

const char *checkBinary(const Expr &expr) {
  if (!hasArgs(expr, 2)) return "the operation has two operands";
  const ExprPtr &left = expr.args[0];
  const ExprPtr &right = expr.args[1];
  if (isOpaque(left) || isOpaque(right)) return nullptr;
  if (!haveOneType(left->type, right->type) && !(expr.op == Op::Power && isInteger(right)))
    return "the operands have one type";
  if (left->rank != 0 && right->rank != 0 && left->rank != right->rank) return "array operands have one rank";
  if (expr.rank != std::max(left->rank, right->rank)) return "an elemental operation has its operands' rank";
  if (expr.op <= Op::Power)
    return haveOneType(expr.type, left->type) ? nullptr : "the result has the operands' type";
  if (expr.op >= Op::And && !isLogical(left)) return "the operands are logical";
  return expr.type.category == Category::Logical ? nullptr : "the result is logical";
}

const char *checkNode(const Expr &expr) {
  switch (expr.op) {
  case Op::Constant: return checkConstant(expr);
  case Op::Variable:
  case Op::Component: return checkName(expr);
  case Op::Index: return checkIndex(expr);
  case Op::Triplet: return expr.args.size() == 3 ? nullptr : "a triplet has three parts";
  case Op::Substring:
    return expr.args.size() == 3 && expr.args[0] ? nullptr : "a substring has a parent and two ends";
  case Op::RealPart:
  case Op::ImaginaryPart: return hasArgs(expr, 1) ? nullptr : "a complex part has one parent";
  case Op::LowerBound:
  case Op::UpperBound:
  case Op::Extent:
  case Op::Address:
    if (!hasArgs(expr, 1) || expr.dimension < 0) return "an inquiry has one operand and a dimension";
    return expr.type == indexType && expr.rank == 0 ? nullptr : "an inquiry is a scalar of the index type";
  case Op::Convert:
  case Op::Parentheses:
  case Op::Negate:
  case Op::Not: return checkUnary(expr);
  case Op::Intrinsic: return expr.name.empty() ? "an intrinsic has a name" : nullptr;
  case Op::Call: return expr.procedure || expr.callee ? nullptr : "a call has a procedure";
  case Op::ImpliedDo:
    return expr.variable && expr.args.size() >= 3 ? nullptr : "an implied DO has an index and a range";
  case Op::ArrayLiteral:
  case Op::StructureLiteral:
  case Op::ProcedureName:
  case Op::Unknown: return nullptr;
  default: return checkBinary(expr);
  }
}

const char *checkAssignment(const Stmt &stmt) {
  if (!stmt.target || !stmt.value) return "an assignment has two sides";
  if (isOpaque(stmt.target) || isOpaque(stmt.value)) return nullptr;
  // A function that returns a pointer may stand on the left.
  if (!isDesignator(*stmt.target) && stmt.target->op != Op::Call) return "the left side is a designator";
  if (!haveOneType(stmt.target->type, stmt.value->type)) return "both sides have one type";
  const bool conforms = stmt.value->rank == 0 || stmt.value->rank == stmt.target->rank;
  return conforms ? nullptr : "the right side is a scalar or has the left side's rank";
}

const char *checkRanges(const Stmt &stmt) {
  if (stmt.ranges.empty() || (stmt.kind == Kind::Do && stmt.ranges.size() != 1))
    return "a loop has a range for each index";
  for (const Range &range : stmt.ranges) {
    if (!range.index || !range.first || !range.last || !range.step)
      return "a range has an index, two ends and a step";
    if (!isScalar(range.first) || !isScalar(range.last) || !isScalar(range.step))
      return "a range is made of scalars";
  }
  return nullptr;
}

bool holdsOnly(const Body &body, Kind kind) {
  return std::ranges::all_of(body, [&](const Stmt &stmt) { return stmt.kind == kind; });
}

const char *checkHead(const Stmt &stmt) {
  if (!stmt.body.empty() && !isConstruct(stmt.kind) && stmt.kind != Kind::Unknown)
    return "only a construct has a body";
  if (!stmt.otherwise.empty() && stmt.kind != Kind::If && stmt.kind != Kind::Where)
    return "only IF and WHERE have an ELSE part";
  if (stmt.condition && !isLogical(stmt.condition)) return "a condition is logical";
  if (stmt.condition && stmt.kind != Kind::Where && !isScalar(stmt.condition))
    return "a condition is a scalar";
  switch (stmt.kind) {
  case Kind::Assign: return checkAssignment(stmt);
  case Kind::PointerAssign: return stmt.target && stmt.value ? nullptr : "an assignment has two sides";
  case Kind::Call: {
    const bool calls =
        stmt.value && (stmt.value->op == Op::Call || stmt.value->op == Op::Intrinsic || isOpaque(stmt.value));
    return calls ? nullptr : "CALL has a procedure reference";
  }
  case Kind::Do:
  case Kind::Concurrent:
  case Kind::Forall: return checkRanges(stmt);
  case Kind::If:
  case Kind::Where: return stmt.condition ? nullptr : "IF and WHERE have a condition";
  case Kind::Select:
    return stmt.value && holdsOnly(stmt.body, Kind::Case) ? nullptr
                                                          : "SELECT CASE has a value and only cases";
  case Kind::SelectType:
    return stmt.value && holdsOnly(stmt.body, Kind::Block) ? nullptr
                                                           : "SELECT TYPE has a value and only blocks";
  case Kind::Goto: return stmt.jumps.empty() ? "GO TO has a label" : nullptr;
  case Kind::ArithmeticIf:
    return stmt.value && stmt.jumps.size() == 3 ? nullptr : "an arithmetic IF has a value and three labels";
  default: return nullptr;
  }
}

const char *checkPlace(const Stmt &stmt, const std::vector<const Stmt *> &enclosing) {
  if (stmt.kind == Kind::Case && (enclosing.empty() || enclosing.back()->kind != Kind::Select))
    return "CASE stands in a SELECT CASE";
  if (stmt.kind != Kind::Exit && stmt.kind != Kind::Cycle) return nullptr;
  const bool found = std::ranges::any_of(enclosing, [&](const Stmt *construct) {
    return construct->id == stmt.construct && (stmt.kind == Kind::Exit || isLoop(construct->kind));
  });
  return found ? nullptr : "EXIT names an enclosing construct, and CYCLE an enclosing loop";
}

void verify(const Body &body, std::vector<const Stmt *> &enclosing) {
  for (const Stmt &stmt : body) {
    forEachExpr(stmt, [&](const ExprPtr &expr) {
      walk(expr, [&](const ExprPtr &node) {
        if (const char *rule = checkNode(*node)) reject(stmt, rule + (", in '" + toString(node) + "'"));
      });
    });
    if (const char *rule = checkHead(stmt)) reject(stmt, rule);
    if (const char *rule = checkPlace(stmt, enclosing)) reject(stmt, rule);
    enclosing.push_back(&stmt);
    verify(stmt.body, enclosing);
    verify(stmt.otherwise, enclosing);
    enclosing.pop_back();
  }
}

void verifyIdentities(const Body &body, const Source &source) {
  std::set<int> ids;
  std::set<int> labels;
  walk(body, [&](const Stmt &stmt) { labels.insert(stmt.label); });
  walk(body, [&](const Stmt &stmt) {
    if (stmt.id <= 0 || !ids.insert(stmt.id).second) reject(stmt, "an id is positive and unique");
    for (const StatementId id : {stmt.head, stmt.middle, stmt.tail})
      if (id < noStatement || id >= static_cast<StatementId>(source.statements.size()))
        reject(stmt, "its source statements exist");
    if (stmt.kind != Kind::Goto && stmt.kind != Kind::ArithmeticIf) return;
    for (const int label : stmt.jumps)
      if (!labels.contains(label)) reject(stmt, "a jump leads to a label of its procedure");
  });
}

} // namespace

void verify(const Body &body) {
  std::vector<const Stmt *> enclosing;
  verify(body, enclosing);
}

void verify(const Program &program) {
  for (const Procedure &procedure : program.procedures) {
    if (!procedure.hasBody || !procedure.obstacle.empty()) continue;
    verify(procedure.body);
    verifyIdentities(procedure.body, program.source);
  }
}

} // namespace f90cuda::ir
