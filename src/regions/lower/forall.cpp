#include "regions/lower/forall.h"

#include "analysis/dependence.h"
#include "regions/lower/assignments.h"
#include "regions/lower/designators.h"
#include "regions/lower/elements.h"
#include "regions/lower/expressions.h"
#include "regions/lower/statements.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

/// Such a nest breaks its promise, and gfortran orders its loops as its optimiser sees fit.
void refuseIfOrderMatters(const Lowering &state, const ir::Stmt &stmt, const Body &code) {
  const std::size_t depth = stmt.ranges.size();
  if (depth < 2 || state.source.directives.before(stmt) == facts::Directive::Parallel) return;
  const auto [nest, changes, usesOfEach] = StoredArrays(state, code);
  for (const std::vector<analysis::Access> &uses : usesOfEach) {
    // A work array, whose subscripts have no index, is left to the test for privacy.
    const auto conflicts = [&](Loop loop) {
      return std::ranges::any_of(
                 uses, [&](const analysis::Access &use) { return mentions(use.element, loop.index()); }) &&
             !analysis::independence(loop, uses, changes, changes, analysis::Conflicts::All).holds;
    };
    if (std::ranges::count_if(std::span(nest).first(depth), conflicts) > 1)
      throw Refusal(RefusalCode::Dependence, "its result may depend on the order of its indices");
  }
}

void concurrentNest(Lowering &state, const ir::Stmt &stmt, Body &out, const Fill &fill) {
  std::vector<Range> ranges;
  for (const Range &range : stmt.ranges) {
    const Variable &index = state.emit.newTemporary(range.index->name, range.index->type);
    const auto bound = [&](const ExprPtr &expr) {
      const ExprPtr lowered = convert(lowerScalar(state, expr, out), index.type);
      const bool mayChange = contains(stmt.body, [&](const ir::Stmt &inner) {
        return inner.kind == ir::Kind::Call ||
               (inner.target && mentions(expr, rootOf(inner.target)) && inner.target->rank == 0 &&
                (readsArray(lowered) || inner.target->op != Op::Index));
      });
      return mayChange || readsArray(lowered) ? state.emit.saved(lowered, "bound", out) : lowered;
    };
    ranges.push_back({&index, bound(range.first), bound(range.last), bound(range.step)});
  }
  const Scoped bindings(state.scopes.frame().bindings, state.scopes.frame().bindings);
  Subscripts offsets;
  for (std::size_t number = 0; number < ranges.size(); ++number) {
    const Range &range = ranges[number];
    state.scopes.frame().bindings[stmt.ranges[number].index] = fromPath(state, reference(range.index));
    offsets.push_back(binary(Op::Divide, reference(range.index) - range.first, range.step));
  }
  const std::function<void(std::size_t, Body &)> nest = [&](std::size_t level, Body &body) {
    if (level == ranges.size()) return fill(offsets, body);
    body.push_back(state.emit.loop(ranges[level], [&](Body &inner) { nest(level + 1, inner); }));
  };
  nest(0, out);
}

} // namespace

void lowerConcurrent(Lowering &state, const ir::Stmt &stmt, Body &out) {
  concurrentNest(state, stmt, out, [&](const Subscripts &, Body &outer) {
    if (stmt.condition) outer.push_back(state.emit.when(lowerScalar(state, stmt.condition, outer)));
    Body &body = stmt.condition ? outer.back().get<If>().taken() : outer;
    for (const Variable *local : stmt.locals) {
      const Value entry = lowerVariable(state, local, body);
      const Value own =
          rebased(temporary(state, local->name, local->type, entry.extents, body), entry.lowers);
      if (std::ranges::count(stmt.initializedLocals, local) != 0) storeAll(state, own, entry, nullptr, body);
      state.scopes.frame().bindings[local] = own;
    }
    append(body, lowerIteration(state, stmt));
  });
  refuseIfOrderMatters(state, stmt, out);
}

void lowerForall(Lowering &state, const ir::Stmt &stmt, Body &out) {
  Body fused;
  concurrentNest(state, stmt, fused, [&](const Subscripts &, Body &body) {
    if (stmt.condition) body.push_back(state.emit.when(lowerScalar(state, stmt.condition, body)));
    lowerStatements(state, stmt.body, stmt.condition ? body.back().get<If>().taken() : body);
  });
  if (contains(stmt.body, [](const ir::Stmt &inner) {
        return inner.target && !readsArray(inner.target) && inner.target->rank == 0;
      }))
    throw Refusal(RefusalCode::UnsupportedConstruct, "a FORALL assigns to a scalar");
  if (!readsOtherIterations(state, fused, stmt.ranges.size())) {
    refuseIfOrderMatters(state, stmt, fused);
    return append(out, std::move(fused));
  }

  std::vector<ExprPtr> extents;
  for (const Range &range : stmt.ranges) {
    extents.push_back(tripCount({nullptr, lowerScalar(state, range.first, out),
                                 lowerScalar(state, range.last, out), lowerScalar(state, range.step, out)}));
    if (readsArray(extents.back()))
      throw Refusal(RefusalCode::UnknownShape, "a FORALL may change its own bounds");
  }
  const Value mask = temporary(state, "mask", {Category::Logical, 1}, extents, out);
  const auto sweep = [&](const Fill &fill) {
    concurrentNest(state, stmt, out, [&](const Subscripts &offsets, Body &body) {
      if (stmt.condition) body.push_back(state.emit.when(readAt(state, mask, offsets, body)));
      fill(offsets, stmt.condition ? body.back().get<If>().taken() : body);
    });
  };
  if (stmt.condition)
    concurrentNest(state, stmt, out, [&](const Subscripts &offsets, Body &body) {
      copyElement(state, mask, fromScalar(lowerScalar(state, stmt.condition, body)), offsets, body);
    });
  for (const ir::Stmt &inner : stmt.body) {
    if (inner.kind != ir::Kind::Assign)
      throw Refusal(RefusalCode::Dependence, "its iterations read what others store, in a nested construct");
    std::vector<ExprPtr> own;
    Body probe;
    concurrentNest(state, stmt, probe, [&](const Subscripts &, Body &body) {
      own = lowerValue(state, inner.target, body).extents;
    });
    if (!std::ranges::all_of(own,
                             [&](const ExprPtr &extent) { return Changes(probe).isPrecomputable(extent); }))
      throw Refusal(RefusalCode::Dependence,
                    "its iterations read what others store, in sections of different sizes");
    std::vector<ExprPtr> all = own;
    all.insert(all.end(), extents.begin(), extents.end());
    const Value old = temporary(state, "value", inner.target->type, all, out);
    for (const bool isSaving : {true, false})
      sweep([&](const Subscripts &iteration, Body &body) {
        Value part = fromOffsets(old.type, own, [&](Subscripts offsets, Body &code) {
          offsets.insert(offsets.end(), iteration.begin(), iteration.end());
          return old.at(subscriptsAt(old, offsets), code);
        });
        part.isVariable = true;
        const Value other = lowerValue(state, isSaving ? inner.value : inner.target, body);
        forEachElement(state, own, isSaving || other.strided, body,
                       [&](const Subscripts &offsets, Body &code) {
                         copyElement(state, isSaving ? part : other, isSaving ? other : part, offsets, code);
                       });
      });
    if (readsOtherIterations(state, out, stmt.ranges.size()))
      throw Refusal(RefusalCode::Overlap, "an array is subscripted by its own elements");
    refuseIfOrderMatters(state, stmt, out);
  }
}

} // namespace f90cuda::regions
