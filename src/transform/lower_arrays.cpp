// Assignments. Each is tried as one loop nest first, and gets a temporary only if the dependence test finds
// that an iteration reads what another stores.
#include "analysis/dependence.h"
#include "ir/print.h"
#include "transform/lowering.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;

namespace {

/// Whether each iteration uses only the element that it stores, which the language makes its own.
bool areOneElement(const std::vector<analysis::Access> &uses, const Stmt &nest) {
  if (uses.size() == 1) return true;
  const ExprPtr &element = uses[0].element;
  const auto changesSubscript = [&](const Stmt &stmt) {
    return stmt.kind == Kind::Assign && stmt.target->op == Op::Variable &&
           mentions(element, stmt.target->variable);
  };
  return std::ranges::none_of(uses[0].subscripts(), analysis::readsArray) &&
         !contains(nest.body, changesSubscript) &&
         std::ranges::all_of(uses, [&](const analysis::Access &use) { return equal(use.element, element); });
}

} // namespace

bool mayHideBounds(const ExprPtr &expr) {
  if (expr->rank == 0) return false;
  if (expr->op == Op::Convert) return expr->args[0]->variable || mayHideBounds(expr->args[0]);
  return expr->op == Op::ArrayLiteral && std::ranges::all_of(expr->args, [](const ExprPtr &item) {
           return item->op == Op::Constant || item->op == Op::StructureLiteral;
         });
}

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
    const std::vector<analysis::Access> uses = analysis::accessesTo(array, accesses);
    if (areOneElement(uses, nest.back())) continue;
    // One statement may not store an element twice, but the order of two statements' stores matters.
    const auto conflicts = std::ranges::count(uses, true, &analysis::Access::write) > 1
                               ? analysis::Conflicts::All
                               : analysis::Conflicts::ReadsOnly;
    for (std::size_t level = 0; level < depth; ++level) {
      const analysis::Independence verdict =
          analysis::independence(*loops[level], uses, changes, changes, conflicts);
      if (!verdict.holds || !verdict.conditions.empty()) return true;
    }
  }
  return false;
}

void Lowering::storeScalar(const ExprPtr &target, const ExprPtr &lowered, Body &out) {
  if (target->op != Op::RealPart && target->op != Op::ImaginaryPart)
    return out.push_back(set(flattener_.flatten(target), lowered));
  const ExprPtr number = flattener_.flatten(target->args[0]);
  std::vector parts{intrinsic("real", target->type, {number}), intrinsic("aimag", target->type, {number})};
  parts[target->op == Op::RealPart ? 0 : 1] = convert(lowered, target->type);
  out.push_back(set(number, intrinsic("cmplx", number->type, parts)));
}

void Lowering::copyComponents(const ExprPtr &target, const ExprPtr &source, Body &out) {
  const DerivedType &type = *target->type.derived;
  if (!isPlain({Category::Derived, 0, &type}) || type.finalizable || type.definedAssignment)
    throw Refusal("assigning a '" + type.name + "' does more than copy its bytes");
  for (const Variable *member : type.components) {
    const Value to = componentOf(fromPath(target), member);
    const Value from = componentOf(fromPath(source), member);
    forEachElement(to.extents, true, out,
                   [&](const Subscripts &offsets, Body &body) { copyElement(to, from, offsets, body); });
  }
}

void Lowering::copyScalar(const ExprPtr &target, const ExprPtr &source, Body &out) {
  Body copy;
  copyComponents(target, source, copy);
  // In `node = list(node%next)`, the subscript must not change between one component and the next.
  const analysis::Changes changes(copy);
  const std::size_t before = out.size();
  const std::function<ExprPtr(const ExprPtr &)> settled = [&](const ExprPtr &path) {
    std::vector<ExprPtr> args = path->args;
    for (ExprPtr &arg : args)
      arg = &arg == args.data() ? settled(arg) : changes.spare(arg) ? arg : saved(arg, "index", out);
    return withArgs(*path, std::move(args));
  };
  const ExprPtr to = settled(target);
  const ExprPtr from = settled(source);
  if (out.size() == before) return append(out, std::move(copy));
  copyComponents(to, from, out);
}

void Lowering::copyElement(const Value &target, const Value &value, const Subscripts &offsets, Body &out) {
  if (!target.isVariable) throw Refusal("it assigns to an expression");
  const bool isDerived = target.type.category == Category::Derived;
  const ExprPtr source =
      isDerived ? value.at(subscriptsAt(value, offsets), out) : readAt(value, offsets, out);
  const ExprPtr path = target.at(subscriptsAt(target, offsets), out);
  if (isDerived)
    copyScalar(path, source, out);
  else
    storeScalar(path, source, out);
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
  ExprPtr fits = exists(array);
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
  if (mayHideBounds(only_->value)) {
    // Only bounds from 1 are the same whichever it is.
    const ExprPtr &inner = only_->value->op == Op::Convert ? only_->value->args[0] : only_->value;
    ExprPtr isFromOne = logical(inner->variable != nullptr);
    for (const ExprPtr &lower : this->value(inner, out).lowers)
      isFromOne = binary(Op::And, isFromOne, binary(Op::Equal, lower, integer(1)));
    if (constantOf(isFromOne) != 1)
      out.push_back(conditional(location_, logicalNot(binary(Op::Or, fits, isFromOne)), {abandon("")}));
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
  if (const auto held = held_.find(stmt.target->variable);
      held != held_.end() && held->second.isUnallocated) {
    if (mayHideBounds(stmt.value)) throw Refusal("the bounds of '" + held->first->name + "' are not known");
    const Value source = value(stmt.value, out);
    allocate(stmt.target, source, out);
    return store(value(stmt.target, out), source, nullptr, out);
  }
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
  if (target.rank() > 0) target.extents = conformed(target.extents, source.extents);
  store(target, source, nullptr, out);
}

} // namespace f90cuda::transform
