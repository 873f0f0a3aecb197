// WHERE: one loop nest if the dependence test allows it, or else stored masks and a nest for each assignment.
#include "transform/lowering.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;

Lowering::Fill Lowering::maskedStatements(const Body &body, Body &out) {
  std::vector<Fill> fills;
  for (const Stmt &stmt : body) {
    if (stmt.kind == Kind::Assign) {
      // gfortran 12 reads the element again after storing it, and the answer must not depend on the target.
      if (stmt.value->rank == 0 && contains(stmt.value, [&](const Expr &node) {
            return node.op == Op::Index && node.rank == 0 && rootOf(node.args[0]) == rootOf(stmt.target);
          }))
        throw Refusal("it fills an array from one of its own elements, which gfortran does not read first");
      const Value target = value(stmt.target, out);
      const Value source = operand(stmt.value, true, out);
      fills.emplace_back(
          [=, this](const Subscripts &offsets, Body &inner) { copyElement(target, source, offsets, inner); });
    } else if (stmt.kind == Kind::Where) {
      const Value mask = value(stmt.condition, out);
      const Fill taken = maskedStatements(stmt.body, out);
      const Fill otherwise = maskedStatements(stmt.otherwise, out);
      fills.emplace_back([=, this](const Subscripts &offsets, Body &inner) {
        Stmt choice = conditional(location_, readAt(mask, offsets, inner), {});
        taken(offsets, choice.body);
        otherwise(offsets, choice.otherwise);
        inner.push_back(std::move(choice));
      });
    } else if (stmt.kind != Kind::Continue) {
      throw Refusal("a WHERE holds a defined assignment");
    }
  }
  return [fills](const Subscripts &offsets, Body &inner) {
    for (const Fill &fill : fills) fill(offsets, inner);
  };
}

bool Lowering::fusedWhere(const Stmt &stmt, Body &out) {
  Body before;
  const Scoped assigned(beingAssigned_, static_cast<const Variable *>(nullptr));
  const Fill fill = maskedStatements({stmt}, before);
  Body shapeOnly;
  const Value mask = value(stmt.condition, shapeOnly);
  if (!shapeOnly.empty() && std::ranges::any_of(mask.extents, [&](const ExprPtr &extent) {
        return !analysis::Changes(shapeOnly).spare(extent);
      }))
    return false;
  Body nest;
  forEachElement(mask.extents, true, nest, fill);
  // What goes before the loops would miss the stores of earlier statements.
  const analysis::Changes stored(nest);
  const bool isSingle = stmt.body.size() == 1 && stmt.body[0].kind == Kind::Assign && stmt.otherwise.empty();
  if (!isSingle &&
      std::ranges::any_of(analysis::variablesIn(before), [&](const Variable *v) { return stored.has(v); }))
    return false;
  if (readsOtherIterations(nest, mask.extents.size())) return false;
  append(out, std::move(before));
  append(out, std::move(nest));
  return true;
}

void Lowering::whereConstruct(const Stmt &stmt, const Value *outerMask, Body &out) {
  constexpr Type flagType{Category::Logical, 1};
  const Scoped assigned(beingAssigned_, static_cast<const Variable *>(nullptr));
  const Value condition = value(stmt.condition, out);
  const Value masks[] = {temporary("where", flagType, condition.extents, out),
                         temporary("elsewhere", flagType, condition.extents, out)};
  forEachElement(condition.extents, true, out, [&](const Subscripts &offsets, Body &body) {
    const ExprPtr yes = readAt(masks[0], offsets, body);
    const ExprPtr no = readAt(masks[1], offsets, body);
    Body decide;
    decide.push_back(set(yes, readAt(condition, offsets, decide)));
    decide.push_back(set(no, logicalNot(yes)));
    if (!outerMask) return append(body, std::move(decide));
    body.push_back(conditional(location_, readAt(*outerMask, offsets, body), std::move(decide),
                               {set(yes, logical(false)), set(no, logical(false))}));
  });
  for (const Value &mask : masks)
    for (const Stmt &inner : &mask == masks ? stmt.body : stmt.otherwise) {
      if (inner.kind == Kind::Where) whereConstruct(inner, &mask, out);
      if (inner.kind != Kind::Assign) continue;
      const Value target = value(inner.target, out);
      store(
          target, operand(inner.value, true, out),
          [&](const Subscripts &offsets, Body &body) { return readAt(mask, offsets, body); }, out);
    }
}

} // namespace f90cuda::transform
