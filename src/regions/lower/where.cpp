#include "regions/lower/where.h"

#include "facts/designators.h"
#include "regions/lower/assignments.h"
#include "regions/lower/elements.h"
#include "regions/lower/expressions.h"
#include "regions/lower/vector_updates.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

Fill maskedStatements(Lowering &state, std::span<const ir::Stmt> body, Body &out) {
  std::vector<Fill> fills;
  for (const ir::Stmt &stmt : body) {
    if (stmt.kind == ir::Kind::Assign) {
      // gfortran 12 reads the element again after storing it, and the answer must not depend on the target.
      if (stmt.value->rank == 0 && contains(stmt.value, [&](const Expr &node) {
            return node.op == Op::Index && node.rank == 0 && rootOf(node.args[0]) == rootOf(stmt.target);
          }))
        throw Refusal(RefusalCode::Overlap,
                      "it fills an array from one of its own elements, which gfortran does not read first");
      const Value target = lowerValue(state, stmt.target, out);
      const Value source = lowerOperand(state, stmt.value, true, out);
      fills.emplace_back([=, &state](const Subscripts &offsets, Body &inner) {
        copyElement(state, target, source, offsets, inner);
      });
    } else if (stmt.kind == ir::Kind::Where) {
      const Value mask = lowerValue(state, stmt.condition, out);
      const Fill taken = maskedStatements(state, stmt.body, out);
      const Fill otherwise = maskedStatements(state, stmt.otherwise, out);
      fills.emplace_back([=, &state](const Subscripts &offsets, Body &inner) {
        If &choice = inner.emplace_back(state.emit.when(readAt(state, mask, offsets, inner))).get<If>();
        taken(offsets, choice.taken());
        otherwise(offsets, choice.otherwise());
      });
    } else if (stmt.kind != ir::Kind::Continue) {
      throw Refusal(RefusalCode::UnsupportedConstruct, "a WHERE holds a defined assignment");
    }
  }
  return [fills](const Subscripts &offsets, Body &inner) {
    for (const Fill &fill : fills) fill(offsets, inner);
  };
}

bool fusedWhere(Lowering &state, const ir::Stmt &stmt, Body &out) {
  Body before;
  const Scoped assigned(state.beingAssigned, nullptr);
  const Fill fill = maskedStatements(state, {&stmt, 1}, before);
  Body shapeOnly;
  const Value mask = lowerValue(state, stmt.condition, shapeOnly);
  if (!shapeOnly.empty() && std::ranges::any_of(mask.extents, [&](const ExprPtr &extent) {
        return !Changes(shapeOnly).isInvariant(extent);
      }))
    return false;
  Body nest;
  bool mayRepeat = false;
  walk(stmt, [&](const ir::Stmt &inner) {
    mayRepeat |=
        inner.target && isDesignator(*inner.target) && facts::hasVectorSubscript(facts::pathOf(inner.target));
  });
  forEachElement(state, mask.extents, !mayRepeat, nest, fill);
  // What goes before the loops would miss the stores of earlier statements.
  const Changes stored(nest);
  const bool isSingle =
      stmt.body.size() == 1 && stmt.body[0].kind == ir::Kind::Assign && stmt.otherwise.empty();
  if (!isSingle && std::ranges::any_of(variablesIn(before), [&](const Variable *v) { return stored.has(v); }))
    return false;
  if (readsOtherIterations(state, nest, mask.extents.size())) return false;
  append(out, std::move(before));
  append(out, std::move(nest));
  return true;
}

void whereWithStoredMasks(Lowering &state, const ir::Stmt &stmt, const Value *outerMask, Body &out) {
  constexpr Type flagType{Category::Logical, 1};
  const Scoped assigned(state.beingAssigned, nullptr);
  const Value condition = lowerValue(state, stmt.condition, out);
  const Value masks[] = {temporary(state, "where", flagType, condition.extents, out),
                         temporary(state, "elsewhere", flagType, condition.extents, out)};
  forEachElement(state, condition.extents, true, out, [&](const Subscripts &offsets, Body &body) {
    const ExprPtr yes = readAt(state, masks[0], offsets, body);
    const ExprPtr no = readAt(state, masks[1], offsets, body);
    Body decide;
    decide.push_back(state.emit.set(yes, readAt(state, condition, offsets, decide)));
    decide.push_back(state.emit.set(no, logicalNot(yes)));
    if (!outerMask) return append(body, std::move(decide));
    body.push_back(
        state.emit.when(readAt(state, *outerMask, offsets, body), std::move(decide),
                        {state.emit.set(yes, logical(false)), state.emit.set(no, logical(false))}));
  });
  for (const Value &mask : masks)
    for (const ir::Stmt &inner : &mask == masks ? stmt.body : stmt.otherwise) {
      if (inner.kind == ir::Kind::Where) whereWithStoredMasks(state, inner, &mask, out);
      if (inner.kind != ir::Kind::Assign) continue;
      const Value target = lowerValue(state, inner.target, out);
      storeAll(
          state, target, lowerOperand(state, inner.value, true, out),
          [&](const Subscripts &offsets, Body &body) { return readAt(state, mask, offsets, body); }, out,
          updatesInOrder(inner));
    }
}

} // namespace

void lowerWhere(Lowering &state, const ir::Stmt &stmt, Body &out) {
  if (!fusedWhere(state, stmt, out)) whereWithStoredMasks(state, stmt, nullptr, out);
}

} // namespace f90cuda::regions
