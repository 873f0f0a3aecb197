// Assignments, WHERE, FORALL and DO CONCURRENT. Each is tried as one loop nest first, and gets a temporary
// only if the dependence test finds that an iteration reads what another stores.
#include "analysis/dependence.h"
#include "ir/print.h"
#include "transform/lowering.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;

void Lowering::forEachElement(const std::vector<ExprPtr> &extents, bool independent, Body &out,
                              const Fill &fill) {
  static const char *const names[] = {"i", "j", "k", "l"};
  Subscripts offsets(extents.size());
  const std::function<void(std::size_t, Body &)> nest = [&](std::size_t left, Body &body) {
    if (left == 0) return fill(offsets, body);
    if (!extents[left - 1]) throw Refusal("the size of an assumed-size array is not known");
    const Variable &index = newTemporary(names[std::min<std::size_t>(left - 1, 3)], indexType);
    offsets[left - 1] = reference(&index);
    body.push_back(loop({&index, integer(0), extents[left - 1] - integer(1), integer(1)},
                        [&](Body &inner) { nest(left - 1, inner); }));
    if (independent) draft_.independentLoops.insert(body.back().id);
  };
  nest(extents.size(), out);
}

bool Lowering::readsOtherIterations(const Body &nest, std::size_t depth) const {
  if (depth == 0) return false;
  const std::vector<const Stmt *> loops = analysis::perfectNest(nest.back());
  const std::vector<analysis::Access> accesses = analysis::accessesIn(nest.back());
  const analysis::Changes changes(nest.back());
  for (const Variable *array : changes.variables()) {
    if (array->rank() == 0 || draft_.isFresh(array, *loops[0])) continue;
    for (std::size_t level = 0; level < depth; ++level) {
      const analysis::Independence verdict =
          analysis::independence(*loops[level], analysis::accessesTo(array, accesses), changes, changes,
                                 analysis::Conflicts::ReadsOnly);
      if (!verdict.holds || !verdict.conditions.empty()) return true;
    }
  }
  return false;
}

void Lowering::copyScalar(const ExprPtr &target, const ExprPtr &source, Body &out) {
  if (target->type.category != Category::Derived) {
    out.push_back(set(flattener_.flatten(target), flattener_.flatten(source)));
    return;
  }
  const DerivedType &type = *target->type.derived;
  if (!isPlain({Category::Derived, 0, &type}) || type.finalizable || type.definedAssignment)
    throw Refusal("assigning a '" + type.name + "' does more than copy its bytes");
  for (const Variable *member : type.components) {
    const Value to = fromPath(component(target, member));
    const Value from = fromPath(component(source, member));
    forEachElement(to.extents, true, out,
                   [&](const Subscripts &offsets, Body &body) { copyElement(to, from, offsets, body); });
  }
}

void Lowering::copyElement(const Value &target, const Value &value, const Subscripts &offsets, Body &out) {
  if (!target.isVariable) throw Refusal("it assigns to a part of a complex number, or to an expression");
  const bool isDerived = target.type.category == Category::Derived;
  const ExprPtr source =
      isDerived ? value.at(subscriptsAt(value, offsets), out) : readAt(value, offsets, out);
  const ExprPtr path = target.at(subscriptsAt(target, offsets), out);
  if (isDerived)
    copyScalar(path, source, out);
  else
    out.push_back(set(flattener_.flatten(path), source));
}

void Lowering::store(const Value &target, const Value &value, const Mask &mask, Body &out) {
  const auto masked = [&](const Value &to, const Value &from) {
    Body nest;
    forEachElement(target.extents, true, nest, [&](const Subscripts &offsets, Body &body) {
      if (!mask) return copyElement(to, from, offsets, body);
      body.push_back(conditional(location_, mask(offsets, body), {}));
      copyElement(to, from, offsets, body.back().body);
    });
    return nest;
  };
  Body direct = masked(target, value);
  if (!readsOtherIterations(direct, target.extents.size())) return append(out, std::move(direct));
  const Value old = temporary("value", target.type, target.extents, out);
  append(out, masked(old, value));
  Body back = masked(target, old);
  if (readsOtherIterations(back, target.extents.size()))
    throw Refusal("an array is subscripted by its own elements");
  append(out, std::move(back));
}

