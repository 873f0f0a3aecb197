#include "regions/lower/locals.h"

#include "facts/declarations.h"
#include "facts/definitions.h"
#include "facts/escapes.h"
#include "facts/visibility.h"
#include "regions/lower/arguments.h"
#include "regions/lower/assignments.h"
#include "regions/lower/designators.h"
#include "regions/lower/elements.h"
#include "regions/lower/expressions.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

/// Whether nothing but the region uses what it allocates for a variable of the host's, or points it at.
bool isPrivateToRegion(const Lowering &state, const Variable *variable) {
  const ir::Stmt *only = state.onlyStatement();
  return variable->storage == Storage::Local && variable->owner == &state.source.procedure && only &&
         !facts::isSeenByInternalProcedures(variable) &&
         (variable->allocatable || !facts::mayUseTargetFrom(*only, variable));
}

bool lasts(const Lowering &state, const Variable *pointer) {
  return std::ranges::any_of(state.region.host.lastingPointers, [&](const LastingPointer &lasting) {
    return lasting.host.pointer->variable == pointer;
  });
}

/// Notes what the host needs to aim one of its own pointers as the region last did, at an element.
void aimForHost(Lowering &state, const ExprPtr &pointer, const Value &target, Body &out) {
  const ExprPtr &path = target.whole;
  const ir::Procedure &procedure = state.source.procedure;
  if (state.source.offer || state.source.hasOpaqueCalls || !path || path->op != Op::Index ||
      path->args.size() != 2 || path->args[0]->op != Op::Variable ||
      !facts::canName(procedure, path->args[0]) || !facts::canName(procedure, pointer) ||
      lasts(state, pointer->variable) || pointer->variable->isVolatile || pointer->variable->optional ||
      state.scopes.targetOf(path->args[0]->variable))
    throw Refusal(RefusalCode::Allocation, "it changes a pointer's target" + state.emit.line());
  Symbols &symbols = state.region.symbols;
  const ExprPtr isAimed = symbols.newScalar(pointer->variable->name + "IsAimed", logicalType);
  const ExprPtr subscript = symbols.newScalar(pointer->variable->name + "Place", indexType);
  state.region.host.lastingPointers.push_back(
      {{pointer, path->args[0]}, isAimed->variable, subscript->variable});
  out.push_back(state.emit.set(isAimed, logical(true)));
  out.push_back(state.emit.set(subscript, path->args[1]));
}

bool maySetTarget(const Lowering &state, const Variable *variable, bool outlastsRegion) {
  if (variable->type.polymorphic || state.scopes.binding(variable)) return false;
  const LocalTarget *old = state.scopes.targetOf(variable);
  if (!old) return outlastsRegion || isPrivateToRegion(state, variable);
  if (lasts(state, variable)) return false;
  const bool isInSameConstruct = old->depth == state.scopes.depth;
  if (variable->storage == Storage::Result) return old->isUnallocated && isInSameConstruct;
  return !old->value || isInSameConstruct;
}

/// `make` gives no value for an object that is deallocated or nullified.
void setTarget(Lowering &state, const ExprPtr &object, const std::function<std::optional<Value>()> &make,
               bool outlastsRegion = false) {
  const Variable *variable = object->variable;
  if (object->op != Op::Variable || !maySetTarget(state, variable, outlastsRegion))
    throw Refusal(RefusalCode::Allocation,
                  (variable && variable->allocatable ? "it allocates or deallocates"
                                                     : "it changes a pointer's target") +
                      state.emit.line());
  VariableSet &invariants = state.scopes.frame().invariants;
  const Scoped ownInvariants(invariants, {});
  const std::optional<Value> target = make();
  state.scopes.targets[variable] = {target, target ? state.scopes.depth : -1,
                                    !target && variable->allocatable, invariants};
}

} // namespace

void initialize(Lowering &state, const Value &object, Body &out) {
  if (object.type.category != Category::Derived) return;
  if (!facts::isPlain(object.type) || object.type.derived->finalizable)
    throw Refusal(RefusalCode::UnsupportedType,
                  "an object of type '" + object.type.derived->name + "' is reset on entry to a procedure");
  forEachElement(state, object.extents, true, out, [&](const Subscripts &offsets, Body &body) {
    const Value element = fromPath(state, object.at(subscriptsAt(object, offsets), body));
    for (const Variable *member : object.type.derived->components)
      if (member->initial)
        storeAll(state, componentOf(state, element, member), lowerValue(state, member->initial, body),
                 nullptr, body);
      else
        initialize(state, componentOf(state, element, member), body);
  });
}

