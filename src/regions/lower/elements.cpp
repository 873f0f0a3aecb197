#include "regions/lower/elements.h"

#include "analysis/dependence.h"
#include "analysis/polynomial.h"
#include "facts/declarations.h"
#include "ir/print.h"
#include "regions/lower/assignments.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

/// Whether each iteration uses only the element that it stores, which the language makes its own.
bool areOneElement(const std::vector<analysis::Access> &uses, Loop nest, bool trustsLists) {
  if (uses.size() == 1) return true;
  const ExprPtr &element = uses[0].element;
  const auto changesSubscript = [&](const Stmt &stmt) {
    return asScalarAssign(stmt) && mentions(element, assignedBy(stmt));
  };
  return (trustsLists || std::ranges::none_of(uses[0].subscripts(), readsArray)) &&
         !contains(nest->body, changesSubscript) &&
         std::ranges::all_of(uses, [&](const analysis::Access &use) { return equal(use.element, element); });
}

} // namespace

ExprPtr readElement(Lowering &state, const Value &value, const Subscripts &subscripts, Body &out) {
  const ExprPtr element = value.at(subscripts, out);
  return value.isVariable ? state.flattener.flatten(element) : element;
}

ExprPtr readAt(Lowering &state, const Value &value, const Subscripts &offsets, Body &out) {
  return readElement(state, value, subscriptsAt(value, offsets), out);
}

ExprPtr exists(Lowering &state, const Value &value) {
  return value.origin ? state.flattener.exists(value.origin) : logical(true);
}

ExprPtr stable(Lowering &state, const ExprPtr &lowered, Body &out) {
  if (isUnstable(lowered)) return state.emit.saved(lowered, "index", out);
  walk(lowered, [&](const ExprPtr &node) {
    if (node->op == Op::Variable) state.scopes.frame().invariants.insert(node->variable);
  });
  return lowered;
}

Value temporary(Lowering &state, const std::string &name, Type type, const std::vector<ExprPtr> &extents,
                Body &out) {
  type.polymorphic = false;
  if (!facts::isPlain(type) || type.category == Category::Character ||
      (type.derived && type.derived->finalizable))
    throw Refusal(RefusalCode::UnsupportedType,
                  "kernels cannot hold '" + name + "', of type " + toString(type));
  Variable &variable = state.emit.newTemporary(name, type);
  for (const ExprPtr &extent : extents) {
    variable.shape = Shape::Explicit;
    variable.bounds.push_back({integer(1), known(extent)});
  }
  if (!extents.empty())
    for (const Variable *leaf : state.flattener.leavesOf(reference(&variable))) {
      DeclareTemporary declaration{leaf};
      for (const Bounds &bounds : leaf->bounds) declaration.extents.push_back(bounds.upper);
      out.push_back({{std::move(declaration)}, state.emit.location});
    }
  return {.type = type,
          .lowers = std::vector(extents.size(), integer(1)),
          .extents = extents,
          .at =
              [path = reference(&variable)](const Subscripts &subscripts, Body &) {
                return subscripts.empty() ? path : element(path, subscripts);
              },
          .isVariable = true,
          .strided = true};
}

Value materialized(Lowering &state, const Value &value, Body &out) {
  Value copy = temporary(state, "value", value.type, value.extents, out);
  forEachElement(state, value.extents, true, out, [&](const Subscripts &offsets, Body &body) {
    copyElement(state, copy, value, offsets, body);
  });
  return copy;
}

void forEachElement(Lowering &state, const std::vector<ExprPtr> &extents, bool independent, Body &out,
                    const Fill &fill) {
  static const char *const names[] = {"i", "j", "k", "l"};
  Subscripts offsets(extents.size());
  const std::function<void(std::size_t, Body &)> nest = [&](std::size_t left, Body &body) {
    if (left == 0) return fill(offsets, body);
    const ExprPtr extent = known(extents[left - 1]);
    const Variable &index = state.emit.newTemporary(names[std::min<std::size_t>(left - 1, 3)], indexType);
    offsets[left - 1] = reference(&index);
    body.push_back(state.emit.loop({&index, integer(0), extent - integer(1), integer(1)},
                                   [&](Body &inner) { nest(left - 1, inner); }));
    body.back().get<Do>().isIndependent = independent;
  };
  nest(extents.size(), out);
}

StoredArrays::StoredArrays(const Lowering &state, const Body &code)
    : nest(perfectNest(Loop(code.back()))), changes(nest[0]) {
  const std::vector<analysis::Access> accesses = analysis::accessesIn(nest[0]);
  for (const Variable *array : changes.variables())
    if (array->rank() != 0 && !state.region.symbols.isLocalTo(array, nest[0]->id))
      usesOfEach.push_back(analysis::accessesTo(array, accesses));
}

bool readsOtherIterations(const Lowering &state, const Body &code, std::size_t depth, bool trustsLists) {
  if (depth == 0) return false;
  const auto [nest, changes, usesOfEach] = StoredArrays(state, code);
  for (const std::vector<analysis::Access> &uses : usesOfEach) {
    if (areOneElement(uses, nest[0], trustsLists)) continue;
    // One statement may not store an element twice, but the order of two statements' stores matters.
    const auto conflicts = std::ranges::count(uses, true, &analysis::Access::write) > 1
                               ? analysis::Conflicts::All
                               : analysis::Conflicts::ReadsOnly;
    for (std::size_t level = 0; level < depth; ++level) {
      const analysis::Independence test =
          analysis::independence(nest[level], uses, changes, changes, conflicts);
      if (!test.holds || !test.conditions.empty()) return true;
    }
  }
  return false;
}

bool onlyShifts(const Lowering &state, const Body &code) {
  for (const std::vector<analysis::Access> &uses : StoredArrays(state, code).usesOfEach) {
    const auto store = std::ranges::find_if(uses, &analysis::Access::write);
    if (store == uses.end()) return false;
    const auto stored = store->subscripts();
    for (std::size_t dimension = 0; dimension < stored.size(); ++dimension) {
      std::set<bool> sides;
      for (const analysis::Access &use : uses) {
        const auto distance =
            constantOf(analysis::simplified(use.subscripts()[dimension] - stored[dimension]));
        if (!distance) return false;
        if (*distance != 0) sides.insert(*distance > 0);
      }
      if (sides.size() > 1) return false;
    }
  }
  return true;
}

} // namespace f90cuda::regions
