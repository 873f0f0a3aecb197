#include "regions/lower/assignments.h"

#include "facts/declarations.h"
#include "ir/print.h"
#include "regions/lower/designators.h"
#include "regions/lower/elements.h"
#include "regions/lower/expressions.h"
#include "regions/lower/locals.h"
#include "regions/lower/vector_updates.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

void storeScalar(Lowering &state, const ExprPtr &target, const ExprPtr &lowered, Body &out) {
  if (target->op != Op::RealPart && target->op != Op::ImaginaryPart)
    return out.push_back(state.emit.set(state.flattener.flatten(target), lowered));
  const ExprPtr number = state.flattener.flatten(target->args[0]);
  std::vector parts{intrinsic(Intrinsic::Real, target->type, {number}),
                    intrinsic(Intrinsic::Aimag, target->type, {number})};
  parts[target->op == Op::RealPart ? 0 : 1] = convert(lowered, target->type);
  out.push_back(state.emit.set(number, intrinsic(Intrinsic::Cmplx, number->type, parts)));
}

void copyComponents(Lowering &state, const ExprPtr &target, const ExprPtr &source, Body &out) {
  const ir::DerivedType &type = *target->type.derived;
  if (!facts::isPlain({Category::Derived, 0, &type}) || type.finalizable || type.definedAssignment)
    throw Refusal(RefusalCode::UnsupportedType,
                  "assigning a '" + type.name + "' does more than copy its bytes");
  for (const Variable *member : type.components) {
    const Value to = componentOf(state, fromPath(state, target), member);
    const Value from = componentOf(state, fromPath(state, source), member);
    forEachElement(state, to.extents, true, out, [&](const Subscripts &offsets, Body &body) {
      copyElement(state, to, from, offsets, body);
    });
  }
}

void copyScalar(Lowering &state, const ExprPtr &target, const ExprPtr &source, Body &out) {
  Body copy;
  copyComponents(state, target, source, copy);
  // In `node = list(node%next)`, the subscript must not change between one component and the next.
  const Changes changes(copy);
  const std::size_t before = out.size();
  const std::function<ExprPtr(const ExprPtr &)> settled = [&](const ExprPtr &path) {
    std::vector<ExprPtr> args = path->args;
    for (ExprPtr &arg : args)
      arg = &arg == args.data()        ? settled(arg)
            : changes.isInvariant(arg) ? arg
                                       : state.emit.saved(arg, "index", out);
    return withArgs(*path, std::move(args));
  };
  const ExprPtr to = settled(target);
  const ExprPtr from = settled(source);
  if (out.size() == before) return append(out, std::move(copy));
  copyComponents(state, to, from, out);
}

void markAsPreparation(Body &nest) {
  for (Stmt &stmt : nest)
    if (auto *loop = stmt.as<Do>()) {
      loop->isPreparation = true;
      markAsPreparation(loop->body);
    }
}

/// Whether it calls something that could see the variable without being given it, or that has effects.
bool mayCallReader(const ExprPtr &value, const Variable &variable) {
  const bool isHidden =
      (variable.storage == Storage::Local || variable.storage == Storage::Result) && !variable.target;
  return contains(value, [&](const Expr &node) {
    return node.op == Op::Unknown || (node.op == Op::Call && (!isHidden || !node.procedure->pure ||
                                                              node.procedure->host || node.callee));
  });
}

/// Whether the statement itself shows gfortran that its two sides may overlap.
bool showsOverlap(const ir::Stmt &stmt) {
  const auto mayAlias = [](const Expr &node) {
    return node.variable && (node.variable->pointer || node.variable->equivalenced ||
                             node.variable->storage == Storage::Associate);
  };
  return mentions(stmt.value, rootOf(stmt.target)) || contains(stmt.target, mayAlias) ||
         contains(stmt.value, mayAlias);
}

/// gfortran may let a function of explicit shape store straight into the target of `a = f()`.
bool mayReturnInPlace(const ir::Stmt &stmt) {
  const Variable *result = stmt.value->op == Op::Call ? stmt.value->procedure->result : nullptr;
  return result && result->shape == Shape::Explicit && !showsOverlap(stmt);
}

void reallocate(Lowering &state, const ExprPtr &target, const Value &value, Body &out) {
  const Value array = lowerValue(state, target, out);
  if (array.type.polymorphic)
    throw Refusal(RefusalCode::UnsupportedType,
                  "the assignment may change the type of '" + toString(target) + "'");
  // The launcher can only give up when a scalar or a nested array would be reallocated.
  ExprPtr fits = exists(state, array);
  for (int dimension = 0; dimension < value.rank(); ++dimension)
    fits = binary(Op::And, fits, binary(Op::Equal, array.extents[dimension], value.extents[dimension]));
  const ir::Stmt *only = state.onlyStatement();
  const bool isRegion =
      only && only->target == target && !state.emit.isInLoop() && state.scopes.callDepth() == 0;
  const bool needsOldValue =
      isRegion && (mentions(only->value, rootOf(target)) || mayCallReader(only->value, *rootOf(target)) ||
                   (rootOf(target)->target && contains(only->value, [](const Expr &node) {
                      return node.variable && node.variable->pointer;
                    })));
  if (!isRegion || needsOldValue || value.rank() == 0 || array.type.category == Category::Derived) {
    out.push_back(state.emit.abandonIf(logicalNot(fits)));
    return;
  }
  if (mayHideBounds(only->value)) {
    // Only bounds from 1 are the same whichever it is.
    const ExprPtr &inner = only->value->op == Op::Convert ? only->value->args[0] : only->value;
    ExprPtr isFromOne = logical(inner->variable != nullptr);
    for (const ExprPtr &lower : lowerValue(state, inner, out).lowers)
      isFromOne = binary(Op::And, isFromOne, binary(Op::Equal, lower, integer(1)));
    if (constantOf(isFromOne) != 1)
      out.push_back(state.emit.abandonIf(logicalNot(binary(Op::Or, fits, isFromOne))));
  }
  state.region.host.reallocated = state.flattener.toHost(array.whole);
  Reallocate request;
  for (int dimension = 0; dimension < value.rank(); ++dimension) {
    const ExprPtr &extent = value.extents[dimension];
    const ExprPtr lower = select(binary(Op::Greater, extent, integer(0)),
                                 convert(value.lowers[dimension], indexType), integer(1));
    request.bounds.push_back({lower, lower + extent - integer(1)});
  }
  out.push_back(state.emit.when(logicalNot(fits), {Stmt{{request}, state.emit.location}}));
}

} // namespace

