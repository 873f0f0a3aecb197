// Looking through and rewriting trees. Null expressions are skipped everywhere.
#pragma once

#include "ir/stmt.h"

#include <functional>

namespace f90cuda::ir {

using ExprVisitor = std::function<void(const ExprPtr &)>;
using ExprPredicate = std::function<bool(const Expr &)>;
using ExprRewriter = std::function<ExprPtr(const ExprPtr &)>;

/// Visits every node, parents first.
void walk(const ExprPtr &expr, const ExprVisitor &visit);
bool contains(const ExprPtr &expr, const ExprPredicate &matches);
/// Replaces each outermost node for which `replace` returns non-null.
ExprPtr rewrite(const ExprPtr &expr, const ExprRewriter &replace);
bool equal(const ExprPtr &left, const ExprPtr &right);
/// Whether it calls a procedure of the user's, or is not understood.
bool hasCall(const ExprPtr &expr);
bool mentions(const ExprPtr &expr, const Variable *variable);

bool isDesignator(const Expr &expr);
/// The variable that a designator starts from; null for other expressions.
const Variable *rootOf(const ExprPtr &expr);

/// Visits the statement's own expressions, and not those of the statements in it.
void forEachExpr(const Stmt &stmt, const ExprVisitor &visit);
void replaceEachExpr(Stmt &stmt, const ExprRewriter &replace);
/// Visits every statement at any depth, parents first.
void walk(const Stmt &stmt, const std::function<void(const Stmt &)> &visit);
void walk(const Body &body, const std::function<void(const Stmt &)> &visit);
bool contains(const Body &body, const std::function<bool(const Stmt &)> &matches);
/// Visits every node of every expression at any depth.
void walkExprs(const Body &body, const ExprVisitor &visit);

} // namespace f90cuda::ir
