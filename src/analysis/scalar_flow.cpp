#include "analysis/scalar_flow.h"

#include <map>

namespace f90cuda::analysis {

using namespace loops;

namespace {

class FlowTracer {
public:
  ScalarFlow run(Statements statements) {
    Assigned atEnd;
    do {
      labelsChanged_ = false;
      atEnd = trace(statements, VariableSet{});
    } while (labelsChanged_);
    return {exposed_, atEnd.value_or(VariableSet{})};
  }

private:
  /// The scalars that are surely assigned. No set means that control does not get there.
  using Assigned = std::optional<VariableSet>;

  static Assigned meet(Assigned left, const Assigned &right) {
    if (!left) return right;
    if (right) std::erase_if(*left, [&](const Variable *variable) { return !right->contains(variable); });
    return left;
  }

  Assigned trace(Statements statements, Assigned assigned) {
    for (const Stmt &stmt : statements) {
      if (const auto *label = stmt.as<Label>()) assigned = meet(std::move(assigned), atLabel_[label->id]);
      if (assigned) assigned = traceOne(stmt, std::move(*assigned));
    }
    return assigned;
  }

  Assigned traceOne(const Stmt &stmt, VariableSet assigned) {
    forEachRead(stmt, [&](const ExprPtr &read) {
      walk(read, [&](const ExprPtr &node) {
        if (node->op == Op::Variable && node->rank == 0 && !assigned.contains(node->variable))
          exposed_.insert(node->variable);
      });
    });
    if (const Variable *variable = assignedBy(stmt); variable && isScalar(variable))
      assigned.insert(variable);
    return match<Assigned>(
        stmt.node,
        [&](const Do &loop) -> Assigned {
          Assigned afterATrip = trace(loop.body, assigned);
          if (constantOf(tripCount(loop.range)) > 0) return afterATrip;
          return std::move(assigned);
        },
        [&](const While &loop) -> Assigned {
          trace(loop.body, assigned);
          if (!loop.condition) return std::nullopt;
          return std::move(assigned);
        },
        [&](const If &choice) {
          return meet(trace(choice.taken(), assigned), trace(choice.otherwise(), assigned));
        },
        [&](const Goto &jump) {
          Assigned &arriving = atLabel_[jump.label];
          const Assigned merged = meet(arriving, assigned);
          labelsChanged_ = labelsChanged_ || merged != arriving;
          arriving = merged;
          return std::nullopt;
        },
        [](const Abandon &) { return std::nullopt; },
        [&](const LibraryCall &call) { return trace(call.loops, assigned); },
        [&](const OneOf<Assign, Accumulate, Label, DeclareTemporary, Reallocate> auto &) {
          return std::move(assigned);
        });
  }

  VariableSet exposed_;
  std::map<int, Assigned> atLabel_;
  bool labelsChanged_ = false;
};

} // namespace

ScalarFlow scalarFlow(Statements statements) { return FlowTracer().run(statements); }

} // namespace f90cuda::analysis
