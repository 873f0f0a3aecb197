// Looking through and rewriting lowered statements.
#pragma once

#include "loops/stmt.h"

#include <functional>

namespace f90cuda::loops {

/// The bodies directly in a statement.
std::span<const Body> bodiesOf(const Stmt &stmt);
std::span<Body> bodiesOf(Stmt &stmt);

/// Visits the statement's own expressions, and not those of the statements in it.
void forEachExpr(const Stmt &stmt, const ExprVisitor &visit);
void forEachExpr(const Routine &routine, const ExprVisitor &visit);
void replaceEachExpr(Stmt &stmt, const ExprRewriter &replace);

/// Visits every statement at any depth, parents first.
void walk(Statements statements, const std::function<void(const Stmt &)> &visit);
void modify(std::span<Stmt> statements, const std::function<void(Stmt &)> &visit);
bool contains(Statements statements, const std::function<bool(const Stmt &)> &matches);

/// Whether there is a statement of one of these kinds, at any depth.
template <class... Kinds> bool holds(Statements statements) {
  return contains(statements, [](const Stmt &stmt) { return stmt.is<Kinds...>(); });
}

/// Visits every node of every expression at any depth.
void walkExprs(Statements statements, const ExprVisitor &visit);
bool containsExpr(Statements statements, const ir::ExprPredicate &matches);
/// Replaces each outermost node for which `replace` returns non-null.
void rewrite(Body &body, const ExprRewriter &replace);
/// Also where `old` is the index of a loop.
void substitute(Body &body, const Variable *old, const ExprPtr &replacement);

/// Replaces each use of `old` by an element of `wider`. `arrange` turns the use's subscripts into that one's.
void widen(Body &body, const Variable *old, const Variable *wider,
           const std::function<void(std::vector<ExprPtr> &)> &arrange);

/// A loop and those that are each the whole body of the one before.
std::vector<Loop> perfectNest(Loop loop);
/// The body of the loop `depth` levels into a perfect nest, counted from 1.
Body &bodyAtDepth(Stmt &loop, std::size_t depth);

} // namespace f90cuda::loops
