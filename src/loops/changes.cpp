#include "loops/changes.h"

namespace f90cuda::loops {

const Variable *assignedBy(const Stmt &stmt) {
  return match<const Variable *>(
      stmt.node, [](const Assign &assign) { return rootOf(assign.target); },
      [](const Accumulate &sum) { return rootOf(sum.element); },
      [](const Do &loop) { return loop.range.index; },
      [](const LibraryCall &call) {
        return match<const Variable *>(
            call.routine.node, [](const Matmul &matmul) { return rootOf(matmul.product.corner); },
            [](const OneOf<RandomFill, ExclusiveScan> auto &fill) { return rootOf(fill.first); });
      },
      [](const OneOf<While, If, Label, Goto, Abandon, DeclareTemporary, Reallocate> auto &) {
        return nullptr;
      });
}

void forEachRead(const Stmt &stmt, const ExprVisitor &visit) {
  match(
      stmt.node,
      [&](const Assign &assign) {
        visit(assign.value);
        if (assign.target->op == Op::Index)
          std::ranges::for_each(subscriptsOf(assign.target), std::ref(visit));
      },
      [&](const OneOf<Accumulate, Do, While, If, DeclareTemporary, Reallocate> auto &) {
        forEachExpr(stmt, visit);
      },
      // A routine's operands only restate what its loops read.
      [](const OneOf<LibraryCall, Label, Goto, Abandon> auto &) {});
}

Changes::Changes(Statements statements) {
  walk(statements, [&](const Stmt &stmt) {
    if (const Variable *variable = assignedBy(stmt)) variables_.insert(variable);
  });
}

Changes Changes::without(const Variable *variable) const {
  Changes rest = *this;
  rest.variables_.erase(variable);
  return rest;
}

bool Changes::isInvariant(const ExprPtr &expr) const {
  return !contains(expr, [&](const Expr &node) {
    return (node.op == Op::Variable && has(node.variable)) || isRandomDraw(node);
  });
}

bool Changes::isInvariant(std::span<const ExprPtr> all) const {
  return std::ranges::all_of(all, [&](const ExprPtr &expr) { return isInvariant(expr); });
}

bool Changes::isInvariant(const Range &range) const {
  return isInvariant(range.first) && isInvariant(range.last) && isInvariant(range.step);
}

bool Changes::isPrecomputable(const ExprPtr &expr) const { return isInvariant(expr) && !readsArray(expr); }

bool Changes::isPrecomputable(std::span<const ExprPtr> all) const {
  return std::ranges::all_of(all, [&](const ExprPtr &expr) { return isPrecomputable(expr); });
}

bool Changes::isPrecomputable(const Range &range) const {
  return isPrecomputable(range.first) && isPrecomputable(range.last) && isPrecomputable(range.step);
}

void VariableCollector::add(const Variable *variable) {
  if (variable && seen_.insert(variable).second) list_.push_back(variable);
}

void VariableCollector::add(const ExprPtr &expr) {
  walk(expr, [&](const ExprPtr &node) {
    if (node->op == Op::Variable) add(node->variable);
  });
}

void VariableCollector::add(const Range &range) {
  add(range.index);
  for (const ExprPtr &bound : {range.first, range.last, range.step}) add(bound);
}

void VariableCollector::add(Statements statements) {
  walk(statements, [&](const Stmt &stmt) {
    if (!stmt.is<LibraryCall>()) add(assignedBy(stmt));
    forEachExpr(stmt, [&](const ExprPtr &expr) { add(expr); });
  });
}

VariableList variablesIn(Statements statements) {
  VariableCollector variables;
  variables.add(statements);
  return variables.list();
}

bool hasErrorBranch(Statements statements) {
  return contains(statements,
                  [](const Stmt &stmt) { return stmt.is<Abandon>() && !stmt.get<Abandon>().onlyWatches; });
}

bool hasAbandon(Statements statements) {
  return contains(statements, [](const Stmt &stmt) {
    const auto *call = stmt.as<LibraryCall>();
    const Matmul *product = call ? call->routine.as<Matmul>() : nullptr;
    return stmt.is<Abandon>() || (product && product->mayAbandon);
  });
}

bool jumpsOut(Statements statements) {
  std::set<int> labels;
  walk(statements, [&](const Stmt &stmt) {
    if (const auto *label = stmt.as<Label>()) labels.insert(label->id);
  });
  return contains(statements, [&](const Stmt &stmt) {
    const auto *jump = stmt.as<Goto>();
    return jump && !labels.contains(jump->label);
  });
}

bool jumpsBack(Statements statements) {
  std::set<int> passed;
  return contains(statements, [&](const Stmt &stmt) {
    if (const auto *label = stmt.as<Label>()) passed.insert(label->id);
    const auto *jump = stmt.as<Goto>();
    return jump && passed.contains(jump->label);
  });
}

bool jumpsTo(int label, Statements statements) {
  return contains(statements, [&](const Stmt &stmt) {
    const auto *jump = stmt.as<Goto>();
    return jump && jump->label == label;
  });
}

} // namespace f90cuda::loops