bool mayHideBounds(const ExprPtr &expr) {
  if (expr->rank == 0) return false;
  if (expr->op == Op::Convert) return expr->args[0]->variable || mayHideBounds(expr->args[0]);
  if (expr->op == Op::RealPart || expr->op == Op::ImaginaryPart) return true;
  return expr->op == Op::ArrayLiteral && std::ranges::all_of(expr->args, [](const ExprPtr &item) {
           return item->op == Op::Constant || item->op == Op::StructureLiteral;
         });
}

void copyElement(Lowering &state, const Value &target, const Value &value, const Subscripts &offsets,
                 Body &out) {
  if (!target.isVariable) throw Refusal(RefusalCode::UnsupportedConstruct, "it assigns to an expression");
  const bool isDerived = target.type.category == Category::Derived;
  const ExprPtr source =
      isDerived ? value.at(subscriptsAt(value, offsets), out) : readAt(state, value, offsets, out);
  const ExprPtr path = target.at(subscriptsAt(target, offsets), out);
  if (isDerived)
    copyScalar(state, path, source, out);
  else
    storeScalar(state, path, source, out);
}

bool storeAll(Lowering &state, const Value &target, const Value &value, const Element &mask, Body &out,
              bool trustsLists) {
  const auto masked = [&](const Value &to, const Value &from) {
    Body nest;
    // Programs repeat the entries of a vector subscript, although they may not. gfortran stores in order.
    const bool independent = to.strided || (from.rank() == 0 && !mask);
    forEachElement(state, target.extents, independent, nest, [&](const Subscripts &offsets, Body &body) {
      if (!mask) return copyElement(state, to, from, offsets, body);
      body.push_back(state.emit.when(mask(offsets, body)));
      copyElement(state, to, from, offsets, body.back().get<If>().taken());
    });
    return nest;
  };
  Body direct = masked(target, value);
  if (!readsOtherIterations(state, direct, target.extents.size(), trustsLists)) {
    append(out, std::move(direct));
    return false;
  }
  const Value old = temporary(state, "value", target.type, target.extents, out);
  append(out, masked(old, value));
  Body back = masked(target, old);
  if (readsOtherIterations(state, back, target.extents.size()))
    throw Refusal(RefusalCode::Overlap, "an array is subscripted by its own elements");
  if (!state.emit.isInLoop() && onlyShifts(state, direct)) markAsPreparation(back);
  append(out, std::move(back));
  return true;
}

void lowerAssignment(Lowering &state, const ir::Stmt &stmt, Body &out) {
  if (const LocalTarget *local = state.scopes.targetOf(stmt.target->variable);
      local && local->isUnallocated) {
    if (mayHideBounds(stmt.value))
      throw Refusal(RefusalCode::UnknownShape,
                    "the bounds of '" + stmt.target->variable->name + "' are not known");
    const Value source = lowerValue(state, stmt.value, out);
    allocate(state, stmt.target, source, out);
    storeAll(state, lowerValue(state, stmt.target, out), source, nullptr, out);
    return;
  }
  Value target = lowerValue(state, stmt.target, out);
  Body ignored;
  const Scoped assigned(state.beingAssigned,
                        target.isVariable ? rootOf(target.at(target.lowers, ignored)) : nullptr);
  const std::size_t start = out.size();
  Value source = lowerOperand(state, stmt.value, target.rank() > 0, out);
  if (mayReturnInPlace(stmt) && target.isVariable && isKernelType(target.type) &&
      has(variablesIn(std::span<const Stmt>(out).subspan(start)),
          rootOf(readElement(state, target, target.lowers, ignored))))
    throw Refusal(RefusalCode::Overlap, "a function reads the array that takes its result");
  const Variable *whole = stmt.target->op == Op::Index ? nullptr : stmt.target->variable;
  if (whole && whole == state.source.result && target.rank() > 0 && !whole->allocatable) {
    for (std::int64_t offset = 0; offset < constantOf(target.extents[0]); ++offset)
      copyElement(state, target, source, {integer(offset)}, out);
    return;
  }
  if (whole && whole->allocatable && (source.rank() > 0 || target.rank() == 0)) {
    reallocate(state, stmt.target, source, out);
    target.extents = source.extents;
  }
  if (target.rank() > 0) target.extents = conformed(target.extents, source.extents);
  const Element isLast = lastUpdates(state, stmt, out);
  const bool overlaps = storeAll(state, target, source, isLast, out, isLast || updatesInOrder(stmt));
  // gfortran takes dummies not to overlap, so its result depends on its copies and its vectoriser.
  if (overlaps && state.scopes.callDepth() > 0 && !showsOverlap(stmt))
    throw Refusal(RefusalCode::Overlap,
                  "the arguments of '" + state.scopes.frame().procedure->name + "' may overlap");
}

} // namespace f90cuda::regions
