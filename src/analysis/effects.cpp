#include "analysis/effects.h"

#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>
#include <map>
#include <optional>

namespace f90cuda::analysis {

using namespace ir;

namespace {

/// Follows which scalars are surely assigned. No set means that control does not get there.
class FlowTracer {
public:
  using Assigned = std::optional<VariableSet>;

  ScalarFlow run(const Body &body) {
    Assigned atEnd;
    do {
      labelsChanged_ = false;
      atEnd = trace(body, VariableSet{});
    } while (labelsChanged_);
    return {exposed_, atEnd.value_or(VariableSet{})};
  }

private:
  static Assigned meet(Assigned left, const Assigned &right) {
    if (!left) return right;
    if (right) std::erase_if(*left, [&](const Variable *variable) { return !right->contains(variable); });
    return left;
  }

  Assigned trace(const Body &body, Assigned assigned) {
    for (const Stmt &stmt : body) {
      if (stmt.label != 0) assigned = meet(std::move(assigned), atLabel_[stmt.label]);
      if (assigned) assigned = trace(stmt, std::move(*assigned));
    }
    return assigned;
  }

  Assigned trace(const Stmt &stmt, VariableSet assigned) {
    forEachRead(stmt, [&](const ExprPtr &read) {
      walk(read, [&](const ExprPtr &node) {
        if (node->op == Op::Variable && node->rank == 0 && !assigned.contains(node->variable))
          exposed_.insert(node->variable);
      });
    });
    if (const Variable *variable = assignedBy(stmt); variable && variable->rank() == 0)
      assigned.insert(variable);
    switch (stmt.kind) {
    case Kind::If: return meet(trace(stmt.body, assigned), trace(stmt.otherwise, assigned));
    case Kind::Block: return trace(stmt.body, assigned);
    case Kind::Abandon: return std::nullopt;
    case Kind::Goto: {
      Assigned &arriving = atLabel_[stmt.jumps[0]];
      const Assigned merged = meet(arriving, assigned);
      labelsChanged_ = labelsChanged_ || merged != arriving;
      arriving = merged;
      return std::nullopt;
    }
    default:
      if (stmt.kind == Kind::Do && constantOf(tripCount(stmt.ranges[0])) > 0)
        return trace(stmt.body, assigned);
      trace(stmt.body, assigned);
      if (stmt.kind == Kind::While && !stmt.condition) return std::nullopt;
      return assigned;
    }
  }

  VariableSet exposed_;
  std::map<int, Assigned> atLabel_;
  bool labelsChanged_ = false;
};

} // namespace

bool isRandomDraw(const Expr &expr) { return expr.op == Op::Intrinsic && expr.name == randomDraw; }

Changes::Changes(const Body &body) {
  walk(body, [&](const Stmt &stmt) { add(stmt); });
}

Changes::Changes(const Stmt &stmt) {
  walk(stmt, [&](const Stmt &inner) { add(inner); });
}

void Changes::add(const Stmt &stmt) {
  if (const Variable *variable = assignedBy(stmt)) variables_.insert(variable);
}

bool Changes::spare(const ExprPtr &expr) const {
  return !contains(expr, [&](const Expr &node) {
    return (node.op == Op::Variable && has(node.variable)) || isRandomDraw(node);
  });
}

bool Changes::precomputable(const ExprPtr &expr) const { return spare(expr) && !readsArray(expr); }

const Variable *assignedBy(const Stmt &stmt) {
  if (stmt.kind == Kind::Do) return stmt.ranges[0].index;
  return stmt.target ? rootOf(stmt.target) : nullptr;
}

void forEachRead(const Stmt &stmt, const std::function<void(const ExprPtr &)> &visit) {
  if (stmt.kind == Kind::Block) return; // Its `value` only restates its body.
  if (stmt.value) visit(stmt.value);
  if (stmt.target)
    for (std::size_t subscript = 1; subscript < stmt.target->args.size(); ++subscript)
      visit(stmt.target->args[subscript]);
  if (stmt.condition) visit(stmt.condition);
  for (const Range &range : stmt.ranges)
    for (const ExprPtr &bound : {range.first, range.last, range.step}) visit(bound);
  for (const ExprPtr &read : stmt.reads) visit(read);
}

VariableList variablesIn(const Body &body) {
  VariableList list;
  VariableSet seen;
  const auto add = [&](const Variable *variable) {
    if (variable && seen.insert(variable).second) list.push_back(variable);
  };
  walk(body, [&](const Stmt &stmt) {
    add(assignedBy(stmt));
    forEachExpr(stmt, [&](const ExprPtr &expr) {
      walk(expr, [&](const ExprPtr &node) { add(node->op == Op::Variable ? node->variable : nullptr); });
    });
  });
  return list;
}

bool readsArray(const ExprPtr &expr) {
  return contains(expr, [](const Expr &node) { return node.op == Op::Index; });
}

bool hasJump(const Body &body) {
  return contains(body,
                  [](const Stmt &stmt) { return stmt.kind == Kind::Goto || stmt.kind == Kind::Abandon; });
}

bool jumpsOut(const Body &body) {
  std::set<int> labels;
  walk(body, [&](const Stmt &stmt) { labels.insert(stmt.label); });
  return contains(
      body, [&](const Stmt &stmt) { return stmt.kind == Kind::Goto && !labels.contains(stmt.jumps[0]); });
}

bool jumpsBack(const Body &body) {
  std::set<int> passed;
  return contains(body, [&](const Stmt &stmt) {
    passed.insert(stmt.label);
    return stmt.kind == Kind::Goto && passed.contains(stmt.jumps[0]);
  });
}

bool hasLoop(const Body &body) {
  return contains(body, [](const Stmt &stmt) { return stmt.kind == Kind::Do || stmt.kind == Kind::While; });
}

bool hasAbandon(const Body &body) {
  return contains(body, [](const Stmt &stmt) { return stmt.kind == Kind::Abandon; });
}

std::vector<const Stmt *> perfectNest(const Stmt &loop) {
  std::vector<const Stmt *> nest{&loop};
  while (nest.back()->body.size() == 1 && nest.back()->body[0].kind == Kind::Do)
    nest.push_back(nest.back()->body.data());
  return nest;
}

ScalarFlow scalarFlow(const Body &body) { return FlowTracer().run(body); }

} // namespace f90cuda::analysis