void Lowering::reallocate(const ExprPtr &target, const Value &value, Body &out) {
  const Value array = this->value(target, out);
  if (array.type.polymorphic)
    throw Refusal("the assignment may change the type of '" + toString(target) + "'");
  // The launcher can only give up when a scalar or a nested array would be reallocated.
  ExprPtr fits = array.whole ? flattener_.exists(array.whole) : logical(true);
  for (int dimension = 0; dimension < value.rank(); ++dimension)
    fits = binary(Op::And, fits, binary(Op::Equal, array.extents[dimension], value.extents[dimension]));
  const bool isRegion = only_ && only_->target == target && loops_.empty() && frames_.size() == 1;
  const bool needsOldValue =
      isRegion && (mentions(only_->value, rootOf(target)) || hasCall(only_->value) ||
                   (rootOf(target)->target && contains(only_->value, [](const Expr &node) {
                      return node.variable && node.variable->pointer;
                    })));
  if (!isRegion || needsOldValue || value.rank() == 0 || array.type.category == Category::Derived) {
    out.push_back(conditional(location_, logicalNot(fits), {abandon("")}));
    return;
  }
  draft_.reallocated = flattener_.toHost(array.whole);
  Stmt reshape{.kind = Kind::Allocate, .location = location_};
  for (int dimension = 0; dimension < value.rank(); ++dimension) {
    const ExprPtr &extent = value.extents[dimension];
    const ExprPtr lower = select(binary(Op::Greater, extent, integer(0)),
                                 convert(value.lowers[dimension], indexType), integer(1));
    reshape.reads.insert(reshape.reads.end(), {lower, lower + extent - integer(1)});
  }
  out.push_back(conditional(location_, logicalNot(fits), {reshape}));
}

void Lowering::assign(const Stmt &stmt, Body &out) {
  Value target = value(stmt.target, out);
  Body ignored;
  const Scoped assigned(beingAssigned_,
                        target.isVariable ? rootOf(target.at(target.lowers, ignored)) : nullptr);
  Value source = operand(stmt.value, target.rank() > 0, out);
  const Variable *whole = stmt.target->op == Op::Index ? nullptr : stmt.target->variable;
  if (whole && whole == draft_.options.result && target.rank() > 0) {
    for (std::int64_t offset = 0; offset < constantOf(target.extents[0]); ++offset)
      copyElement(target, source, {integer(offset)}, out);
    return;
  }
  if (whole && whole->allocatable && (source.rank() > 0 || target.rank() == 0)) {
    reallocate(stmt.target, source, out);
    target.extents = source.extents;
  }
  store(target, source, nullptr, out);
}

Lowering::Fill Lowering::maskedStatements(const Body &body, Body &out) {
  std::vector<Fill> fills;
  for (const Stmt &stmt : body) {
    if (stmt.kind == Kind::Assign) {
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
    if (inner.kind != Kind::Assign || inner.target->rank > 0)
      throw Refusal("its iterations read what others store, in a nested construct or an array assignment");
    const Value old = temporary("value", inner.target->type, extents, out);
    sweep([&](const Subscripts &offsets, Body &body) {
      copyElement(old, value(inner.value, body), offsets, body);
    });
    sweep([&](const Subscripts &offsets, Body &body) {
      copyElement(value(inner.target, body), old, offsets, body);
    });
    if (readsOtherIterations(out, stmt.ranges.size()))
      throw Refusal("an array is subscripted by its own elements");
  }
}

} // namespace f90cuda::transform