void declare(Lowering &state, const Variable &local, Body &out) {
  if (local.equivalenced || local.isVolatile)
    throw Refusal(RefusalCode::Volatile,
                  "kernels cannot hold '" + local.name + "', which is equivalenced or volatile");
  if (local.isIndirect()) {
    state.scopes.targets[&local] = {.depth = state.scopes.depth, .isUnallocated = local.allocatable};
    return;
  }
  std::vector<ExprPtr> lowers;
  std::vector<ExprPtr> extents;
  for (const Bounds &bounds : local.bounds) {
    lowers.push_back(stable(state, lowerSubscript(state, bounds.lower, out), out));
    extents.push_back(tripCount(
        {nullptr, lowers.back(), stable(state, lowerSubscript(state, bounds.upper, out), out), integer(1)}));
  }
  const Value result = rebased(temporary(state, local.name, local.type, extents, out), lowers);
  initialize(state, result, out);
  if (facts::isStaticBySize(local))
    for (const Variable *leaf : state.flattener.leavesOf(reference(rootOf(result.at(lowers, out)))))
      if (leaf->rank() > 0) state.region.staticLocals.push_back(leaf);
  state.scopes.frame().bindings[&local] = result;
}

void allocate(Lowering &state, const ExprPtr &object, const Value &shape, Body &out) {
  if (shape.rank() != object->rank)
    throw Refusal(RefusalCode::Allocation, "a scalar is assigned to an unallocated array");
  setTarget(state, object, [&] {
    std::vector<ExprPtr> lowers = shape.lowers;
    std::vector<ExprPtr> extents = shape.extents;
    for (std::vector<ExprPtr> *bounds : {&lowers, &extents})
      for (ExprPtr &bound : *bounds) bound = stable(state, bound, out);
    const Value result =
        rebased(temporary(state, object->variable->name, object->type, extents, out), lowers);
    initialize(state, result, out);
    return result;
  });
}

void lowerAllocation(Lowering &state, const ir::Stmt &stmt, Body &out) {
  const std::string line = state.emit.line();
  if (stmt.kind == ir::Kind::PointerAssign) {
    if (!stmt.reads.empty() || !stmt.value || !isDesignator(*stmt.value) ||
        stmt.target->type.category == Category::Other)
      throw Refusal(RefusalCode::Allocation, "it changes a pointer's target" + line);
    const Variable *pointer = stmt.target->variable;
    const bool outlastsRegion = stmt.target->op == Op::Variable && stmt.target->rank == 0 &&
                                stmt.target->type.derived && !state.scopes.targetOf(pointer) &&
                                !isPrivateToRegion(state, pointer);
    const auto aim = [&] {
      const std::optional<Value> target = lowerActual(state, stmt.value, out);
      if (outlastsRegion) aimForHost(state, stmt.target, target.value_or(Value{}), out);
      return target;
    };
    return setTarget(state, stmt.target, aim, outlastsRegion);
  }
  // Only upper bounds can be told apart from the other operands.
  std::size_t bounds = 0;
  for (const ExprPtr &object : stmt.objects) bounds += stmt.kind == ir::Kind::Allocate ? object->rank : 0;
  if (!stmt.writes.empty() || stmt.reads.size() != bounds ||
      std::ranges::any_of(stmt.reads,
                          [](const ExprPtr &read) { return read->rank > 0 || !read->type.isInteger(); }))
    throw Refusal(RefusalCode::Allocation, "it allocates or deallocates" + line);
  auto upper = stmt.reads.begin();
  for (const ExprPtr &object : stmt.objects) {
    if (stmt.kind == ir::Kind::Allocate) {
      if (!object->variable->allocatable)
        throw Refusal(RefusalCode::Allocation, "it allocates or deallocates" + line);
      Value shape{.lowers = std::vector(object->rank, integer(1))};
      for (int dimension = 0; dimension < object->rank; ++dimension)
        shape.extents.push_back(maximum(convert(lowerScalar(state, *upper++, out), indexType), integer(0)));
      allocate(state, object, shape, out);
      continue;
    }
    const LocalTarget *target = state.scopes.targetOf(object->variable);
    const bool isOwn = target && target->value && object->variable->allocatable;
    if (stmt.kind == ir::Kind::Deallocate && !isOwn)
      throw Refusal(RefusalCode::Allocation, "it allocates or deallocates" + line);
    setTarget(state, object, [] { return std::nullopt; });
  }
}

} // namespace f90cuda::regions
