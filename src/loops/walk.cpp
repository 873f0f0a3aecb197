#include "loops/walk.h"

namespace f90cuda::loops {
namespace {

// The parameters are templates so that they may be const or not.

template <class Bodies, class Statement> Bodies bodiesIn(Statement &stmt) {
  return match<Bodies>(
      stmt.node, [](OneOf<Do, While> auto &loop) { return Bodies(&loop.body, 1); },
      [](OneOf<If> auto &choice) { return Bodies(choice.branches); },
      [](OneOf<LibraryCall> auto &call) { return Bodies(&call.loops, 1); },
      [](OneOf<Assign, Accumulate, Label, Goto, Abandon, DeclareTemporary, Reallocate> auto &) {
        return Bodies();
      });
}

template <class AnyRoutine, class Visit> void forEachOperand(AnyRoutine &routine, const Visit &visit) {
  match(
      routine.node,
      [&](OneOf<Matmul> auto &call) {
        for (auto *matrix : {&call.product, &call.left, &call.right})
          for (auto *slot :
               {&matrix->rows, &matrix->columns, &matrix->corner, &matrix->below, &matrix->beside})
            visit(*slot);
      },
      [&](OneOf<RandomFill, ExclusiveScan> auto &call) {
        visit(call.first);
        visit(call.count);
      });
}

template <class Statement, class Visit> void forEachSlot(Statement &stmt, const Visit &visit) {
  match(
      stmt.node,
      [&](OneOf<Assign> auto &assign) {
        visit(assign.value);
        visit(assign.target);
      },
      [&](OneOf<Accumulate> auto &sum) {
        visit(sum.increment);
        visit(sum.element);
      },
      [&](OneOf<Do> auto &loop) {
        for (auto *bound : {&loop.range.first, &loop.range.last, &loop.range.step}) visit(*bound);
      },
      [&](OneOf<While, If> auto &test) {
        if (test.condition) visit(test.condition);
      },
      [&](OneOf<DeclareTemporary> auto &declaration) {
        for (auto &extent : declaration.extents) visit(extent);
      },
      [&](OneOf<Reallocate> auto &request) {
        for (auto &bounds : request.bounds) {
          visit(bounds.lower);
          visit(bounds.upper);
        }
      },
      [&](OneOf<LibraryCall> auto &call) { forEachOperand(call.routine, visit); },
      [](OneOf<Label, Goto, Abandon> auto &) {});
}

} // namespace

std::span<const Body> bodiesOf(const Stmt &stmt) { return bodiesIn<std::span<const Body>>(stmt); }
std::span<Body> bodiesOf(Stmt &stmt) { return bodiesIn<std::span<Body>>(stmt); }

void forEachExpr(const Stmt &stmt, const ExprVisitor &visit) { forEachSlot(stmt, visit); }
void forEachExpr(const Routine &routine, const ExprVisitor &visit) { forEachOperand(routine, visit); }

void replaceEachExpr(Stmt &stmt, const ExprRewriter &replace) {
  forEachSlot(stmt, [&](ExprPtr &expr) { expr = replace(expr); });
}

void walk(Statements statements, const std::function<void(const Stmt &)> &visit) {
  for (const Stmt &stmt : statements) {
    visit(stmt);
    for (const Body &body : bodiesOf(stmt)) walk(body, visit);
  }
}

void modify(std::span<Stmt> statements, const std::function<void(Stmt &)> &visit) {
  for (Stmt &stmt : statements) {
    visit(stmt);
    for (Body &body : bodiesOf(stmt)) modify(body, visit);
  }
}

bool contains(Statements statements, const std::function<bool(const Stmt &)> &matches) {
  return std::ranges::any_of(statements, [&](const Stmt &stmt) {
    return matches(stmt) ||
           std::ranges::any_of(bodiesOf(stmt), [&](const Body &body) { return contains(body, matches); });
  });
}

void walkExprs(Statements statements, const ExprVisitor &visit) {
  walk(statements,
       [&](const Stmt &stmt) { forEachSlot(stmt, [&](const ExprPtr &expr) { walk(expr, visit); }); });
}

bool containsExpr(Statements statements, const ir::ExprPredicate &matches) {
  return contains(statements, [&](const Stmt &stmt) {
    bool found = false;
    forEachSlot(stmt, [&](const ExprPtr &expr) { found = found || contains(expr, matches); });
    return found;
  });
}

void rewrite(Body &body, const ExprRewriter &replace) {
  modify(body, [&](Stmt &stmt) { forEachSlot(stmt, [&](ExprPtr &expr) { expr = rewrite(expr, replace); }); });
}

void substitute(Body &body, const Variable *old, const ExprPtr &replacement) {
  modify(body, [&](Stmt &stmt) {
    forEachSlot(stmt, [&](ExprPtr &expr) { expr = substitute(expr, old, replacement); });
    if (auto *loop = stmt.as<Do>(); loop && loop->range.index == old)
      loop->range.index = replacement->variable;
  });
}

void widen(Body &body, const Variable *old, const Variable *wider,
           const std::function<void(std::vector<ExprPtr> &)> &arrange) {
  const ExprRewriter inWider = [&](const ExprPtr &node) -> ExprPtr {
    if (rootOf(node) != old) return nullptr;
    std::vector<ExprPtr> subscripts;
    for (std::size_t arg = 1; arg < node->args.size(); ++arg)
      subscripts.push_back(rewrite(node->args[arg], inWider));
    arrange(subscripts);
    return element(reference(wider), subscripts);
  };
  rewrite(body, inWider);
}

std::vector<Loop> perfectNest(Loop loop) {
  std::vector<Loop> nest{loop};
  while (nest.back()->body.size() == 1 && nest.back()->body[0].is<Do>())
    nest.emplace_back(nest.back()->body[0]);
  return nest;
}

Body &bodyAtDepth(Stmt &loop, std::size_t depth) {
  Body &body = loop.get<Do>().body;
  return depth == 1 ? body : bodyAtDepth(body[0], depth - 1);
}

} // namespace f90cuda::loops
