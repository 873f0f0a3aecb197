// DO CONCURRENT and FORALL. A FORALL whose iterations read what others store becomes two sweeps for each
// assignment.
#include "transform/lowering.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;

void Lowering::concurrentNest(const Stmt &stmt, Body &out, const Fill &fill) {
  std::vector<Range> ranges;
  for (const Range &range : stmt.ranges) {
    const Variable &index = newTemporary(range.index->name, range.index->type);
    const auto bound = [&](const ExprPtr &expr) {
      const ExprPtr lowered = convert(scalar(expr, out), index.type);
      const bool mayChange = contains(stmt.body, [&](const Stmt &inner) {
        return inner.kind == Kind::Call ||
               (inner.target && mentions(expr, rootOf(inner.target)) && inner.target->rank == 0 &&
                (analysis::readsArray(lowered) || inner.target->op != Op::Index));
      });
      return mayChange || analysis::readsArray(lowered) ? saved(lowered, "bound", out) : lowered;
    };
    ranges.push_back({&index, bound(range.first), bound(range.last), bound(range.step)});
  }
  const Scoped bindings(frame().bindings, frame().bindings);
  Subscripts offsets;
  for (std::size_t number = 0; number < ranges.size(); ++number) {
    const Range &range = ranges[number];
    frame().bindings[stmt.ranges[number].index] = fromPath(reference(range.index));
    offsets.push_back(binary(Op::Divide, reference(range.index) - range.first, range.step));
  }
  const std::function<void(std::size_t, Body &)> nest = [&](std::size_t level, Body &body) {
    if (level == ranges.size()) return fill(offsets, body);
    body.push_back(loop(ranges[level], [&](Body &inner) { nest(level + 1, inner); }));
  };
  nest(0, out);
}

void Lowering::concurrentConstruct(const Stmt &stmt, Body &out) {
  concurrentNest(stmt, out, [&](const Subscripts &, Body &outer) {
    if (stmt.condition) outer.push_back(conditional(location_, scalar(stmt.condition, outer), {}));
    Body &body = stmt.condition ? outer.back().body : outer;
    for (const Variable *local : stmt.locals) {
      const Value entry = variableValue(local, body);
      const Value own = rebased(temporary(local->name, local->type, entry.extents, body), entry.lowers);
      if (std::ranges::count(stmt.initializedLocals, local) != 0) store(own, entry, nullptr, body);
      frame().bindings[local] = own;
    }
    append(body, iteration(stmt));
  });
}

void Lowering::forallConstruct(const Stmt &stmt, Body &out) {
  Body fused;
  concurrentNest(stmt, fused, [&](const Subscripts &, Body &body) {
    if (stmt.condition) body.push_back(conditional(location_, scalar(stmt.condition, body), {}));
    statements(stmt.body, stmt.condition ? body.back().body : body);
  });
  if (contains(stmt.body, [](const Stmt &inner) {
        return inner.target && !analysis::readsArray(inner.target) && inner.target->rank == 0;
      }))
    throw Refusal("a FORALL assigns to a scalar");
  if (!readsOtherIterations(fused, stmt.ranges.size())) return append(out, std::move(fused));

  std::vector<ExprPtr> extents;
  for (const Range &range : stmt.ranges) {
    extents.push_back(
        tripCount({nullptr, scalar(range.first, out), scalar(range.last, out), scalar(range.step, out)}));
    if (analysis::readsArray(extents.back())) throw Refusal("a FORALL may change its own bounds");
  }
  const Value mask = temporary("mask", {Category::Logical, 1}, extents, out);
  const auto sweep = [&](const Fill &fill) {
    concurrentNest(stmt, out, [&](const Subscripts &offsets, Body &body) {
      if (stmt.condition) body.push_back(conditional(location_, readAt(mask, offsets, body), {}));
      fill(offsets, stmt.condition ? body.back().body : body);
    });
  };
  if (stmt.condition)
    concurrentNest(stmt, out, [&](const Subscripts &offsets, Body &body) {
      copyElement(mask, fromScalar(scalar(stmt.condition, body)), offsets, body);
    });
  for (const Stmt &inner : stmt.body) {
    if (inner.kind != Kind::Assign)
      throw Refusal("its iterations read what others store, in a nested construct");
    std::vector<ExprPtr> own;
    Body probe;
    concurrentNest(stmt, probe,
                   [&](const Subscripts &, Body &body) { own = value(inner.target, body).extents; });
    if (!std::ranges::all_of(
            own, [&](const ExprPtr &extent) { return analysis::Changes(probe).precomputable(extent); }))
      throw Refusal("its iterations read what others store, in sections of different sizes");
    std::vector<ExprPtr> all = own;
    all.insert(all.end(), extents.begin(), extents.end());
    const Value old = temporary("value", inner.target->type, all, out);
    for (const bool isSaving : {true, false})
      sweep([&](const Subscripts &iteration, Body &body) {
        Value part = fromOffsets(old.type, own, [&](Subscripts offsets, Body &code) {
          offsets.insert(offsets.end(), iteration.begin(), iteration.end());
          return old.at(subscriptsAt(old, offsets), code);
        });
        part.isVariable = true;
        const Value other = value(isSaving ? inner.value : inner.target, body);
        forEachElement(own, true, body, [&](const Subscripts &offsets, Body &code) {
          copyElement(isSaving ? part : other, isSaving ? other : part, offsets, code);
        });
      });
    if (readsOtherIterations(out, stmt.ranges.size()))
      throw Refusal("an array is subscripted by its own elements");
  }
}

} // namespace f90cuda::transform
